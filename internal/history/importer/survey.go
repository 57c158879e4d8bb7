package importer

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/brainspike/brainspike/internal/clock"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/place"
	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/statefile"
)

// Survey is the project's transcripts at one moment.
type Survey struct {
	transcripts.Listing
	place place.Place
	now   time.Time
	// limits holds the age at which each agent's conversations go, or 0, once it is known.
	limits map[string]time.Duration
	// rules holds the agents' own, by agent and folder, once they are known.
	rules map[[2]string]transcripts.Retention
}

func (s *Survey) retention(client, folder string) transcripts.Retention {
	key := [2]string{client, folder}
	rule, known := s.rules[key]
	if agent := transcripts.Named(client); agent != nil && !known {
		rule = agent.Retention(folder)
		s.rules[key] = rule
	}
	return rule
}

// Survey finds the project's transcripts. It changes nothing but the cache.
func (im *Importer) Survey() *Survey {
	p := place.Look(im.Project)
	remote := p.Remote()
	// What the finder takes for other projects' transcripts depends on all of these.
	key := statefile.Digest(fmt.Sprintf("%q %q %q %q", p.Key, p.Roots, remote, im.Exclude))
	cache := filepath.Join(im.CacheDir, "transcripts", key+".json")
	if key != im.finderKey {
		im.finder, im.finderKey = transcripts.Finder{}, key
		if im.CacheDir != "" {
			im.finder.Load(cache)
			statefile.Prune(filepath.Dir(cache), 200)
		}
	}
	listing := im.finder.List(transcripts.Project{
		Roots:  p.Roots,
		Holds:  func(folder string) bool { return p.Holds(folder) && !im.Hides(folder) },
		Adopts: func(folder string) bool { return filepath.IsAbs(folder) && !im.Isolate && !im.Hides(folder) },
		// Some agents make a worktree for each task, and remove it before we have seen it.
		HoldsRemote: func(folder, url string) bool {
			return remote != "" && place.Repository(url) == remote && !paths.Exists(folder) && !im.Hides(folder)
		},
	})
	if im.CacheDir != "" {
		im.finder.Save(cache)
	}
	// Of two copies of one transcript, the later counts.
	seen := map[archive.Origin]bool{}
	listing.Conversations = slices.DeleteFunc(listing.Conversations, func(c transcripts.Conversation) bool {
		repeated := seen[originOf(c)]
		seen[originOf(c)] = true
		return repeated
	})
	return &Survey{Listing: listing, place: p, now: clock.Now(), limits: map[string]time.Duration{}, rules: map[[2]string]transcripts.Retention{}}
}

// Errors lists what could not be read of a survey.
func (im *Importer) Errors(s *Survey) []error {
	errs := slices.Clone(s.Errors)
	for _, c := range s.Conversations {
		if f := im.unreadable[c.Source()]; f.err != nil && f.stamp == c.Stamp {
			errs = append(errs, f.err)
		}
	}
	return errs
}

// Unarchived lists the folder of every conversation that an agent has and the archive lacks,
// the latest first.
func Unarchived(a *archive.Archive) (folders []string, err error) {
	all := func(string) bool { return true }
	seen := map[string]bool{}
	for _, c := range new(transcripts.Finder).List(transcripts.Project{Holds: all, Adopts: all}).Conversations {
		if seen[c.Folder] || !filepath.IsAbs(c.Folder) {
			continue
		}
		copies, err := a.Of(originOf(c))
		if err != nil {
			return nil, err
		}
		if len(copies) == 0 {
			seen[c.Folder] = true
			folders = append(folders, c.Folder)
		}
	}
	return folders, nil
}
