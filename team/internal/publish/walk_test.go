package publish

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/teamdb/folders"
	"github.com/brainspike/brainspike/internal/testkit"
)

type files = map[string]string

// newHome makes a home folder with these files.
func newHome(t *testing.T, contents files) string {
	home := project.Resolve(t.TempDir())
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	for name, content := range contents {
		write(t, filepath.Join(home, name), content)
	}
	return home
}

func write(t *testing.T, path, content string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func git(t *testing.T, dir string, args ...string) string {
	out, err := exec.Command(testkit.Need(t, "git"), append([]string{"-C", dir}, args...)...).Output()
	if err != nil {
		t.Fatalf("git %q: %v", args, err)
	}
	return string(out)
}

func wantNotes(t *testing.T, folder folders.Folder, want ...string) {
	t.Helper()
	found, err := walk(folder)
	if err != nil || !slices.Equal(found.notes, want) {
		t.Errorf("got %+v, %v; want the notes %q", found, err, want)
	}
}

func TestFiltersExclude(t *testing.T) {
	const decomposed = "Tagebu\u0308cher"
	for name, c := range map[string]struct {
		filters files
		exclude string
		note    string
	}{
		"gitignore outside git":  {filters: files{"n/v/.gitignore": "hr/"}, note: "a/hr/x.md"},
		"gitignore above":        {filters: files{"n/.gitignore": "/v/hr"}, note: "hr/x.md"},
		"gitignore below":        {filters: files{"n/v/a/.gitignore": "*.md"}, note: "a/b/x.md"},
		"gitignore from Windows": {filters: files{"n/v/.gitignore": "\ufeffHR/ \r\n"}, note: "hr/x.md"},
		"gitignore in UTF-16":    {filters: files{"n/v/.gitignore": "\xff\xfeh\x00r\x00\r\x00\n\x00"}, note: "hr/x.md"},
		"gitignore indented":     {filters: files{"n/v/.gitignore": "# caf\xe9\n  hr\t\n"}, note: "hr/x.md"},
		"gitignore composed":     {filters: files{"n/v/.gitignore": "Tagebücher"}, note: decomposed + "/x.md"},
		"gitignore decomposed":   {filters: files{"n/v/.gitignore": decomposed}, note: "Tagebücher/x.md"},
		"gitignore with a class": {filters: files{"n/v/.gitignore": "Tageb[üu]ch?r\nx?"}, note: "Tagebücher/x.md"},
		"gitignore with a ?":     {filters: files{"n/v/.gitignore": "/\nTageb?cher"}, note: "Tagebücher/x.md"},
		"home's gitignore":       {filters: files{".gitignore": "*", "n/v/.gitignore": "hr"}, note: "hr/x.md"},
		"vault":                  {filters: files{"n/v/.obsidian/app.json": `{"userIgnoreFilters": ["/^Work\\/(?!Shared\\/)/"]}`}, note: "Work/x.md"},
		"vault above":            {filters: files{"n/.obsidian/app.json": `{"userIgnoreFilters": [" v/Tagebücher/ "]}`}, note: decomposed + "/x.md"},
		"vault below":            {filters: files{"n/v/a/.obsidian/app.json": `{"userIgnoreFilters": ["hr/"]}`}, note: "a/hr/x.md"},
		"a name":                 {exclude: "HR", note: "a/hr/x.md"},
		"a path":                 {exclude: "/a/*", note: "a/hr/x.md"},
		"any depth":              {exclude: "/**/hr/**", note: "hr/a/x.md"},
		"alternatives":           {exclude: "*.{txt,rst}", note: "a/x.txt"},
		"brackets in a name":     {exclude: "[Old] plans", note: "[Old] plans/x.md"},
		"a negation":             {filters: files{"n/v/.gitignore": "!x.md"}, exclude: "x.md", note: "x.md"},
		"a secret in a name":     {note: "password=Zebrahorse42.md"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := folders.Folder{Path: filepath.Join(newHome(t, c.filters), "n/v")}
			if c.exclude != "" {
				folder.Exclude = []string{c.exclude}
			}
			write(t, filepath.Join(folder.Path, c.note), "")
			write(t, filepath.Join(folder.Path, "kept.md"), "")
			wantNotes(t, folder, "kept.md")
		})
	}
}

