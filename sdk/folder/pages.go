package folder

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/sdk"
)

// Pages lists the files below top for the briefing's map, less exported chats and those that
// skip names. briefed are the crumbs that the project's recent work matched.
func (f Folder) Pages(ctx context.Context, top string, briefed []sdk.Crumb, skip func(path string) bool) ([]sdk.Page, error) {
	sizes, err := f.withVaults().layer().Sizes(ctx)
	if err != nil {
		return nil, err
	}
	metas, err := f.withVaults().layer().Metas(ctx)
	maps.DeleteFunc(sizes, func(path string, size int) bool {
		known, _ := cutFacts(metas[path])
		return size == 0 || known.Status.Word == chatStatus || !paths.Within(top, path) || f.rootOf(path) == "" || skip(path)
	})
	matches := map[string]float64{}
	for _, c := range briefed {
		if c.Score != nil {
			matches[c.Location] = *c.Score
		}
	}
	var pages []sdk.Page
	for path, page := range score.DescribePages(top, sizes, matches) {
		pages = append(pages, sdk.Page{Location: path, Chance: score.Fitted.PageChance(page)})
	}
	slices.SortFunc(pages, func(a, b sdk.Page) int { return strings.Compare(a.Location, b.Location) })
	return pages, err
}
