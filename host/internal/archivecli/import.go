package archivecli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/importer"
	"github.com/brainspike/brainspike/internal/history/lessons"
	"github.com/brainspike/brainspike/internal/layerfile"
	"github.com/brainspike/brainspike/internal/project"
)

// maxLine bounds one line of an export, which holds one conversation.
const maxLine = 128 << 20

func importCommand() *cobra.Command {
	var here bool
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Add an export to the archive",
		Long: `Add what "brainspike export" wrote to the archive. It is safe to repeat, and brings back
nothing that was forgotten. A file with a mistake changes nothing. The FILE "-" is the
standard input.`,
		Example: "  brainspike import --here brainspike.jsonl",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("import takes one FILE")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			in := cmd.InOrStdin()
			if args[0] != "-" {
				f, err := os.Open(args[0])
				if err != nil {
					return err
				}
				defer f.Close()
				in = f
			}
			file, err := readExport(in)
			if err != nil {
				return fmt.Errorf("%s: %w; nothing was imported", args[0], err)
			}
			into := func(key string) string { return key }
			if here {
				current := project.Current("").Key()
				into = func(string) string { return current }
			}
			if err := file.store(cmd.OutOrStdout(), into); err != nil {
				return err
			}
			return file.storeLessons(cmd.OutOrStdout(), into)
		},
	}
	cmd.Flags().BoolVar(&here, "here", false, "file everything under the current project")
	return cmd
}

// exportFile is all of an export, checked and masked. Nothing is stored until then.
type exportFile struct {
	hasHeader     bool
	forgotten     []archive.Forgotten
	conversations []archive.Packed

	lessons          []lessons.Lesson
	forgottenLessons []archive.Forgotten
}

func readExport(r io.Reader) (f exportFile, err error) {
	lines := bufio.NewScanner(layerfile.WithoutBOM(r))
	lines.Buffer(nil, maxLine)
	number := 1
	for ; lines.Scan(); number++ {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			if err := f.add(line); err != nil {
				return f, fmt.Errorf("line %d: %w", number, err)
			}
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return f, fmt.Errorf("line %d is over the limit of %d MiB", number, maxLine>>20)
	case err != nil:
		return f, err
	case !f.hasHeader:
		return f, errors.New("line 1: the file is empty")
	}
	return f, nil
}

func (f *exportFile) add(line []byte) error {
	// The decoder would replace the other characters without a word.
	if !utf8.Valid(line) {
		return errors.New("it is not UTF-8 text; unpack the file, or save it as UTF-8")
	}
	var header headerLine
	if err := json.Unmarshal(line, &header); err != nil {
		return fmt.Errorf("it is not a whole JSON object: %w", err)
	}
	switch {
	case header.Type == headerType && header.Version > exportVersion:
		return fmt.Errorf("a newer brainspike wrote this export, in version %d of the format; upgrade this one", header.Version)
	case header.Type == headerType && header.Version == exportVersion:
		f.hasHeader = true
		return nil
	case !f.hasHeader || header.Type == headerType:
		return errors.New("it is not the first line of a file that `brainspike export` wrote")
	case header.Type == forgottenType:
		return f.addForgotten(line)
	case header.Type == conversationType:
		return f.addConversation(line)
	case header.Type == lessonType:
		return f.addLesson(line)
	case header.Type == forgottenLessonsType:
		return f.addForgottenLessons(line)
	}
	return fmt.Errorf("the type %.40q is unknown", header.Type)
}

func (f *exportFile) addForgotten(line []byte) error {
	var forgotten archive.Forgotten
	if err := json.Unmarshal(line, &forgotten); err != nil {
		return err
	}
	if !filepath.IsAbs(forgotten.Project) {
		return errors.New(`"project" must be an absolute path`)
	}
	f.forgotten = append(f.forgotten, forgotten)
	return nil
}

func (f *exportFile) addConversation(line []byte) error {
	var c archive.Conversation
	if err := json.Unmarshal(line, &c); err != nil {
		return err
	}
	if err := c.Check(); err != nil {
		return err
	}
	packed, err := importer.Remask(c).Pack()
	f.conversations = append(f.conversations, packed)
	return err
}

// store adds the file to the archive in one transaction. into gives the project under which
// to file what came from another.
func (f exportFile) store(out io.Writer, into func(string) string) error {
	var a archive.Archive
	defer a.Close()
	var added map[string]int
	err := a.Write(func(tx *archive.Tx) error {
		added = map[string]int{}
		for _, forgotten := range f.forgotten {
			forgotten.Project = into(forgotten.Project)
			if err := tx.AddForgotten(forgotten); err != nil {
				return err
			}
		}
		for _, c := range f.conversations {
			isNew, err := tx.Restore(c, into(c.Project))
			if err != nil {
				return err
			}
			if isNew {
				added[into(c.Project)]++
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("%w; nothing was imported", err)
	}
	left := len(f.conversations)
	for _, key := range slices.Sorted(maps.Keys(added)) {
		left -= added[key]
		fmt.Fprintf(out, "Imported %s of %s.\n", conversations(added[key]), render.Line(key, 400))
		if _, err := os.Stat(key); err != nil {
			fmt.Fprintln(out, "  That folder is not on this machine. To use them in another, run `brainspike import --here` there.")
		}
	}
	if left > 0 || len(f.conversations)+len(f.lessons) == 0 {
		fmt.Fprintf(out, "Passed over %s that the archive has already, or has forgotten.\n", conversations(left))
	}
	return nil
}