func TestARepositorysIgnoreFilesApply(t *testing.T) {
	home := newHome(t, files{
		".gitconfig": "[core]\nexcludesFile = ~/ignore\n", "ignore": "global.md", "work/.gitignore": "kept.md",
		"work/shop/.gitignore": "/docs/top.md\n/scratch", "work/shop/scratch/a.md": "",
		"work/shop/docs/global.md": "", "work/shop/docs/local.md": "", "work/shop/docs/top.md": "", "work/shop/docs/kept.md": "",
	})
	repo := filepath.Join(home, "work/shop")
	git(t, repo, "init")
	write(t, filepath.Join(repo, ".git/info/exclude"), "local.md")
	wantNotes(t, folders.Folder{Path: repo + "/docs"}, "kept.md")
	wantNotes(t, folders.Folder{Path: repo + "/scratch"})
}

func TestAFilterThatCannotBeReadIsAnError(t *testing.T) {
	holding := func(content string) func(string) error {
		return func(path string) error { return os.WriteFile(path, []byte(content), 0o644) }
	}
	for _, c := range []struct {
		file   string
		create func(path string) error
		want   string
	}{
		{".gitignore", holding("ok\nhr[\n"), ".gitignore:2"},
		{".gitignore", holding(`hr\`), ".gitignore:1"},
		{".gitignore", holding("Tageb\xfccher"), "UTF-8"},
		{".gitignore", holding("h\x00r\x00"), "UTF-8"},
		{".gitignore", holding(strings.Repeat("a\n", 600_000)), "over 1 MiB"},
		{".gitignore", func(path string) error { return os.Symlink("gone", path) }, "cannot be read"},
		{".gitignore", func(path string) error { return syscall.Mkfifo(path, 0o644) }, "not a regular file"},
		{".obsidian/app.json", holding(`{"userIgnoreFilters": ["hr`), "app.json"},
		{".obsidian/app.json", holding(`{"userIgnoreFilters": ["/(hr/"]}`), "/(hr/"},
	} {
		for _, dir := range []string{"n", "n/v", "n/v/a"} {
			home := newHome(t, files{"n/v/a/x.md": ""})
			path := filepath.Join(home, dir, c.file)
			_ = os.MkdirAll(filepath.Dir(path), 0o755) // create fails without it
			if err := c.create(path); err != nil {
				t.Fatal(err)
			}
			if _, err := walk(folders.Folder{Path: filepath.Join(home, "n/v")}); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s/%s: got %v, want an error with %q", dir, c.file, err, c.want)
			}
		}
	}
}

func TestIgnoreFilesMeanWhatTheyDoToGit(t *testing.T) {
	notes := files{}
	for _, dir := range []string{"", "a/", "b/", "a/a/", "a/b/", "a/b/a/", "{a}/"} {
		for _, name := range []string{"a.md", "ab.md", "1.txt", "a b.md", "#a.md", "!a.md"} {
			notes["r/"+dir+name] = ""
		}
	}
	repo := filepath.Join(newHome(t, notes), "r")
	git(t, repo, "init")
	element := rapid.SampledFrom([]string{
		"a", "b", "*", "**", "***", "a*", "*.md", "a.md", "?.*", "[ab]", "[!a]*", "[[:digit:]].txt", "{a}", "{a,b}", `a\ b.md`, `\#a.md`, `\!a.md`, "*b*",
	})
	line := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"", "", "/", "!", "!/", "#"}).Draw(t, "start") +
			strings.Join(rapid.SliceOfN(element, 1, 3).Draw(t, "elements"), "/") + rapid.SampledFrom([]string{"", "", "/", " "}).Draw(t, "end")
	})
	testkit.Property(t, func(r *rapid.T) {
		for _, file := range []string{".gitignore", "a/.gitignore"} {
			write(t, filepath.Join(repo, file), strings.Join(rapid.SliceOfN(line, 0, 4).Draw(r, file), "\n"))
		}
		want := strings.Split(git(t, repo, "ls-files", "-z", "--others", "--exclude-standard"), "\x00")
		want = slices.DeleteFunc(want, func(file string) bool { return file == "" || strings.HasSuffix(file, ".gitignore") })
		found, err := walk(folders.Folder{Path: repo})
		if err != nil || !slices.Equal(slices.Sorted(slices.Values(found.notes)), want) {
			r.Fatalf("got %+v, %v; git keeps %q", found, err, want)
		}
	})
}
