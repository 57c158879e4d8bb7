package conversations

import (
	"context"

	"github.com/brainspike/brainspike/plugins/internal/history"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

// sameError points to the latest exchange that met the query's error. Of several, that is
// the likeliest to have ended it.
func sameError(ctx context.Context, layer history.Layer, q sdk.Query) (sdk.Result, error) {
	const sameErrorScore = 0.9
	hits, partial, err := layer.Select(ctx, q, index.Selection{Links: []string{errorLink(q.Text)}})
	res := sdk.Result{Partial: partial}
	if len(hits) > 0 {
		c := sdk.Crumb{Explanation: "it met the same error"}
		layer.View.Crumb(hits[0], &c)
		res.Add(c, sameErrorScore)
	}
	return res, err
}
