package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/brainspike/brainspike/internal/engine/markdown"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/sdk/index"
)

// The limits of `PROGRAM list`.
const (
	maxListing = 64 << 20
	maxItems   = 200_000
	maxBody    = markdown.MaxFile
	maxKey     = 1024
	// maxFaults is how many bad lines are named. The others are counted.
	maxFaults = 5
)

// listing collects what `PROGRAM list` prints. A bad line costs only itself.
type listing struct {
	entries   []index.Entry
	lineOfKey map[string]int
	faults    []string
	bad       int
}

func (l *listing) read(stdout io.Reader) error {
	l.lineOfKey = map[string]int{}
	// A Scanner would search a long line anew after each read from the pipe.
	reader := bufio.NewReader(stdout)
	number := 0
	for {
		text, err := reader.ReadBytes('\n')
		// A lone CR ends a line too. JSON never holds one within a string.
		for line := range bytes.SplitSeq(bytes.TrimRight(text, "\r\n"), []byte("\r")) {
			number++
			if fault := l.add(number, line); fault != nil {
				l.addFault(number, fault)
			}
			if len(l.entries) > maxItems || l.bad > maxItems {
				return fmt.Errorf("printed over %d items", maxItems)
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (l *listing) addFault(number int, err error) {
	l.bad++
	if len(l.faults) < maxFaults {
		l.faults = append(l.faults, fmt.Sprintf("line %d of `list`: %v", number, err))
	}
}

// add reads one line. An item with a bad line number or time is kept without it.
func (l *listing) add(number int, line []byte) error {
	var given struct {
		Key, Title, Location, Line, Time, Author, Summary scalar
		Body                                              string
		Labels                                            scalars
		ByKey                                             bool `json:"by_key"`
	}
	// A program that joins files may pass on the byte order mark of each.
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	if len(line) == 0 {
		return nil
	}
	if line[0] != '{' || len(line) == 1 {
		return errors.New("not a JSON object; print each item whole on one line, and messages on stderr")
	}
	if err := decode(line, &given); err != nil {
		return err
	}
	key := string(given.Key)
	switch {
	case key == "":
		return errors.New(`"key" is missing`)
	case len(key) > maxKey || strings.ContainsFunc(key, unicode.IsControl):
		return fmt.Errorf(`"key" must be one line of at most %d bytes`, maxKey)
	case given.Title == "":
		return errors.New(`"title" is missing`)
	case len(given.Body)+len(given.Title) > maxBody:
		return fmt.Errorf("the item is over %d MiB", maxBody>>20)
	case l.lineOfKey[key] != 0:
		return fmt.Errorf("the key %.60q is that of line %d", key, l.lineOfKey[key])
	}
	l.lineOfKey[key] = number
	inFile, lineErr := parseLine(string(given.Line))
	when, timeErr := parseTime(string(given.Time))
	for i, label := range given.Labels {
		given.Labels[i] = oneLine(label)
	}
	l.entries = append(l.entries, index.Entry{
		Key: key, Title: oneLine(string(given.Title)), Body: given.Body, Location: string(given.Location), Line: inFile,
		Time: when, Labels: given.Labels, Author: oneLine(string(given.Author)), ByKey: given.ByKey, Summary: oneLine(string(given.Summary)),
	})
	if lineErr != nil {
		return lineErr
	}
	return timeErr
}

func oneLine(s string) string {
	return strings.Join(strings.FieldsFunc(words.WithoutTerminalCodes(s), func(r rune) bool { return r == ' ' || unicode.IsControl(r) }), " ")
}

func parseLine(given string) (int, error) {
	if given == "" {
		return 0, nil
	}
	// Data frames write whole numbers as 9.0.
	number, err := strconv.ParseUint(strings.TrimSuffix(given, ".0"), 10, 31)
	if err != nil {
		return 0, fmt.Errorf(`"line" is %.40q; give a whole number`, given)
	}
	return int(number), nil
}

// result fails a listing that has nothing but bad lines.
func (l *listing) result() ([]index.Entry, error) {
	faults := l.faults
	if more := l.bad - len(faults); more > 0 {
		faults = append(faults, fmt.Sprintf("%d more lines of `list` are bad", more))
	}
	switch {
	case l.bad == 0:
		return l.entries, nil
	case len(l.entries) == 0:
		return nil, errors.New(faults[0])
	}
	return l.entries, index.Warnings(faults)
}
