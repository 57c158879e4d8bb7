package importer

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Keep is the setting that says how long conversations are kept. The zero value keeps
// them for ever.
type Keep struct {
	// Off keeps a conversation only while its agent does.
	Off bool
	// For, if set, is the age at which an exchange goes.
	For time.Duration
}

const day = 24 * time.Hour

var keepUnits = map[string]time.Duration{
	"h": time.Hour, "hour": time.Hour, "d": day, "day": day, "w": 7 * day, "week": 7 * day, "month": 31 * day, "y": 366 * day, "year": 366 * day,
}

// KeepIn reads the setting from the probe's settings, which are a JSON object.
func KeepIn(settings []byte) (Keep, error) {
	var s struct{ Keep any }
	if len(settings) > 0 {
		if err := json.Unmarshal(settings, &s); err != nil {
			return Keep{}, err
		}
	}
	typed := strings.ToLower(strings.TrimSpace(fmt.Sprint(s.Keep)))
	switch {
	case s.Keep == nil, typed == "forever":
		return Keep{}, nil
	case typed == "off", s.Keep == false:
		return Keep{Off: true}, nil
	}
	// "6m" is refused, since as minutes it would remove what was meant to stay for months.
	name := strings.TrimLeft(typed, "0123456789")
	count, err := strconv.Atoi(strings.TrimSuffix(typed, name))
	unit, known := keepUnits[strings.TrimSuffix(strings.TrimSpace(name), "s")]
	const longest = 200 * 366 * day
	if err != nil || !known || count < 1 || count > int(longest/unit) {
		return Keep{}, fmt.Errorf(`config.toml: keep in [probes.conversations] must be "forever", "off" or a time such as "180d", not %.40q`, typed)
	}
	return Keep{For: time.Duration(count) * unit}, nil
}
