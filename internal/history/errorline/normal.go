package errorline

import (
	"strconv"
	"strings"
)

var (
	timestamp = lazy(`\d{4}[-/]\d\d[-/]\d\d([t ]\d\d:\d\d(:\d\d)?([.,]\d+)?(z|[+-]\d\d:?\d\d)?)?`, `\b\d\d:\d\d:\d\d([.,]\d+)?`)
	// rooted matches a path that starts at the root, the home folder or the current folder,
	// with the start of a position after it. A URL or a package's name is not such a path.
	rooted = lazy(`(^|[\s'"(\[=` + "`" + `])(file://|[a-z]:|~|\.{1,2})?([/\\][^\s/\\:'"]+)*[/\\][^\s/\\:'"(]*([:(]\d)?`)
	// fileFolders matches the folders of a relative path before a position in the file.
	fileFolders = lazy(`^[^\s:]+/([^\s/:]+[:(]\d)`)
	position    = lazy(`(\.[a-z]\w*)(:\d+(:\d+)?|\(\d+,\d+\))`, `^\d+:\d+ `, `\b(line|column|col|position|pid) \d+`)
	tempName    = lazy(`\btmp[._-]?\w{6,}`)
	// numeric matches each word that has a digit, with the host before a port.
	numeric = lazy(`(localhost|\d+\.\d+\.\d+\.\d+|\]|::1?):\d+`, `[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`, `\w*\d\w*(\.\d\w*)*`)
	// comparison matches a failed assertion, whose numbers may be all that it says.
	comparison = lazy(`\b(assert|assertionerror|expected|want)\b`)
	// errorCode matches names such as "ts2304", "e0382" and "utf8", and versions.
	errorCode = lazy(`^[a-z_]+\d{1,5}[a-z_]*$`, `^v?\d+(\.\d+){2}$`, `^[45]\d\d$`)
)

// firstEphemeralPort is where the ports start that the system hands out at random.
const firstEphemeralPort = 32768

// Normal gives the form that a line from [Find] has each time its error occurs. It leaves
// out what differs between runs: times, folders, positions in a file, counts, addresses
// and ids. Names, error codes, HTTP statuses, versions, well-known ports, the numbers of
// an assertion and the last folder of a file that the error is about stay.
func Normal(line string) string {
	s := strings.ToLower(clean(line))
	s = timestamp().ReplaceAllString(s, "")
	s = rooted().ReplaceAllStringFunc(s, normalPath)
	s = fileFolders().ReplaceAllString(s, "$1")
	s = position().ReplaceAllString(s, "$1")
	s = tempName().ReplaceAllString(s, "tmp")
	compares := comparison().MatchString(s)
	s = numeric().ReplaceAllStringFunc(s, func(word string) string {
		// A longer number is a time or an id.
		if compares && len(word) < 7 && strings.Trim(word, "0123456789.") == "" {
			return word
		}
		return normalNumber(word)
	})
	return strings.Join(strings.Fields(s), " ")
}

// normalPath keeps a path's last folder, which tells auth/index.js from billing/index.js.
// That is left out if it is temporary, or if the path only says where the error arose.
func normalPath(match string) string {
	path := strings.TrimLeft(match, " \t'\"([=`")
	lead := match[:len(match)-len(path)]
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
	if len(parts) == 0 {
		return match
	}
	name := parts[len(parts)-1]
	if len(parts) == 1 || lead == "" || strings.ContainsAny(name, ":(") {
		return lead + name
	}
	folder := parts[len(parts)-2]
	isTemporary := func(dir string) bool { return dir == "t" || dir == "temp" || strings.HasPrefix(dir, "tmp") }
	if strings.Trim(folder, ".~") == "" || isTemporary(folder) || len(parts) > 2 && isTemporary(parts[len(parts)-3]) {
		return lead + name
	}
	return lead + folder + "/" + name
}

func normalNumber(word string) string {
	if colon := strings.LastIndexByte(word, ':'); colon >= 0 {
		port, err := strconv.Atoi(word[colon+1:])
		if err != nil || port >= firstEphemeralPort {
			return "#"
		}
		return "#" + word[colon:]
	}
	isHash := len(word) >= 7 && strings.Trim(word, "0123456789abcdef") == ""
	if !isHash && errorCode().MatchString(word) {
		return word
	}
	return "#"
}
