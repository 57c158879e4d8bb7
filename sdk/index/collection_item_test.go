package index_test

import (
	"context"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
	"github.com/brainspike/brainspike/sdk/text"
)

func TestACollectionStoresNoSecret(t *testing.T) {
	const secret = "q8Zr3LmX0pT7vB2nK9wE"
	entries := []index.Entry{
		{Key: "T-1", Title: "Zeppelin mooring", Location: "https://app:" + secret + "@example.com/1", Labels: []string{"token=" + secret}, Author: secret},
		{Key: "T-2", Title: "Zeppelin ballast", Body: "password: " + secret + "\n\nhttps://rpc.example.com/v2/" + secret},
		{Key: "https://app:" + secret + "@example.com/3", Title: "Zeppelin mast"},
		{Key: "https://app:" + secret + "x@example.com/3", Title: "Zeppelin damper"},
		{Title: "Zeppelin login with password " + secret},
	}
	probe := index.Collection{List: func(context.Context, sdk.Scope) ([]index.Entry, error) { return entries, nil }}.Probe("tickets")
	scope := sdk.Scope{Root: t.TempDir(), CacheDir: t.TempDir()}
	res, err := probe.Query(t.Context(), sdk.Query{Scope: scope, Mode: sdk.Literal, Text: "zeppelin", Terms: text.Terms("zeppelin"), Limit: 10})
	if err != nil || len(res.Crumbs) != len(entries) {
		t.Fatalf("got %+v, %v; want every entry", res.Crumbs, err)
	}
	for _, crumb := range res.Crumbs {
		if shown, err := probe.Show(t.Context(), scope, crumb.Key); err != nil || !strings.HasPrefix(shown, crumb.Title) {
			t.Errorf("the key %q of %q shows %q, %v", crumb.Key, crumb.Title, shown, err)
		}
	}
	var stored string
	cache := os.DirFS(scope.CacheDir)
	err = fs.WalkDir(cache, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(cache, path)
		stored += strings.ToLower(string(data))
		return err
	})
	if err != nil || !strings.Contains(stored, "zeppelin mooring") || strings.Contains(stored, strings.ToLower(secret)) {
		t.Errorf("the index must hold the titles and not the secret: %v", err)
	}
}
