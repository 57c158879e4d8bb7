package claudemem

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

// show gives an observation by its id, with or without the "#" of a crumb.
func show(_ context.Context, s sdk.Scope, key string) (string, error) {
	id, err := strconv.ParseInt(strings.TrimPrefix(key, "#"), 10, 64)
	if err != nil {
		return "", sdk.ErrNoItem
	}
	db, err := open(locate(s))
	if err != nil {
		return "", err
	}
	defer db.Close()
	rows, err := db.observations("id = ?", id)
	if err != nil {
		return "", err
	}
	if len(rows) == 0 || newAudience(s).visibility(rows[0].origin.String()) == index.Excluded {
		return "", sdk.ErrNoItem
	}
	return rows[0].readable(), nil
}

func (o observation) readable() string {
	var b strings.Builder
	title := o.headline()
	fmt.Fprintf(&b, "#%d %s\nProject: %s\n", o.id, title, o.origin.project)
	if o.millis > 0 {
		fmt.Fprintf(&b, "Date: %s\n", time.UnixMilli(o.millis).Format("2006-01-02 15:04 -0700"))
	}
	for _, paragraph := range []string{o.subtitle, o.narrative, o.text} {
		paragraph = strings.TrimSpace(paragraph)
		if paragraph != "" && paragraph != title {
			fmt.Fprintf(&b, "\n%s\n", paragraph)
		}
	}
	for _, part := range []struct{ heading, items string }{{"Facts", o.facts}, {"Concepts", o.concepts}, {"Files changed", o.modified}} {
		if items := list(part.items); len(items) > 0 {
			fmt.Fprintf(&b, "\n%s:\n- %s\n", part.heading, strings.Join(items, "\n- "))
		}
	}
	return b.String()
}
