package lessoncli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/keeper"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/lessons"
	"github.com/brainspike/brainspike/internal/history/mask"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/redact"
)

func rememberCommand() *cobra.Command {
	l := lessons.Lesson{Via: lessons.ByRemember}
	var replaces []string
	cmd := &cobra.Command{
		Use:   "remember TEXT",
		Short: "Save a rule or a fact, so that every agent is told at the right moment",
		Long: `Save one sentence, of at most 200 characters, that the user should not have to repeat.
Every agent is then told once in each conversation, at the moment that --when names:

  always         at the start (the default)
  edit:GLOB      when it first reads or edits a matching file
  command:REGEX  at a matching shell command, or a prompt that asks for one
  finish         with its first edit, and when a commit is near
  topic          only on a prompt about the subject, which brings the others too`,
		Example: `  brainspike remember "The database runs on the host db1, not here."
  brainspike remember "Regenerate the API spec with each change." --when 'edit:api/**' --when finish`,
		Args: func(_ *cobra.Command, args []string) (err error) {
			if len(args) == 0 {
				return errors.New("remember takes the TEXT of a lesson")
			}
			l.Text = mask.Message(lessons.OneLine(mask.Message(strings.Join(args, " "), "")), "")
			l, err = l.Checked()
			return err
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			here := project.Current("").Key()
			l.Date = lastSaid(here, l.Sources)
			if running := client.RunningConversation(); len(l.Sources) == 0 && running != "" {
				withSource := l
				withSource.Sources = []string{"conversations:" + running}
				// An odd id is not worth losing the lesson for.
				if checked, err := withSource.Checked(); err == nil {
					l = checked
				}
			}
			saved, err := lessons.Open(here).Add(l, replaces...)
			if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
				fmt.Fprintf(cmd.ErrOrStderr(), "If a sandbox forbids the write, run this outside it, or ask the user to run it in %s:\n  %s\n",
					workingFolder(), commandFor(l, replaces))
				return fmt.Errorf("the lesson was not saved: %w", err)
			}
			if err == nil {
				report(cmd.OutOrStdout(), saved)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&l.When, "when", nil, "a `TRIGGER`; give the flag once for each")
	flags.BoolVar(&l.Global, "global", false, "keep it for all projects")
	flags.StringArrayVar(&replaces, "replaces", nil, "retire the lesson with this `KEY`")
	flags.StringArrayVar(&l.Sources, "from", nil, "the `KEY` of an exchange that it came from, which gives its date; by default, the running conversation")
	return cmd
}

// lastSaid gives the time of the latest exchange among the keys, or zero if the archive has none of them.
func lastSaid(projectKey string, keys []string) (last time.Time) {
	var a archive.Archive
	defer a.Close()
	for _, key := range keys {
		id, line := keeper.ParseKey(key)
		h, err := a.Find(projectKey, id)
		if err != nil || line == 0 {
			continue
		}
		c, _ := a.LoadAt(h, line) // a date is not worth losing the lesson for
		if i, found := c.At(line); found && c.Exchanges[i].Began.After(last) {
			last = c.Exchanges[i].Began
		}
	}
	return last
}

func workingFolder() string {
	dir, _ := os.Getwd() // it is only for a message
	return render.Line(dir, 400)
}

// commandFor is the command line that saves a lesson.
func commandFor(l lessons.Lesson, replaces []string) string {
	args := []string{"brainspike", "remember"}
	for _, when := range l.When {
		args = append(args, "--when", when)
	}
	for _, key := range replaces {
		args = append(args, "--replaces", key)
	}
	if l.Global {
		args = append(args, "--global")
	}
	return words.Visible(shellescape.QuoteCommand(append(args, "--", l.Text)))
}

func report(out io.Writer, saved lessons.Saved) {
	verb := "Saved"
	if saved.WasKnown {
		verb = "Already saved as"
	}
	fmt.Fprintf(out, "%s %s, for %s (%s): %s\n", verb, saved.Key(), reach(saved.Lesson), triggers(saved.Lesson), sentence(saved.Lesson))
	if strings.Contains(saved.Text, redact.Marker) {
		fmt.Fprintln(out, "What looked like a secret was masked. Say where it is kept instead.")
	}
	for _, old := range saved.Replaced {
		fmt.Fprintf(out, "Retired %s, for %s: %s\n", old.Key(), reach(old), sentence(old))
	}
	if near := saved.Near; near != nil {
		fmt.Fprintf(out, "It is a near copy of %s: %s\nTo keep only the new one, run the command again with --replaces %[1]s.\n", near.Key(), sentence(*near))
	}
}

func reach(l lessons.Lesson) string {
	if l.Global {
		return "all projects"
	}
	return "this project"
}

func sentence(l lessons.Lesson) string { return words.Visible(l.Text) }
func triggers(l lessons.Lesson) string { return words.Visible(strings.Join(l.When, ", ")) }
