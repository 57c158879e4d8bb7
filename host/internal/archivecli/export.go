package archivecli

import (
	"bufio"
	"encoding/json"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/keeper"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/project"
)

// An export is JSON Lines. Each line has a "type", and the first is the header.
const (
	headerType       = "brainspike-export"
	forgottenType    = "forgotten"
	conversationType = "conversation"
	// exportVersion is that of the format. Every later release reads this one.
	exportVersion = 1
)

type typed struct {
	Type string `json:"type"`
}

type headerLine struct {
	typed
	Version int `json:"version"`
}

type forgottenLine struct {
	typed
	archive.Forgotten
}

type conversationLine struct {
	typed
	archive.Conversation
}

func exportCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print this project's archive and lessons as JSON Lines, for a backup",
		Long: `Print this project's conversations and lessons as JSON Lines. "brainspike import" reads the
file back, here or on another machine. Secrets are masked, but all else that was said is in it.`,
		Example: "  brainspike export --all > brainspike.jsonl",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var a archive.Archive
			defer a.Close()
			keys := []string{project.Current("").Key()}
			// A backup matters most when the archive can no longer be written.
			if err := keeper.CatchUp(&a, keys[0]); err != nil {
				warn(cmd, "the latest conversations may be missing: %v", err)
			}
			if all {
				var err error
				if keys, err = keeper.Projects(&a); err != nil {
					return err
				}
				keys = append(keys, "") // the global lessons
			}
			return export(cmd, &a, keys)
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "export every project, and the global lessons")
	return cmd
}

func export(cmd *cobra.Command, a *archive.Archive, projects []string) error {
	out := bufio.NewWriter(cmd.OutOrStdout())
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(headerLine{typed{headerType}, exportVersion}); err != nil {
		return err
	}
	for _, key := range projects {
		if err := exportProject(encoder, a, key); err != nil {
			return err
		}
		if err := exportLessons(encoder, key, func(err error) { warn(cmd, "a lesson is left out: %v", err) }); err != nil {
			return err
		}
	}
	return out.Flush()
}

func exportProject(encoder *json.Encoder, a *archive.Archive, key string) error {
	forgotten, err := a.Forgotten(key)
	if err == nil && len(forgotten.Hashes) > 0 {
		err = encoder.Encode(forgottenLine{typed{forgottenType}, forgotten})
	}
	if err != nil {
		return err
	}
	heads, err := a.Heads(key)
	if err != nil {
		return err
	}
	for _, h := range slices.Backward(heads) {
		c, err := a.Load(h)
		if errors.Is(err, archive.ErrNotFound) || err == nil && len(c.Exchanges) == 0 {
			continue
		}
		if err == nil {
			err = encoder.Encode(conversationLine{typed{conversationType}, c})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
