package filter

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// rule is an --exclude glob.
type rule struct {
	// origin tells the user where the rule comes from.
	origin string
	// base is the folder that the rule applies to, with a closing slash.
	base string
	// glob is in doublestar's syntax and in composed Unicode.
	glob string
	// anchored rules match the path below base, and others a name at any depth.
	anchored    bool
	foldersOnly bool
}

// newRule reads the slashes in a pattern as git does.
func newRule(origin, dir, pattern string) rule {
	r := rule{origin: origin, base: norm.NFC.String(strings.TrimSuffix(dir, "/")) + "/"}
	pattern, r.foldersOnly = strings.CutSuffix(pattern, "/")
	r.anchored = strings.Contains(pattern, "/")
	r.glob = norm.NFC.String(strings.TrimPrefix(pattern, "/"))
	return r
}

// matches takes an absolute path in composed Unicode. A rule ignores letter
// case, as git does on a Mac, so that a synced folder is filtered alike everywhere.
func (r rule) matches(path string, isDir bool) bool {
	name, below := strings.CutPrefix(path, r.base)
	if !below || r.foldersOnly && !isDir {
		return false
	}
	if !r.anchored {
		name = name[strings.LastIndexByte(name, '/')+1:]
	}
	// A name such as "[Old] plans" also matches as it is written.
	return doublestar.MatchUnvalidated(r.glob, name) || strings.EqualFold(r.glob, name) ||
		doublestar.MatchUnvalidated(strings.ToLower(r.glob), strings.ToLower(name))
}

// lastMatch gives the origin of the last rule that matches a path, or "".
func lastMatch(rules []rule, path string, isDir bool) string {
	path = norm.NFC.String(path)
	for _, r := range slices.Backward(rules) {
		if r.matches(path, isDir) {
			return r.origin
		}
	}
	return ""
}
