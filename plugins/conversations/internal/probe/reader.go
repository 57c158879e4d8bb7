package probe

import (
	"cmp"
	"encoding/json"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/plugins/internal/index"
	"github.com/brainspike/brainspike/plugins/internal/source"
)

// bookmark says how far a transcript was read. Its stamp in the index is the
// file's stamp, if it was read to the end, then a line break and this as JSON.
type bookmark struct {
	place
	// Seal is a checksum of the bytes before Offset, which tells a file that grew
	// from one that was written anew.
	Seal  uint32
	Title string
	// Judged is set once the first speech has shown whose transcript it is.
	Judged, Foreign bool
}

func seal(f io.ReaderAt, offset int64) uint32 {
	last := make([]byte, min(offset, 1024))
	n, _ := f.ReadAt(last, offset-int64(len(last))) // a short read breaks the seal
	return crc32.ChecksumIEEE(last[:n])
}

type reader struct{ history }

// file is a transcript as it was listed.
type file struct {
	path string
	dir  folder
	info fs.FileInfo
}

// files lists the transcripts, the latest first.
func (h history) files() (all []file) {
	for _, dir := range h.folders() {
		for _, path := range transcriptsIn(dir.path) {
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				all = append(all, file{path, dir, info})
			}
		}
	}
	slices.SortFunc(all, func(a, b file) int {
		return cmp.Or(b.info.ModTime().Compare(a.info.ModTime()), cmp.Compare(a.path, b.path))
	})
	return all
}

func (r *reader) Sync(w *index.Writer) error {
	stamps, err := w.Stamps()
	if err != nil {
		return err
	}
	var grown []file
	marks := map[string]string{}
	for _, f := range r.files() {
		stamp, mark, _ := strings.Cut(stamps[f.path], "\n")
		if stamp != source.Stamp(f.info) && !askers.allAre(sessionOf(f.path)) {
			grown, marks[f.path] = append(grown, f), mark
		}
		delete(stamps, f.path)
	}
	for path := range stamps {
		if err := w.Remove(path); err != nil {
			return err
		}
	}
	for i, f := range grown {
		w.Pending(len(grown) - i)
		var mark bookmark
		_ = json.Unmarshal([]byte(marks[f.path]), &mark) // a new file has none
		if err := r.readOn(w, f, mark); err != nil {
			return err
		}
	}
	return nil
}

// readOn adds what follows the bookmark.
func (r *reader) readOn(w *index.Writer, f file, mark bookmark) error {
	opened, info, err := source.Open(f.path)
	if err != nil {
		return w.Replace(f.path, "") // deleted meanwhile, or not ours to read
	}
	defer opened.Close()
	stamp := source.Stamp(info)
	if mark.Seal != seal(opened, mark.Offset) {
		mark = bookmark{}
		_ = w.Remove(f.path) // save returns its error
	}
	t := transcript{file: opened, at: mark.place}
	var current exchange
	save := func(stamp string) error {
		mark.place, mark.Seal = t.at, seal(opened, t.at.Offset)
		data, _ := json.Marshal(mark) // it holds nothing that could fail
		if current.size == 0 {
			return w.Add(f.path, stamp+"\n"+string(data))
		}
		return w.Add(f.path, stamp+"\n"+string(data), current.Item)
	}
	for s := range t.speeches() {
		if !mark.Judged {
			mark.Judged, mark.Foreign = true, !r.holds(f.dir, s.cwd)
		}
		if mark.Foreign {
			break
		}
		if s.byUser || current.size == 0 || current.size > maxExchange {
			if err := save(""); err != nil {
				return err
			}
			mark.Title = titleAfter(mark.Title, s)
			current = newExchange(f.path, t.at.Lines+1, mark.Title, s)
		}
		current.add(t.at.Lines+1, s)
	}
	if t.err != nil {
		return t.err
	}
	return save(stamp)
}
