// Package claudedir knows how Claude Code names a project's folder of memories
// and transcripts.
package claudedir

import (
	"strconv"
	"unicode/utf16"
)

// MaxSlug is the length at which a slug is cut and given a hash.
const MaxSlug = 200

// Slug gives the name of the folder under projects/ for an absolute path.
func Slug(path string) string {
	var hash int32
	var slug []byte
	for _, unit := range utf16.Encode([]rune(path)) {
		hash = hash*31 + int32(unit)
		if 'a' <= unit && unit <= 'z' || 'A' <= unit && unit <= 'Z' || '0' <= unit && unit <= '9' {
			slug = append(slug, byte(unit))
		} else {
			slug = append(slug, '-')
		}
	}
	if len(slug) <= MaxSlug {
		return string(slug)
	}
	return string(slug[:MaxSlug]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}
