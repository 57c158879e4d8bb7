package client

import (
	"bytes"
	"io"
	"slices"

	"github.com/brainspike/brainspike/internal/regular"
)

// lastLines returns the lines in the last size bytes of a file, the last one first.
// The earliest may be cut. A file that cannot be read has none.
func lastLines(path string, size int64) [][]byte {
	f, info, err := regular.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	data, _ := io.ReadAll(io.NewSectionReader(f, max(0, info.Size()-size), size))
	lines := bytes.Split(data, []byte("\n"))
	slices.Reverse(lines)
	return lines
}
