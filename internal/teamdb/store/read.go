package store

import (
	"context"
	"path"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

// Querier is a connection, a pool or a transaction.
type Querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
}

// Hit is a pointer as a reader gets it. Its text is a teammate's: untrusted.
type Hit struct {
	Owner, Source, Folder, Path, Title string
	Date                               time.Time
	// Words are the top terms, with spaces between.
	Words string
	// Line is where the link that was asked for stands.
	Line int
	// Among is how many pointers this one was ranked with.
	Among int
	// BaseURL is that of the folder, if it has one.
	BaseURL string
}

// hitColumns fill a Hit from a row of the look-up functions that is called hit.
const hitColumns = `hit.*, coalesce((select f.base_url from brainspike.folders f where f.owner = hit.owner and f.source = hit.source), '')`

// Place is the folder's name and the path below it.
func (h Hit) Place() string { return strings.TrimPrefix(path.Clean("/"+h.Folder+"/"+h.Path), "/") }

// Name is the file's name without its extension.
func (h Hit) Name() string { return strings.TrimSuffix(path.Base(h.Path), path.Ext(h.Path)) }

// WithLinks returns, for each link, at most limit of the pointers that hold it.
func WithLinks(ctx context.Context, db Querier, links []string, limit int) ([][]Hit, error) {
	type row struct {
		N int
		Hit
	}
	// The outer limit cuts nothing. Without it the planner expects a thousand rows for each
	// link, and from about a dozen links on spends time on compiling the query.
	rows, err := collect[row](ctx, db, `
		select l.n, `+hitColumns+`
		from unnest($1::text[]) with ordinality l (link, n), brainspike.with_link(l.link, $2) hit
		limit $3`, links, limit, len(links)*limit)
	hits := make([][]Hit, len(links))
	for _, r := range rows {
		if 1 <= r.N && r.N <= len(links) {
			hits[r.N-1] = append(hits[r.N-1], r.Hit)
		}
	}
	return hits, err
}

// Detail is all that the index has of one note.
type Detail struct {
	Hit
	Links []string
}

// At returns a member's pointers at a Place. There are two if two machines pushed it.
func At(ctx context.Context, db Querier, owner, place string) ([]Detail, error) {
	return collect[Detail](ctx, db, `
		select f.owner, f.source, f.name, p.path, p.title, p.noted, p.words, 0, 0, f.base_url, p.links
		from brainspike.folders f join brainspike.pointers p on p.folder = f.id and p.path = substr($2::text, length(f.name) + 2)
		where f.owner = $1::text and starts_with($2::text, f.name || '/')
		order by f.pushed desc`, owner, place)
}

// Member is one person's share of the index.
type Member struct {
	Name     string
	Pointers int
	// Pushed is nil before the first push.
	Pushed *time.Time
}

// Members lists the team by name.
func Members(ctx context.Context, db Querier) ([]Member, error) {
	return collect[Member](ctx, db, `
		select m.name, coalesce(sum((select count(*) from brainspike.pointers p where p.folder = f.id)), 0)::bigint, max(f.pushed)
		from brainspike.members m left join brainspike.folders f on f.owner = m.name
		group by m.name order by m.name`)
}

// Folder is a folder as the server knows it.
type Folder struct {
	Source, Name, BaseURL string
	Pointers              int
}

// Folders lists what this member has published, from any machine.
func Folders(ctx context.Context, db Querier) ([]Folder, error) {
	return collect[Folder](ctx, db, `
		select f.source, f.name, f.base_url, (select count(*) from brainspike.pointers p where p.folder = f.id)
		from brainspike.folders f where f.owner = current_user order by f.name, f.source`)
}

// Size counts the pointers, or for a large index takes the server's estimate.
func Size(ctx context.Context, db Querier) (int, error) {
	rows, _ := db.Query(ctx, `
		select case when reltuples > 50000 then reltuples::bigint
			else (select count(*) from (select from brainspike.pointers limit 100000) counted) end
		from pg_class where oid = 'brainspike.pointers'::regclass`)
	return pgx.CollectOneRow(rows, pgx.RowTo[int])
}

func collect[T any](ctx context.Context, db Querier, sql string, args ...any) ([]T, error) {
	rows, err := db.Query(ctx, sql, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowToStructByPos[T])
}
