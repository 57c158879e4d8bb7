package transcripts

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1" // the coming encoding/json, which saves an eighth of an import
	"github.com/klauspost/compress/zstd"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/regular"
)

// maxLine is the longest line that is read. A longer one holds a tool's output
// or an image.
const maxLine = 4 << 20

var byteOrderMark = []byte("\uFEFF")

// maxDocument is the largest transcript that is read if it must be held in memory at once.
const maxDocument = 64 << 20

// eachLine calls visit for the lines of a file, until it returns false. before counts the
// earlier lines. The last one may be only half written, and one that is too long is given
// as its first byte. visit must not keep the line.
func eachLine(path string, visit func(before int, line []byte) bool) error {
	f, _, err := regular.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	var source io.Reader = f
	if strings.HasSuffix(path, ".zst") {
		unpacked, err := zstd.NewReader(f, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxDocument))
		if err != nil {
			return err
		}
		defer unpacked.Close()
		source = unpacked
	}
	r := bufio.NewReaderSize(source, 32<<10)
	var line []byte
	for before := 0; ; {
		part, err := r.ReadSlice('\n')
		if len(line) <= maxLine {
			line = append(line, part...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		atEnd := errors.Is(err, io.EOF)
		if err != nil && !atEnd {
			return err
		}
		if len(line) > maxLine {
			line = line[:1]
		}
		if !visit(before, bytes.TrimPrefix(line, byteOrderMark)) || atEnd {
			return nil
		}
		before++
		line = line[:0]
	}
}

// eachLine calls parse for each line of the transcript that may be a record.
func (r *reading) eachLine(parse func(line []byte)) error {
	return eachLine(r.Conversation.Path, func(before int, line []byte) bool {
		line = bytes.TrimSpace(line)
		r.hasRecords = r.hasRecords || len(line) > 0
		if len(line) > 1 && line[0] == '{' {
			r.here.Before = before
			parse(line)
		}
		return true
	})
}

// document gives the whole file.
func (r *reading) document() ([]byte, error) {
	data, err := regular.Head(r.Conversation.Path, maxDocument+1)
	if len(data) > maxDocument {
		return nil, fmt.Errorf("it is over the limit of %d MiB", maxDocument>>20)
	}
	data = bytes.TrimSpace(bytes.TrimPrefix(data, byteOrderMark))
	r.hasRecords = len(data) > 0
	return data, err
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
		// A search is many times quicker if it starts with a rare byte.
		rare := max(0, strings.IndexAny(part, "_-yqgkuh"))
		for at := rare; at < len(line); at++ {
			next := bytes.Index(line[at:], []byte(part[rare:]))
			if next < 0 {
				break
			}
			at += next
			if string(line[at-rare:at]) == part[:rare] {
				return true
			}
		}
	}
	return false
}

// appendWithout appends a line of JSON in which the strings under these keys are emptied.
// That is several times quicker than to let the decoder pass over them.
func appendWithout(kept, line []byte, keys []string) []byte {
	copied := 0
	for at := 0; ; {
		start := bytes.IndexByte(line[at:], '"')
		if start < 0 {
			return append(kept, line[copied:]...)
		}
		start += at + 1
		at = afterString(line, start)
		if bytes.HasPrefix(line[at:], []byte(`:"`)) && slices.Contains(keys, string(line[start:at-1])) {
			kept = append(kept, line[copied:at+2]...)
			at = afterString(line, at+2)
			copied = at - 1
		}
	}
}

// afterString gives the index after the quote that closes a string, or the line's length.
func afterString(line []byte, start int) int {
	for at := start; ; {
		quote := bytes.IndexByte(line[at:], '"')
		if quote < 0 {
			return len(line)
		}
		at += quote + 1
		first := at - 1
		for first > start && line[first-1] == '\\' {
			first--
		}
		if backslashes := at - 1 - first; backslashes%2 == 0 {
			return at
		}
	}
}

// headOf is the start of a line, where a record says what it is.
func headOf(line []byte) []byte { return line[:min(len(line), 1024)] }

// tailOf is the end of a line.
func tailOf(line []byte) []byte { return line[max(0, len(line)-1024):] }

// valueOf gives a line from the first value with this key on, without decoding it.
func valueOf(line []byte, key string) []byte {
	_, rest, _ := bytes.Cut(line, []byte(`"`+key+`":`))
	return bytes.TrimLeft(rest, " ")
}

// stringIn gives the string that a value starts with, or "".
func stringIn(value []byte) (s string) {
	rest, isString := bytes.CutPrefix(value, []byte(`"`))
	plain, _, closed := bytes.Cut(rest, []byte(`"`))
	switch {
	case !isString || !closed:
	case bytes.IndexByte(plain, '\\') < 0:
		s = string(plain)
	default:
		_ = json.NewDecoder(bytes.NewReader(value)).Decode(&s) // a broken string is none
	}
	return s
}

// firstString gives the first string in a file that has this key.
func firstString(path, key string) (value string) {
	err := eachLine(path, func(_ int, line []byte) bool {
		value = stringIn(valueOf(line, key))
		return value == ""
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
		data = slices.Concat([]byte(`[{"type":"text","text":`), data, []byte(`}]`))
	case '{':
		data = []byte(`[` + string(data) + `]`)
	}
	decode(data, (*[]T)(b))
	return nil
}

// textBlock is a block of which only the text matters.
type textBlock struct{ Text string }

// resultText is the text of a result: a string, or that of its blocks. It is quicker to read than blocks.
type resultText string

func (t *resultText) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		decode(data, (*string)(t))
		return nil
	}
	var content blocks[textBlock]
	err := content.UnmarshalJSON(data)
	*t = resultText(joinText(content))
	return err
}

func joinText(content blocks[textBlock]) string {
	var texts []string
	for _, b := range content {
		texts = append(texts, b.Text)
	}
	return strings.Join(texts, "\n")
}
