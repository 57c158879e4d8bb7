package lessoncli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/history/lessons"
)

func listCommand() *cobra.Command {
	var asJSON, asMarkdown, retired bool
	cmd := &cobra.Command{
		Use:   "lessons",
		Short: "List the lessons that hold in this project",
		Long: `List this project's lessons and the global ones, with how often each was shown. Each is a
text file that you can edit. "brainspike forget KEY" removes one.`,
		Example: "  brainspike lessons --markdown >> AGENTS.md",
		Args: func(cmd *cobra.Command, args []string) error {
			if asMarkdown && (asJSON || retired) {
				return errors.New("--markdown goes with no other flag")
			}
			return cobra.NoArgs(cmd, args)
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			store := storeHere()
			list, broken := store.All()
			list = slices.DeleteFunc(list, func(l lessons.Lesson) bool { return l.Retired && !retired })
			for _, err := range broken {
				fmt.Fprintln(cmd.ErrOrStderr(), "brainspike: a lesson is left out:", render.Line(err.Error(), 2000))
			}
			switch out := cmd.OutOrStdout(); {
			case asJSON:
				return printJSON(out, list)
			case asMarkdown:
				printMarkdown(out, list)
			default:
				pending, _ := store.Proposals() // `learn` reports the broken ones
				printList(out, list, len(pending))
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&asMarkdown, "markdown", false, "print a list for an AGENTS.md")
	cmd.Flags().BoolVar(&retired, "retired", false, "also list those that were replaced")
	return cmd
}

func printJSON(out io.Writer, list []lessons.Lesson) error {
	type row struct {
		Key string `json:"key"`
		lessons.Lesson
		Shown int    `json:"shown"`
		File  string `json:"file"`
	}
	rows := []row{}
	for _, l := range list {
		rows = append(rows, row{l.Key(), l, l.Shown(), l.File})
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(rows)
}

func printList(out io.Writer, list []lessons.Lesson, proposals int) {
	if len(list) == 0 {
		fmt.Fprintln(out, "There are no lessons here yet. `brainspike remember TEXT` saves one, and `brainspike learn` finds them in your history.")
	}
	var folders []string
	for _, l := range list {
		facts := []string{triggers(l), l.Date.Local().Format(time.DateOnly), "shown " + render.Count(l.Shown(), "time", "times")}
		if l.Global {
			facts = append(facts, "global")
		}
		if l.Retired {
			facts = append(facts, "retired")
		}
		fmt.Fprintf(out, "%s  %s\n    %s\n", l.Key(), sentence(l), strings.Join(facts, "; "))
		if folder := words.Visible(filepath.Dir(l.File)); !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	if len(folders) > 0 {
		fmt.Fprintf(out, "\nTo change one, edit its file in %s\n", strings.Join(folders, " or "))
	}
	if proposals > 0 {
		fmt.Fprintf(out, "`brainspike learn --run` offers %s that you have not decided on.\n", render.Count(proposals, "proposal", "proposals"))
	}
}

func printMarkdown(out io.Writer, list []lessons.Lesson) {
	if len(list) > 0 {
		fmt.Fprint(out, "## Lessons\n\n")
	}
	for _, l := range list {
		var moments []string
		for _, t := range l.Triggers() {
			switch t.Kind {
			case lessons.Edit:
				moments = append(moments, "when editing "+codeSpan(t.Pattern))
			case lessons.Command:
				moments = append(moments, "before a command that matches "+codeSpan(t.Pattern))
			case lessons.Finish:
				moments = append(moments, "before finishing a piece of work")
			}
		}
		line := asText(sentence(l))
		if len(moments) > 0 && !slices.Contains(l.When, string(lessons.Always)) {
			line += " (" + strings.Join(moments, "; ") + ")"
		}
		fmt.Fprintln(out, "-", line)
	}
}

// asText keeps a sentence from becoming HTML, an image or a heading. Its code spans stay.
func asText(text string) string {
	parts := strings.Split(text, "`")
	isPaired := len(parts)%2 == 1 && !strings.Contains(text, "``") && !strings.Contains(text, "\\`")
	for i := range parts {
		if i%2 == 0 || !isPaired {
			parts[i] = strings.NewReplacer(`\`, `\\`, "<", `\<`, "![", `!\[`).Replace(parts[i])
		}
	}
	if text = strings.Join(parts, "`"); strings.IndexAny(text, "#>") == 0 {
		return `\` + text
	}
	return text
}

func codeSpan(text string) string {
	text = words.Visible(text)
	if !strings.Contains(text, "`") {
		return "`" + text + "`"
	}
	fence := strings.Repeat("`", strings.Count(text, "`")+1)
	return fence + " " + text + " " + fence
}
