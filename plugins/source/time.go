package source

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

var (
	dateLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2006年1月2日",
		"January 2 2006", "Jan 2 2006", "2 January 2006", "2 Jan 2006", "2-Jan-2006", "Mon 2 Jan 2006", "Mon Jan 2 2006", "Monday January 2 2006",
		"2.1.2006", // with dots the day comes first everywhere
	}
	// A fraction of a second needs no layout of its own.
	clockLayouts = []string{"15:04:05", "15:04", "3:04:05 PM", "3:04 PM", "150405"}
	zoneLayouts  = []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " MST", " -0700 MST"}
	// These put the year last, as date and git do.
	wholeLayouts = []string{time.ANSIC, time.UnixDate, "Mon Jan 2 15:04:05 2006 -0700"}

	isoSeparator = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d)[Tt](\d)`) })
	slashDate    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d\d?)[/-](\d\d?)[/-](\d{4})\b`) })
)

// parseTime reads the usual spellings of a time, and seconds since 1970 or finer
// units. A date alone is midnight in UTC, and a clock with no zone is the user's.
func parseTime(given string) (time.Time, error) {
	if given == "" {
		return time.Time{}, nil
	}
	if t, ok := parseUnix(given); ok {
		return t, nil
	}
	if t, err := time.Parse(time.RFC3339, given); err == nil {
		return t, nil
	}
	spelled := isoSeparator().ReplaceAllString(strings.ReplaceAll(given, ", ", " "), "$1 $2")
	if m := slashDate().FindStringSubmatch(spelled); m != nil {
		month, _ := strconv.Atoi(m[1])
		day, _ := strconv.Atoi(m[2])
		if month > 12 {
			month, day = day, month
		} else if day <= 12 && day != month {
			return time.Time{}, fmt.Errorf(`"time" is %.40q, which has two readings; put the year first, as in 2026-03-04`, given)
		}
		spelled = fmt.Sprintf("%s-%d-%d%s", m[3], month, day, spelled[len(m[0]):])
	}
	if t, ok := parseSpelled(strings.ToUpper(spelled)); ok {
		return inNamedZone(t, given)
	}
	return time.Time{}, fmt.Errorf(`"time" is %.40q; write it as 2026-03-04 or 2026-03-04T10:00:00Z`, given)
}

// mailZones are the names that RFC 5322 gives an offset, in hours. Others, such as IST,
// mean different zones in different countries.
var mailZones = map[string]int{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}

// inNamedZone corrects a time whose zone is given by name alone. Go knows only the names
// of the user's own zone, and takes any other for UTC.
func inNamedZone(t time.Time, given string) (time.Time, error) {
	name, offset := t.Zone()
	if name == "" || name == "UTC" || name == "GMT" || t.Location() == time.Local || strings.Contains(given, t.Format("-0700")) {
		return t, nil
	}
	hours, known := mailZones[name]
	if number, err := strconv.Atoi(name); err == nil { // `date` prints +03 for a zone with no name
		hours, known = number, true
	}
	if !known && offset == 0 {
		return time.Time{}, fmt.Errorf(`"time" is %.40q, whose zone %s is not known here; give its offset, as in 2026-03-04T10:00:00+01:00`, given, name)
	}
	// For a name such as GMT+2, Go notes the offset and still reads the clock as UTC.
	return t.Add(-time.Duration(hours*3600+offset) * time.Second), nil
}

func parseUnix(given string) (time.Time, bool) {
	// Below the first lie years and dates such as 20260304. The second is in the year 5138.
	const minSeconds, maxSeconds = 1e8, 1e11
	seconds, err := strconv.ParseFloat(given, 64)
	if err == nil && seconds == 0 {
		return time.Time{}, true
	}
	if err != nil || !(seconds >= minSeconds && seconds < maxSeconds*1e9) {
		return time.Time{}, false
	}
	if t, err := time.ParseInLocation("20060102150405", given, time.Local); err == nil {
		return t, true
	}
	for seconds >= maxSeconds {
		seconds /= 1000
	}
	return time.Unix(int64(seconds), 0), true
}

func parseSpelled(s string) (time.Time, bool) {
	for _, date := range dateLayouts {
		// The clock's layouts are tried only after a date that fits.
		words := strings.Count(date, " ") + 1
		parts := strings.SplitN(s, " ", words+1)
		day, err := time.Parse(date, strings.Join(parts[:min(words, len(parts))], " "))
		if err != nil {
			continue
		}
		if len(parts) <= words {
			return day, true
		}
		for _, clock := range clockLayouts {
			for _, zone := range zoneLayouts {
				if t, err := time.ParseInLocation(date+" "+clock+zone, s, time.Local); err == nil {
					return t, true
				}
			}
		}
	}
	for _, layout := range wholeLayouts {
		if t, err := time.ParseInLocation(layout, s, time.Local); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
