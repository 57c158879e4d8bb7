package transcripts

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/regular"
)

// maxLine is the longest line that is read. A longer one holds a tool's output
// or an image.
const maxLine = 4 << 20

var byteOrderMark = []byte("\uFEFF")

// eachLine calls visit for the lines of a file from a position, until it returns false.
// The last line may be only half written. visit must not keep the line.
func eachLine(path string, at Position, visit func(Position, []byte) bool) error {
	f, _, err := regular.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if _, err := f.Seek(at.Offset, io.SeekStart); err != nil {
		return err
	}
	r := bufio.NewReaderSize(f, 32<<10)
	var line []byte
	size := 0
	for {
		part, err := r.ReadSlice('\n')
		size += len(part)
		if size <= maxLine {
			line = append(line, part...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		atEnd := errors.Is(err, io.EOF)
		if err != nil && !atEnd {
			return err
		}
		if size <= maxLine && !visit(at, bytes.TrimPrefix(line, byteOrderMark)) || atEnd {
			return nil
		}
		at.Offset += int64(size)
		at.Before++
		line = line[:0]
		size = 0
	}
}

// record is the entries of one line, and what they share.
type record struct {
	id      string
	time    timestamp
	entries []Entry
}

// yieldAt gives out the entries, and reports whether more are wanted.
func (r record) yieldAt(at Position, yield func(Entry) bool) bool {
	for _, e := range r.entries {
		e.Position = at
		e.ID = r.id
		e.Time = time.Time(r.time)
		if !yield(e) {
			return false
		}
	}
	return true
}

// byLine makes the read function of an agent whose lines each stand alone.
func byLine(parse func(line []byte) record) func(Conversation, Position, func(Entry) bool) error {
	return func(c Conversation, from Position, yield func(Entry) bool) error {
		start := from
		if from.Offset == 0 {
			start = Position{}
		}
		return eachLine(c.Path, start, func(at Position, line []byte) bool {
			return at.Before < from.Before || parse(line).yieldAt(at, yield)
		})
	}
}

// decode reads one record, and reports whether it was JSON. A field of another type than
// ours is left empty, and the rest still counts.
func decode(data []byte, v any) bool {
	err := json.Unmarshal(data, v)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mistyped
}

// has reports whether a line holds any of the parts. Readers use it to pass over most of a
// transcript without decoding it. Inside a JSON string a quote is escaped, so nobody's
// words can match a part that starts with one and has another.
func has(line []byte, parts ...string) bool {
	for _, part := range parts {
		if bytes.Contains(line, []byte(part)) {
			return true
		}
	}
	return false
}

// headOf is the start of a line, where a record says what it is.
func headOf(line []byte) []byte { return line[:min(len(line), 1024)] }

// firstString gives the first string in a file that has this key, without decoding the
// records around it.
func firstString(path, key string) (value string) {
	err := eachLine(path, Position{}, func(_ Position, line []byte) bool {
		_, rest, found := bytes.Cut(line, []byte(`"`+key+`":`))
		return !found || json.NewDecoder(bytes.NewReader(rest)).Decode(&value) != nil
	})
	debuglog.Dropped("read a transcript's "+key, err)
	return value
}

// timestamp is a time in ISO 8601, or in milliseconds. Any other value leaves it zero,
// since a crumb can do without its date.
type timestamp time.Time

func (t *timestamp) UnmarshalJSON(data []byte) error {
	var millis int64
	if data[0] != '"' && json.Unmarshal(data, &millis) == nil && millis > 0 {
		*t = timestamp(time.UnixMilli(millis))
		return nil
	}
	value := strings.Replace(strings.Trim(string(data), `"`), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05"} {
		parsed, err := time.ParseInLocation(layout, value, time.Local)
		if err == nil {
			*t = timestamp(parsed)
			break
		}
	}
	return nil
}

// blocks is a message's content: a list of blocks, one block, or a string that stands for
// a block of text.
type blocks[T any] []T

func (b *blocks[T]) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		data = []byte(`[{"type":"text","text":` + string(data) + `}]`)
	case '{':
		data = []byte(`[` + string(data) + `]`)
	}
	decode(data, (*[]T)(b))
	return nil
}

// textBlock is a block of which only the text matters.
type textBlock struct{ Text string }

func joinText(content blocks[textBlock]) string {
	var texts []string
	for _, b := range content {
		texts = append(texts, b.Text)
	}
	return strings.Join(texts, "\n")
}

// spoken puts what was said in a record before what was done in it.
func spoken(kind Kind, texts []string, done []Entry) []Entry {
	if len(texts) == 0 {
		return done
	}
	return append([]Entry{{Kind: kind, Text: strings.Join(texts, "\n")}}, done...)
}

// MayHold is false if a conversation surely lacks a text, in any letter case. It is much
// quicker than reading the entries, since it looks only for the text's longest run of ASCII
// letters and digits, which JSON never escapes.
func (c Conversation) MayHold(text string) bool {
	var longest []byte
	for run := range bytes.FieldsFuncSeq([]byte(strings.ToLower(text)), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	if !c.HasLines() {
		return true
	}
	found := false
	err := eachLine(c.Path, Position{}, func(_ Position, line []byte) bool {
		found = bytes.Contains(bytes.ToLower(line), longest)
		return !found
	})
	return found || err != nil
}
