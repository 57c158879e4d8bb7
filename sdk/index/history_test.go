package index

import (
	"fmt"
	"testing"
	"time"

	"github.com/brainspike/brainspike/sdk"
)

func TestAFileGetsThePostmortemThatNamesIt(t *testing.T) {
	l := fixed(t, note("/p/docs/postmortems/escape.md", "The fault lay in `src/routes/search.ts`, line 4."),
		note("/p/docs/routes.md", "See src/routes/search.ts."), note("/p/docs/postmortems/other.md", "The search routes in src were fine."))
	at := func(path string) []sdk.Crumb {
		return ask(t, l, sdk.Query{Mode: sdk.File, Scope: sdk.Scope{Root: "/p"}, Path: path}, View{})
	}
	if got := at("/p/src/routes/search.ts"); len(got) != 1 || got[0].Key != "/p/docs/postmortems/escape.md" {
		t.Errorf("got %+v", got)
	}
	if got := append(at("/p/lib/search.ts"), at("/p/search")...); len(got) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAPeriodAppliesBeforeTheLimit(t *testing.T) {
	items := []Item{{Key: "old", Group: "old", Time: time.Unix(100, 0), Sections: []Section{{Text: "a quokka among wombats, numbats and bilbies"}}}}
	for i := range 2500 {
		items = append(items, Item{Key: fmt.Sprint(i), Group: fmt.Sprint(i % 50), Title: "quokka", Time: time.Unix(900, 0)})
	}
	l := fixed(t, items...)
	q := search("quokka")
	q.Within.Until = time.Unix(200, 0)
	if got := ask(t, l, q, View{}); len(got) != 1 || got[0].Key != "old" {
		t.Errorf("got %d crumbs", len(got))
	}
	if got, err := l.RankGroups(t.Context(), q, View{}, sdk.Period{}.Favour); err != nil || len(got.Matches) != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
}
