package transcripts

import (
	"cmp"
	"encoding/binary"
	"hash/fnv"
	"maps"
	"path/filepath"
	"slices"
	"sort"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/statefile"
)

// memory is what a Finder has learnt of the agents' folders. It is kept in a cache file,
// because to open every transcript of every project takes longer than a prompt can wait.
type memory struct {
	// Names and Heads are by path.
	Names map[string]folder
	Heads map[string]Conversation
	// Foreign holds a sorted list of hashes, eight bytes each, of the paths of other
	// projects' transcripts. There may be tens of thousands.
	Foreign []byte

	// newForeign holds those that are not in Foreign yet.
	newForeign map[uint64]bool
	changed    bool
}

// folder is the names that a folder had at a stamp.
type folder struct {
	Stamp string
	Names []string
}

// Load reads what an earlier Finder of the same project saved.
func (m *memory) Load(path string) {
	if err := statefile.ReadJSON(path, m); err != nil {
		debuglog.Dropped("read the list of transcripts", err)
		*m = memory{}
	}
}

// Save writes what was learnt since the last time.
func (m *memory) Save(path string) {
	if !m.changed {
		return
	}
	hashes := slices.Collect(maps.Keys(m.newForeign))
	for i := range len(m.Foreign) / 8 {
		hashes = append(hashes, m.foreignAt(i))
	}
	slices.Sort(hashes)
	m.Foreign = nil
	for _, hash := range hashes {
		m.Foreign = binary.BigEndian.AppendUint64(m.Foreign, hash)
	}
	clear(m.newForeign)
	for dir, f := range m.Names {
		m.withoutForeign(dir, f)
	}
	debuglog.Dropped("save the list of transcripts", statefile.CacheJSON(path, m))
	m.changed = false
}

func (m *memory) prepare() {
	if m.Names == nil || m.Heads == nil {
		*m = memory{Names: map[string]folder{}, Heads: map[string]Conversation{}}
	}
	if m.newForeign == nil {
		m.newForeign = map[uint64]bool{}
	}
}

// withoutForeign remembers a folder without other projects' transcripts, and gives the
// paths that are left.
func (m *memory) withoutForeign(dir string, f folder) (paths []string) {
	kept := folder{Stamp: f.Stamp}
	for _, name := range f.Names {
		if path := filepath.Join(dir, name); !m.isForeign(path) {
			kept.Names = append(kept.Names, name)
			paths = append(paths, path)
		}
	}
	m.changed = m.changed || m.Names[dir].Stamp != f.Stamp
	m.Names[dir] = kept
	return paths
}

func (m *memory) markForeign(path string) {
	m.newForeign[hashOf(path)] = true
	delete(m.Heads, path)
	m.changed = true
}

// isForeign reports whether a transcript is known to be another project's.
func (m *memory) isForeign(path string) bool {
	hash := hashOf(path)
	_, found := sort.Find(len(m.Foreign)/8, func(i int) int { return cmp.Compare(hash, m.foreignAt(i)) })
	return found || m.newForeign[hash]
}

func (m *memory) foreignAt(i int) uint64 { return binary.BigEndian.Uint64(m.Foreign[8*i:]) }

func hashOf(path string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(path))
	return h.Sum64()
}
