package importer

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/regular"
	"github.com/brainspike/brainspike/internal/stamp"
)

// fate is what becomes of an archived conversation.
type fate int

const (
	unchanged fate = iota
	// detached is for one of which the archive now has the only copy.
	detached
	// trimmed is for one with exchanges that are past the age limit.
	trimmed
	deleted
)

// prune applies each conversation's fate, and gives the IDs and sessions of those that lost text.
func (im *Importer) prune(a *archive.Archive, s *Survey, heads []archive.Head) (removed []string, err error) {
	j := judge{Importer: im, archive: a, survey: s, heads: heads, listed: map[archive.Origin]bool{}, stores: stores{}}
	for _, c := range s.Conversations {
		j.listed[originOf(c)] = true
	}
	fates := map[string]fate{}
	for _, h := range heads {
		if f := j.fateOf(h); f != unchanged {
			fates[h.ID] = f
		}
	}
	if len(fates) == 0 {
		return nil, nil
	}
	err = a.Write(func(tx *archive.Tx) error {
		removed = nil
		current, err := tx.Heads(im.Project)
		if err != nil {
			return err
		}
		for _, h := range current {
			// Another process may have imported it again meanwhile.
			if fates[h.ID] == unchanged || !slices.Contains(heads, h) {
				continue
			}
			if err := im.apply(tx, s, h, fates[h.ID]); err != nil {
				return err
			}
			if fates[h.ID] != detached {
				removed = append(removed, h.ID, h.Session)
			}
		}
		return nil
	})
	return removed, err
}

func (im *Importer) apply(tx *archive.Tx, s *Survey, h archive.Head, f fate) error {
	switch f {
	case detached:
		return tx.Detach(h)
	case deleted:
		return tx.Delete(h)
	}
	c, err := tx.Load(h)
	if err != nil {
		return err
	}
	return tx.Put(im.withoutExpired(s, c))
}

// limit is the age at which an agent's conversations go, or 0.
func (im *Importer) limit(s *Survey, client string) time.Duration {
	limit, known := s.limits[client]
	if known {
		return limit
	}
	limit = im.Keep.For
	if own := s.retention(client, im.Project); own.Shortened && (limit == 0 || own.MaxAge < limit) {
		limit = own.MaxAge
	}
	s.limits[client] = limit
	return limit
}

// isExpired reports whether an exchange that ended at that time must go. `keep` counts
// from then. An agent counts from the transcript's last change, and so do we for its limit.
func (im *Importer) isExpired(s *Survey, h archive.Head, ended time.Time) bool {
	limit := im.limit(s, h.Agent)
	return im.Keep.For > 0 && s.now.Sub(ended) > im.Keep.For || limit > 0 && s.now.Sub(h.Transcript.Changed) > limit
}

func (im *Importer) withoutExpired(s *Survey, c archive.Conversation) archive.Conversation {
	c.Exchanges = slices.DeleteFunc(c.Exchanges, func(x archive.Exchange) bool { return im.isExpired(s, c.Head, x.Ended) })
	return c
}

// judge decides the fates of one survey.
type judge struct {
	*Importer
	archive *archive.Archive
	survey  *Survey
	heads   []archive.Head
	listed  map[archive.Origin]bool
	stores  stores
}

func (j judge) fateOf(h archive.Head) fate {
	onlyHere := h.Transcript.Path == ""
	vanished := !onlyHere && j.hasVanished(h)
	switch {
	case (onlyHere || vanished) && (j.Keep.Off || h.Count == 0), vanished && j.wasDeletedOnPurpose(h):
		return deleted
	// With no record left, a transcript no longer says whose it is, and so is not listed.
	case !onlyHere && !j.listed[h.Origin] && isWiped(h.Origin, h.Transcript.Path):
		return deleted
	case h.Count > 0 && j.isExpired(j.survey, h, h.Began):
		return trimmed
	case vanished:
		return detached
	}
	return unchanged
}

// hasVanished asks the disk. A transcript may be missing from a survey only because this
// process has other variables, or could not read a folder.
func (j judge) hasVanished(h archive.Head) bool {
	if j.listed[h.Origin] {
		return false
	}
	if isMissing(h.Transcript.Path) {
		return true
	}
	// A database's session is gone only if we have just read that database's list.
	return slices.Contains(j.survey.Databases, h.Transcript.Path) && j.survey.place.Holds(h.Folder) && !j.Hides(h.Folder)
}

