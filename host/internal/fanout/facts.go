package fanout

import (
	"path/filepath"
	"sync"
	"time"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/private"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

const (
	// maxAge bounds the harm of a probe that forgets to name a path.
	maxAge = 6 * time.Hour
	// maxWatch bounds the stat calls that one probe can cost every prompt.
	maxWatch = 512
	// maxFolders is how many working directories are remembered.
	maxFolders = 400
)

// facts is a probe's answer to Detect and Breadcrumb in one folder.
type facts struct {
	Identity    string
	Fingerprint string
	About       *pb.About
	Layer       *pb.Layer
	Command     string
	// Stamps digests the watched paths.
	Stamps string
	// Expires is zero for an answer that was good only once.
	Expires time.Time
}

func (f *facts) watch(asked time.Time) {
	ttl := time.Duration(f.Layer.GetTtlSeconds()) * time.Second
	watched := f.Layer.GetWatch()
	if ttl == 0 && len(watched) == 0 || len(watched) > maxWatch {
		return
	}
	if ttl == 0 || ttl > maxAge {
		ttl = maxAge
	}
	// A path that changed while the probe looked may have been seen either way.
	var settled bool
	if f.Stamps, settled = stamps(watched, asked); settled {
		f.Expires = asked.Add(ttl)
	}
}

func (f facts) holds(fingerprint string) bool {
	if left := time.Until(f.Expires); f.Fingerprint != fingerprint || left <= 0 || left > maxAge {
		return false
	}
	if f.Stamps == "" {
		return true
	}
	now, _ := stamps(f.Layer.GetWatch(), time.Time{})
	return now == f.Stamps
}

func stamps(watched []string, since time.Time) (digest string, settled bool) {
	all := make([]string, len(watched))
	settled = true
	for i, path := range watched {
		stamp, ok := private.Stamp(path, since)
		all[i], settled = stamp, settled && ok
	}
	return private.Name(all...), settled
}

// factFile holds every probe's facts for one folder, so a prompt reads one file.
type factFile struct {
	path  string
	isNew bool

	mu      sync.Mutex
	byName  map[string]facts
	changed bool
}

func loadFacts(cwd string) *factFile {
	f := &factFile{path: paths.Cache("layers", private.Name(cwd)+".json")}
	if private.ReadJSON(f.path, &f.byName) != nil || f.byName == nil {
		f.byName, f.isNew = map[string]facts{}, true
	}
	return f
}

func (f *factFile) get(name string) facts {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.byName[name]
}

func (f *factFile) put(name string, found facts) {
	f.mu.Lock()
	defer f.mu.Unlock()
	old := f.byName[name]
	// A probe that is asked on every event must not cost a write on every event.
	f.changed = f.changed || !found.Expires.IsZero() || !old.Expires.IsZero() || old.Fingerprint != found.Fingerprint
	f.byName[name] = found
}

func (f *factFile) save() {
	if f.changed && private.CacheJSON(f.path, f.byName) == nil && f.isNew {
		private.Prune(filepath.Dir(f.path), maxFolders)
	}
}
