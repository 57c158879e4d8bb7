package probe

import (
	"bytes"
	"encoding/hex"
	"slices"
)

// survey is what can be learnt of the table without reading it. claude-mem
// writes other tables on every prompt and nearly only adds to this one, so two
// surveys must tell "nothing" and "only new rows" from an edit.
type survey struct {
	Inode uint64
	// Mark changes with any write to the table. Where triggers keep claude-mem's
	// full-text index, it is that index's header, else the files' stamps.
	Mark string
	// Writes counts the pages ever written to that index, at least one for each
	// transaction on the table. It is -1 with no such index.
	Writes int64
	// Words is that index's count of rows, then of the words in each column.
	Words []int64
	// Inserts counts the rows ever added to any table.
	Inserts int64

	Rows, Merged, LastID int64
	// Uploaded is the id up to which cloud sync has marked the rows, which are
	// writes that change no content.
	Uploaded int64
	LastRow  string // a digest
}

// mark fills in Inode, Mark, Writes and Words, which cost the same at any size.
func (db *database) mark() (survey, error) {
	s := survey{Inode: db.files.inode, Mark: db.files.main + "/" + db.files.wal, Writes: -1}
	kept, err := db.numbers("SELECT 1 FROM sqlite_master WHERE name IN ('observations_fts_data', 'observations_ai', 'observations_au', 'observations_ad')")
	if err != nil || len(kept) < 4 {
		return s, err
	}
	var totals, structure []byte
	err = db.each("SELECT (SELECT block FROM observations_fts_data WHERE id = 1), (SELECT block FROM observations_fts_data WHERE id = 10)",
		nil, []any{&totals, &structure}, func() {})
	// The structure record is a cookie of four bytes, perhaps a version marker,
	// then the numbers of levels, segments and pages written.
	if header := varints(bytes.TrimPrefix(structure[min(4, len(structure)):], []byte{0xff, 0, 0, 1})); len(header) > 2 {
		s.Mark, s.Writes, s.Words = hex.EncodeToString(append(totals, structure...)), header[2], varints(totals)
	}
	return s, err
}

// varints reads SQLite's numbers, which unlike Go's are big-endian.
func varints(data []byte) (all []int64) {
	var n int64
	for _, b := range data {
		if n = n<<7 | int64(b&0x7f); b < 0x80 {
			all, n = append(all, n), 0
		}
	}
	return all
}

// count fills in the rest from the table's indexes.
func (db *database) count(s *survey) error {
	err := db.each("SELECT (SELECT count(*) FROM observations), (SELECT coalesce(max(id), 0) FROM observations), "+
		"(SELECT count(*) FROM observations WHERE "+db.column("merged_into_project")+" > '')", nil, []any{&s.Rows, &s.LastID, &s.Merged}, func() {})
	if err != nil {
		return err
	}
	err = db.each("SELECT coalesce((SELECT id - 1 FROM observations WHERE "+db.column("synced_at")+" IS NULL ORDER BY id LIMIT 1), ?)",
		[]any{s.LastID}, []any{&s.Uploaded}, func() {})
	if err != nil {
		return err
	}
	_ = db.QueryRow("SELECT sum(seq) FROM sqlite_sequence").Scan(&s.Inserts) // without it, no write is explained
	s.LastRow, err = db.digest(s.LastID, s.LastID)
	return err
}

// onlyAdded reports whether the added rows account for all that changed since old.
func (db *database) onlyAdded(old, s survey, added []observation) bool {
	merged := old.Merged
	for _, o := range added {
		if o.origin.mergedInto != "" {
			merged++
		}
	}
	if s.Inode != old.Inode || s.Rows != old.Rows+int64(len(added)) || s.Merged != merged {
		return false
	}
	if s.Writes < 0 || old.Writes < 0 {
		return s.Writes == old.Writes && s.Inserts > old.Inserts
	}
	if s.Writes <= old.Writes || s.Writes-old.Writes > int64(len(added))+s.Uploaded-old.Uploaded {
		return false
	}
	// One transaction may hold both an insert and an edit.
	words := slices.Clone(old.Words)
	var sizes []byte
	err := db.each("SELECT sz FROM observations_fts_docsize WHERE id > ? AND id <= ?", []any{old.LastID, s.LastID}, []any{&sizes}, func() {
		for i, n := range append([]int64{1}, varints(sizes)...) {
			if i < len(words) {
				words[i] += n
			}
		}
	})
	return err == nil && slices.Equal(words, s.Words)
}
