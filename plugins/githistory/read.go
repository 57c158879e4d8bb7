package githistory

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/safegit"
)

const (
	// An empty field starts each commit, since no path is empty. The paths follow the body.
	commitFormat = "--format=%x00%H%x00%at %P%x00%aN%x00%s%x00%b"
	// maxField is how much of a subject or a body is read.
	maxField = 32 << 10
	// maxListedFiles is how many of a commit's paths are kept.
	maxListedFiles = 100
)

// read gives the commits with these hashes, in the same order.
func (r repository) read(ctx context.Context, hashes []string) ([]commit, error) {
	if len(hashes) == 0 {
		return nil, nil
	}
	commits, err := r.readWith(ctx, hashes, "diff-tree", "-r", "--root", "--always", "--name-only", "--no-renames", "--no-ext-diff", "--no-textconv")
	if err == nil || ctx.Err() != nil {
		return commits, err
	}
	// A clone made with --filter=tree:0 has the messages, but not the paths.
	debuglog.Dropped("read the paths of commits", err)
	return r.readWith(ctx, hashes, "log", "--no-walk=unsorted", "--no-notes", "--no-patch")
}

func (r repository) readWith(ctx context.Context, hashes []string, args ...string) ([]commit, error) {
	cmd := safegit.Command(ctx, r.root, append(args, "--stdin", "-z", "--encoding=UTF-8", commitFormat)...)
	var stderr bytes.Buffer
	cmd.Stdin = strings.NewReader(strings.Join(hashes, "\n") + "\n")
	cmd.Stderr = &stderr
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	commits, readErr := parseCommits(out)
	if err := cmd.Wait(); err != nil {
		return nil, r.failure(args[0], err, stderr.Bytes())
	}
	return commits, readErr
}

// parseCommits reads output in commitFormat to its end.
func parseCommits(output io.Reader) ([]commit, error) {
	const headerFields = 5
	fields := bufio.NewReaderSize(output, maxField)
	var commits []commit
	position := headerFields
	for {
		field, err := nextField(fields)
		if errors.Is(err, io.EOF) {
			return commits, nil
		}
		if err != nil {
			return nil, err
		}
		switch {
		case position >= headerFields && field == "":
			commits = append(commits, commit{})
			position = 0
		case len(commits) > 0:
			commits[len(commits)-1].setField(position, field)
			position++
		}
	}
}

// nextField reads up to the next NUL, and drops what does not fit the buffer.
func nextField(r *bufio.Reader) (string, error) {
	start, err := r.ReadSlice(0)
	field := strings.TrimSuffix(string(start), "\x00")
	for errors.Is(err, bufio.ErrBufferFull) {
		_, err = r.ReadSlice(0)
	}
	return strings.ToValidUTF8(field, "\uFFFD"), err
}

func (c *commit) setField(position int, field string) {
	switch position {
	case 0:
		c.hash = field
	case 1:
		date, parents, _ := strings.Cut(field, " ")
		c.isMerge = strings.Contains(parents, " ")
		seconds, _ := strconv.ParseInt(date, 10, 64) // git gives nothing for a broken date
		c.time = time.Unix(seconds, 0)
	case 2:
		c.author = field
	case 3:
		c.subject = strings.TrimSpace(strings.TrimPrefix(field, "\uFEFF"))
	case 4:
		c.body = strings.TrimSpace(strings.ReplaceAll(field, "\r\n", "\n"))
	case 5:
		c.addFile(strings.TrimPrefix(field, "\n")) // git puts a line break before the first
	default:
		c.addFile(field)
	}
}
