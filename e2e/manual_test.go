package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
)

func pages(t *testing.T) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/README.md"} {
		files, _ := filepath.Glob(testkit.Root(pattern))
		for _, file := range files {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			texts[file] = string(data)
		}
	}
	return texts
}

func fenced(page, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// newcomer has every binary, and stands in the example project.
func newcomer(t *testing.T) *testkit.User {
	t.Helper()
	u := testkit.NewUser(t, testkit.Programs(t)...)
	u.Dir = strings.TrimSpace(u.Must("sh", testkit.Root("examples/demo/setup.sh")))
	return u
}

// mustFindSomething wraps brainspike in a shell function that fails a search or a
// hook event which names no page of the example project.
const mustFindSomething = `brainspike() {
	case $1 in
	search | hook) command brainspike "$@" | tee /dev/stderr | grep -E '\.(md|sh)|#[0-9]|[0-9a-f]{7}' >/dev/null ;;
	*) command brainspike "$@" ;;
	esac
}
`

func TestEveryCommandInTheManualWorks(t *testing.T) {
	for file, page := range pages(t) {
		if blocks := fenced(page, "sh"); blocks != nil {
			t.Run(filepath.Base(file), func(t *testing.T) {
				t.Parallel()
				// `hook` always exits 0, and so does `search` with no match.
				newcomer(t).Must("bash", "-euxo", "pipefail", "-c", mustFindSomething+strings.Join(blocks, ""))
			})
		}
	}
}

func TestEveryConfigInTheManualIsValid(t *testing.T) {
	t.Parallel()
	u := newcomer(t)
	for file, page := range pages(t) {
		for _, block := range fenced(page, "toml") {
			if strings.Contains(block, "[probes.") || strings.Contains(block, "[projects]") {
				u.Write("~/.config/brainspike/config.toml", block)
				if r := u.Exec("", "brainspike", "plugins", "list"); r.Code != 0 || r.Stderr != "" {
					t.Errorf("%s:\n%s%s", file, block, r.Stderr)
				}
			}
		}
	}
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	texts := pages(t)
	for file, page := range texts {
		prose := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`").ReplaceAllString(page, "")
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(prose, -1) {
			target := file
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(file), link[1])
			}
			heading := regexp.MustCompile("(?mi)^#+ \\W*" + strings.ReplaceAll(regexp.QuoteMeta(link[2]), "-", `\W+`) + `\W*$`)
			if _, err := os.Stat(target); err != nil || link[2] != "" && !heading.MatchString(texts[target]) {
				t.Errorf("%s: %s leads nowhere", file, link[0])
			}
		}
	}
}

func TestReadmeShowsWhatTheDemoPrints(t *testing.T) {
	t.Parallel()
	u := newcomer(t)
	demo := u.Must("sh", testkit.Root("examples/demo/run.sh"), u.Bin)
	shown := fenced(pages(t)[testkit.Root("README.md")], "text")[0]
	// The README shortens the throwaway HOME's paths.
	for line := range strings.Lines(shown) {
		for part := range strings.SplitSeq(line, "…") {
			if !strings.Contains(demo, part) {
				t.Errorf("the demo does not print %q:\n%s", part, demo)
			}
		}
	}
}
