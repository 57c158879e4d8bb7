package importer

import (
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/redact"
)

// Remask masks a conversation that comes from an export, which may have been edited, or
// written by a release that knew fewer secrets.
func Remask(c archive.Conversation) archive.Conversation {
	var b builder
	for i, x := range c.Exchanges {
		c.Exchanges[i].Branch = redact.Mask(x.Branch)
		for j, s := range x.Steps {
			switch s.Kind {
			case archive.Prompt, archive.Answer, archive.Reply, archive.Relayed:
				x.Steps[j].Text = b.message(s.Kind, s.Text)
			case archive.Command, archive.Failure, archive.Refusal:
				x.Steps[j].Text = b.masker.Command(s.Text)
			default:
				x.Steps[j].Text = redact.Mask(s.Text)
			}
		}
	}
	c.Title = archive.OneLine(b.masker.Message(c.Title, ""))
	return c
}
