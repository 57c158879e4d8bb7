package conversations

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/importer"
	"github.com/brainspike/brainspike/internal/history/place"
	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/sdk"
)

const keptNotice = `Your conversations with agents are now kept on this machine, with secrets masked, even after an agent deletes them; ` +
	`to stop that, set keep = "off" under [probes.conversations] in config.toml.`

// surveyWait is how long Detect waits for a first look at every project's transcripts.
const surveyWait = 100 * time.Millisecond

func detect(_ context.Context, s sdk.Scope) (sdk.Layer, error) {
	p, err := projectOf(s)
	if err != nil {
		return sdk.Layer{}, err
	}
	// Transcripts change all the time and seldom all go, so none is watched.
	layer := sdk.Layer{Present: true, Reason: "the archive of every agent's conversations", TTL: time.Hour}
	if !p.wanted().Keep.Off && !s.Off {
		layer.Notice = keptNotice
	}
	var a archive.Archive
	defer a.Close()
	if has, err := a.Has(p.key); has || err != nil {
		return layer, err
	}
	known := place.Look(p.key)
	if !s.Off {
		if !paths.Exists(archive.Path()) && s.CacheDir != "" {
			// An index must hold nothing that the archive does not.
			debuglog.Dropped("remove the indexes", os.RemoveAll(filepath.Join(s.CacheDir, "index")))
		}
		// The worktree may be gone by the time that its first conversation is imported.
		debuglog.Dropped("remember the project's folders", known.Remember())
	}
	surveyed := make(chan *importer.Survey, 1)
	go func() { surveyed <- p.survey() }()
	select {
	case <-time.After(surveyWait):
		layer.TTL = time.Minute
	case found := <-surveyed:
		if len(found.Conversations)+len(found.Errors)+len(known.Former) == 0 {
			layer.Present = false
			layer.Reason = "no agent has a transcript of this project"
			layer.Watch = append(toWatch(found.Listing), archive.Path())
		}
	}
	return layer, nil
}

// toWatch gives the paths in which a project's first conversation may appear. The host
// looks at each of them on every event, so of many folders it gets the busiest.
func toWatch(found transcripts.Listing) []string {
	const most = 24
	changed := map[string]time.Time{}
	for _, dir := range found.Folders {
		if info, err := os.Stat(dir); err == nil {
			changed[dir] = info.ModTime()
		}
	}
	busiest := slices.SortedFunc(maps.Keys(changed), func(a, b string) int { return changed[b].Compare(changed[a]) })
	watched := slices.Concat(found.Missing[:min(len(found.Missing), most)], busiest[:min(len(busiest), most)])
	// The top of an agent's store matters however long it has been idle.
	for _, dir := range found.Folders {
		_, hasParent := changed[filepath.Dir(dir)]
		if !hasParent && !slices.Contains(watched, dir) {
			watched = append(watched, dir)
		}
	}
	return watched
}

func health(ctx context.Context, c sdk.Check) (sdk.Health, error) {
	p, err := projectOf(c.Scope)
	if err != nil {
		return sdk.Health{}, err
	}
	if !c.Warm {
		if _, err := p.catchUp(ctx); err != nil {
			return sdk.Health{}, err
		}
	}
	defer askers.enter("")()
	h, err := p.index.Health(ctx)
	if err != nil {
		return h, err
	}
	// The index counts exchanges, and people count conversations.
	h.Noun = "conversation"
	if c.Warm && h.Pending > 0 {
		// The host asks many times a second until the work is done.
		h.Items = max(0, int(p.toImport.Load())-h.Pending)
		return h, nil
	}
	var a archive.Archive
	defer a.Close()
	kept, err := a.Summary(p.key)
	h.Items = kept.Count
	if kept.Count > 0 {
		h.Detail = fmt.Sprintf("the oldest from %s, %s, %d only here", kept.Oldest.Local().Format(time.DateOnly), humanize.Bytes(uint64(kept.Bytes)), kept.OnlyHere)
	}
	p.mu.Lock()
	h.Problems = slices.Clone(p.problems)
	p.mu.Unlock()
	for _, file := range archive.SetAside() {
		h.Problems = append(h.Problems, sdk.Problem{
			Warning: true, Summary: "the archive was damaged, and was set aside as " + file,
			Fix: "all that could be read of it was copied; `brainspike import` restores an export, and you can then delete that file",
		})
	}
	return h, err
}

// report keeps what went wrong in an import, for doctor.
func (p *project) report(unreadable []error, failure error) {
	var problems []sdk.Problem
	if failure != nil {
		debuglog.Dropped("import the transcripts", failure)
		problems = append(problems, sdk.Problem{
			Warning: true, Summary: "new conversations are not being kept: " + failure.Error(),
			Fix: "check that the folder can be written, and that its disk has room",
		})
	}
	for _, err := range unreadable {
		problems = append(problems, sdk.Problem{
			Warning: true, Summary: "some conversations are left out: " + err.Error(),
			Fix: "if it is not too large, check that you can read it, and that brainspike is as new as the agent that wrote it",
		})
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.problems = problems
}
