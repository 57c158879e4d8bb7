package errorline

import (
	"strconv"
	"strings"
)

var (
	timestamp = lazy(`\d{4}[-/]\d\d[-/]\d\d([t ]\d\d:\d\d(:\d\d)?([.,]\d+)?(z|[+-]\d\d:?\d\d)?)?`, `\b\d\d:\d\d:\d\d([.,]\d+)?`)
	// folders matches the folders of a path that starts at the root, the home folder or
	// the current folder. A URL or a package's name keeps its own.
	folders = lazy(`(^|[\s'"(\[=` + "`" + `])(file://|[a-z]:|~|\.{1,2})?([/\\][^\s/\\:'"]+)*[/\\]`)
	// fileFolders matches the folders of a relative path before a position in the file.
	fileFolders = lazy(`^[^\s:]+/([^\s/:]+[:(]\d)`)
	position    = lazy(`(\.[a-z]\w*)(:\d+(:\d+)?|\(\d+,\d+\))`, `^\d+:\d+ `, `\b(line|column|col|position|pid) \d+`)
	tempName    = lazy(`\btmp[._-]?\w{6,}`)
	// numeric matches each word that has a digit, with the host before a port.
	numeric = lazy(`(localhost|\d+\.\d+\.\d+\.\d+|\]|::1?):\d+`, `[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`, `\w*\d\w*(\.\d\w*)*`)
	// errorCode matches names such as "ts2304", "e0382" and "utf8", and versions.
	errorCode = lazy(`^[a-z_]+\d{1,5}[a-z_]*$`, `^v?\d+(\.\d+){2}$`, `^[45]\d\d$`)
)

// firstEphemeralPort is where the ports start that the system hands out at random.
const firstEphemeralPort = 32768

// Normal gives the form that a line from [Find] has each time its error occurs. It leaves
// out what differs between runs: times, folders, positions in a file, counts, addresses
// and ids. Names, error codes, HTTP statuses, versions and well-known ports stay.
func Normal(line string) string {
	s := strings.ToLower(clean(line))
	s = timestamp().ReplaceAllString(s, "")
	s = folders().ReplaceAllString(s, "$1")
	s = fileFolders().ReplaceAllString(s, "$1")
	s = position().ReplaceAllString(s, "$1")
	s = tempName().ReplaceAllString(s, "tmp")
	s = numeric().ReplaceAllStringFunc(s, normalNumber)
	return strings.Join(strings.Fields(s), " ")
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
