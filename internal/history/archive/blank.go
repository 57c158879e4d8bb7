package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
)

// piece is how many equal bytes show that a file holds a part of a conversation. Packed
// conversations start alike, but not for that long.
const piece = 128

// BlankSetAside overwrites some conversations in the damaged files, before they are forgotten.
// Such a file may be the only copy of others, and SQLite could harm those by writing to it, so
// the conversations are found by their bytes: as the archive holds them, and as far as they
// can be read from that file.
func (a *Archive) BlankSetAside(heads []Head) error {
	files := SetAside()
	if len(files) == 0 {
		return nil
	}
	current := map[string]int{}
	err := a.read(func(q queries) error {
		q.addForms(current, heads)
		return nil
	})
	if err != nil {
		return err
	}
	for _, file := range files {
		// A repair that was killed may have left a second name for the archive itself.
		if info, err := os.Stat(file); err == nil && os.SameFile(info, a.file) {
			continue
		}
		db, err := openDamaged(file)
		if err != nil {
			return err
		}
		old := queries{db}
		same := slices.DeleteFunc(slices.Collect(maps.Values(old.readableHeads())), func(then Head) bool {
			return !slices.ContainsFunc(heads, func(h Head) bool { return h.Origin == then.Origin })
		})
		forms := maps.Clone(current)
		old.addForms(forms, slices.Concat(same, heads))
		if err := errors.Join(db.Close(), blankFile(file, forms), blankFile(file+"-journal", forms)); err != nil {
			return fmt.Errorf("the damaged archive %s: %w", file, err)
		}
	}
	return nil
}

// addForms adds the bytes in which a file keeps what was said in some conversations, each with
// the least length at which a stretch of a file is taken for a part of it.
func (q queries) addForms(forms map[string]int, heads []Head) {
	for _, h := range heads {
		packed, _ := q.packed(h) // what cannot be read cannot be looked for
		forms[string(packed)] = min(piece, len(packed))
		// SQLite puts these columns side by side, and the first tell whose title it is.
		titled := h.Session + h.File + h.Folder + h.Branch + h.Title
		forms[titled] = len(titled)
	}
}

// blankFile writes in place, since a copy would leave the text in the disk's free blocks.
func blankFile(path string, forms map[string]int) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	for _, run := range runsOf(forms, data) {
		if _, err := f.WriteAt(make([]byte, run.end-run.start), int64(run.start)); err != nil {
			return err
		}
	}
	return f.Sync()
}

type run struct{ start, end int }

// runsOf finds the stretches of data that are parts of the forms. A long form is spread
// over pages, in any order, and some may be lost.
func runsOf(forms map[string]int, data []byte) (runs []run) {
	// Every piece of a form holds one of its anchors whole.
	const anchorSize = 16
	type anchor [anchorSize]byte
	type place struct {
		form      string
		at, least int
	}
	places := map[anchor][]place{}
	for form, least := range forms {
		for at := 0; at+anchorSize <= len(form); at += piece - anchorSize {
			key := anchor([]byte(form[at : at+anchorSize]))
			places[key] = append(places[key], place{form, at, least})
		}
	}
	delete(places, anchor{}) // that is what was blanked before
	for at := 0; at+anchorSize <= len(data); at++ {
		next := at
		for _, p := range places[anchor(data[at:])] {
			before, after := 0, 0
			for before < min(at, p.at) && data[at-before-1] == p.form[p.at-before-1] {
				before++
			}
			for after < min(len(data)-at, len(p.form)-p.at) && data[at+after] == p.form[p.at+after] {
				after++
			}
			if before+after >= p.least {
				runs = append(runs, run{at - before, at + after})
				next = max(next, at+after-anchorSize)
			}
		}
		at = next
	}
	return runs
}
