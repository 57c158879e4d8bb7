package place

import "testing"

func TestARemoteHasOneSpelling(t *testing.T) {
	for _, url := range []string{"git@example.com:Acme/shop.git", "https://me:token@example.com/acme/shop/", "ssh://git@example.com/acme/shop.git"} {
		if got := Repository(url); got != "example.com/acme/shop" {
			t.Errorf("%s gives %s", url, got)
		}
	}
}

func TestAnEditIsNamedFromTheTopOfItsWorktree(t *testing.T) {
	p := Place{Roots: []string{"/src/shop", "/src/shop/trees/fix", "/src/shop-old"}}
	for path, want := range map[string]string{
		"/src/shop/a/b.go": "a/b.go", "/src/shop/trees/fix/b.go": "b.go", "/src/shop-old/b.go": "b.go",
		"/src/shop/.claude/worktrees/x/a/b.go": "a/b.go", "/src/shopping/b.go": "",
	} {
		if got := p.FromTop(path); got != want {
			t.Errorf("%s gives %q", path, got)
		}
	}
}