// wasDeletedOnPurpose is true if nothing else explains why a transcript has vanished.
func (j judge) wasDeletedOnPurpose(h archive.Head) bool {
	if lostItsStore(h) || j.survey.isDueForCleanUp(h) {
		return false
	}
	for _, rule := range j.survey.rulesFor(h) {
		if rule.MaxCount > 0 && j.countNewer(h) >= rule.MaxCount {
			return false
		}
	}
	return !j.fellToAnotherProject(h) && !j.stores.holdMoved(h)
}

// fellToAnotherProject reports whether Claude Code has since run in a folder whose own rule
// removes the transcript. It cleans up every project by the rule of the one that it starts in.
func (j judge) fellToAnotherProject(h archive.Head) bool {
	if h.Agent != "claude" {
		return false
	}
	uses, err := j.archive.LastUses(h.Agent)
	for folder, last := range uses {
		if isTooOld(h, j.survey.retention(h.Agent, folder), last) {
			return true
		}
	}
	return err != nil // in doubt it is kept
}

// lostItsStore is also true once the agent has found its whole folder gone, and made a new one.
func lostItsStore(h archive.Head) bool {
	t := h.Transcript
	return isMissing(t.Store) || stamp.Born(t.Store).UnixMilli() != t.StoreBorn.UnixMilli()
}

// rulesFor gives the agent's rule now, and when the transcript was last seen. People lengthen
// it just after a clean-up has surprised them.
func (s *Survey) rulesFor(h archive.Head) []transcripts.Retention {
	return []transcripts.Retention{s.retention(h.Agent, h.Folder), ruleIn(h.Transcript.Stamp)}
}

func (s *Survey) isDueForCleanUp(h archive.Head) bool {
	return slices.ContainsFunc(s.rulesFor(h), func(rule transcripts.Retention) bool { return isTooOld(h, rule, s.now) })
}

func isTooOld(h archive.Head, rule transcripts.Retention, at time.Time) bool {
	// The margin is for a change of the clock.
	const margin = 2 * time.Hour
	return rule.MaxAge > 0 && at.Sub(h.Transcript.Changed) > rule.MaxAge-margin
}

// beganAnew reports whether a session that was still running has started a new transcript,
// after its old one was cleaned up. The new one does not replace what the old one held.
func (s *Survey) beganAnew(old, fresh archive.Conversation) bool {
	if len(old.Exchanges) == 0 {
		return false
	}
	wasGone := old.Transcript.Path == "" || lostItsStore(old.Head)
	if len(fresh.Exchanges) == 0 {
		return wasGone
	}
	return fresh.Exchanges[0].Began.Truncate(time.Millisecond).After(old.Ended) && (wasGone || s.isDueForCleanUp(old.Head))
}

// setApart keeps a conversation under an origin that no transcript has.
func setApart(tx *archive.Tx, c archive.Conversation) error {
	if err := tx.Delete(c.Head); err != nil {
		return err
	}
	c.File += "." + c.Revision
	c.Transcript = archive.Transcript{Changed: c.Transcript.Changed}
	return tx.Put(c)
}

// countNewer counts the agent's later conversations, also those that have vanished since.
func (j judge) countNewer(h archive.Head) int {
	newer := map[archive.Origin]bool{}
	for _, other := range j.heads {
		if other.Agent == h.Agent && other.Transcript.Path != "" && other.Transcript.Changed.After(h.Transcript.Changed) {
			newer[other.Origin] = true
		}
	}
	for _, c := range j.survey.Conversations {
		if c.Agent.Client == h.Agent && c.Changed.After(h.Transcript.Changed) {
			newer[originOf(c)] = true
		}
	}
	return len(newer)
}

// isWiped reports whether the user has emptied a transcript, or put a few words in its place.
// Damage leaves other bytes than text, and a new format would still have keys.
func isWiped(o archive.Origin, path string) bool {
	if o.File == "" {
		return false
	}
	head, err := regular.Head(path, 4096)
	return err == nil && utf8.Valid(head) && !bytes.ContainsAny(head, "\x00\"")
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
