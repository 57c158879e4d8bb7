package probe

import (
	"bytes"
	"encoding/hex"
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
	// Inserts counts the rows ever added to any table.
	Inserts int64

	Rows, Merged, LastID int64
	LastRow              string // a digest
}

// mark fills in Inode, Mark and Writes, which cost the same at any size.
func (db *database) mark() (survey, error) {
	s := survey{Inode: db.files.inode, Mark: db.files.main + "/" + db.files.wal, Writes: -1}
	kept, err := db.numbers("SELECT 1 FROM sqlite_master WHERE name IN ('observations_fts_data', 'observations_ai', 'observations_au', 'observations_ad')")
	if err != nil || len(kept) < 4 {
		return s, err
	}
	var totals, structure []byte
	err = db.each("SELECT (SELECT block FROM observations_fts_data WHERE id = 1), (SELECT block FROM observations_fts_data WHERE id = 10)",
		nil, []any{&totals, &structure}, func() {})
	if len(structure) > 4 {
		s.Mark, s.Writes = hex.EncodeToString(append(totals, structure...)), writeCounter(structure)
	}
	return s, err
}

// writeCounter reads FTS5's structure record: a cookie of four bytes, perhaps a
// version marker, then varints for the levels, the segments and the counter.
func writeCounter(structure []byte) (n int64) {
	var field int
	for _, b := range bytes.TrimPrefix(structure[4:], []byte{0xff, 0, 0, 1}) {
		if field == 2 {
			n = n<<7 | int64(b&0x7f)
		}
		if b < 0x80 {
			field++
		}
	}
	return n
}

// count fills in the rest from the table's indexes.
func (db *database) count(s *survey) error {
	err := db.each("SELECT (SELECT count(*) FROM observations), (SELECT coalesce(max(id), 0) FROM observations), "+
		"(SELECT count(*) FROM observations WHERE "+db.column("merged_into_project")+" > '')", nil, []any{&s.Rows, &s.LastID, &s.Merged}, func() {})
	if err != nil {
		return err
	}
	_ = db.QueryRow("SELECT sum(seq) FROM sqlite_sequence").Scan(&s.Inserts) // without it, no write is explained
	s.LastRow, err = db.digest(s.LastID, s.LastID)
	return err
}

// onlyAdded reports whether the added rows account for all that changed since old.
func (s survey) onlyAdded(old survey, added []observation) bool {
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
	return s.Writes > old.Writes && s.Writes-old.Writes <= int64(len(added))
}
