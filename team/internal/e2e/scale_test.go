package e2e

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/testkit/pgtest"
	"github.com/brainspike/brainspike/internal/testkit/prose"
	probe "github.com/brainspike/brainspike/plugins/team"
	"github.com/brainspike/brainspike/sdk"
)

var (
	pointers = flag.Int("pointers", 1_000_000, "the size of the index in BenchmarkScale")
	period   = flag.Duration("period", 8*time.Second, "how long BenchmarkScale's clients ask")
)

// BenchmarkScale fills an index, pushes into it with the real command, and has
// clients ask without a pause. Each client is the probe's own Query, logged in as
// a member, so row-level security and scoring count. Run it with -benchtime 1x.
func BenchmarkScale(b *testing.B) {
	tm := newTeam(b, "shared_buffers=1GB", "maintenance_work_mem=512MB", "max_wal_size=4GB")
	start := time.Now()
	fill(b, pgtest.Connect(b, tm.owner.url))
	load, _ := os.ReadFile("/proc/loadavg")
	fmt.Printf("PostgreSQL %s: %d pointers, %s, filled in %.0f s; load average %.5s\n", tm.column(`show server_version`)[0], *pointers,
		tm.column(`select pg_size_pretty(pg_total_relation_size('brainspike.pointers'))`)[0], time.Since(start).Seconds(), load)

	const notes = 10_000
	for i := range notes {
		source := prose.New(uint64(*pointers + i))
		tm.alice.Write(fmt.Sprintf("vault/%d/%d.md", i/100, i), source.Markdown(source.Topic(), 600)+link(*pointers+i)+"\n")
	}
	for _, push := range []struct{ name, want string }{{"first push", "10000 new"}, {"push with no change", "10000 unchanged"}} {
		b.Run(push.name, func(b *testing.B) { has(b, tm.alice.Run("team", "push", "vault"), push.want) })
	}

	b.Setenv("BRAINSPIKE_TEAM_URL", tm.bob.url)
	b.Setenv("HOME", tm.bob.Home)
	for _, clients := range []int{1, 20} {
		b.Run(fmt.Sprintf("link/clients=%d", clients), func(b *testing.B) {
			ask(b, clients, func(n int) sdk.Query { return sdk.Query{Links: text.Links(link(n))} })
		})
		b.Run(fmt.Sprintf("query/clients=%d", clients), func(b *testing.B) {
			ask(b, clients, func(n int) sdk.Query {
				if n%8 == 0 {
					n += 2 * *pointers // about no pointer, which costs a second, looser search
				}
				source := prose.New(uint64(n))
				prompt := source.Prompt(source.Topic())
				return sdk.Query{Text: prompt, Terms: text.Terms(prompt)}
			})
		})
	}
}

func link(n int) string { return fmt.Sprintf("https://site%d.example.com/articles/%d", n%1000, n) }

// fill writes pointers as a push would: four words in the title and twelve top
// terms, by Zipf's law, and two links, of which one is shared with four others.
func fill(b *testing.B, conn *pgx.Conn) {
	rows, _ := conn.Query(b.Context(), `select indexdef from pg_indexes where schemaname = 'brainspike' and indexdef like '%gin%'`)
	indexes, err := pgx.CollectRows(rows, pgx.RowTo[string])
	must(b, err)
	execute(b, conn, `
		drop index brainspike.pointers_links, brainspike.pointers_stems;
		insert into brainspike.members select 'm' || n from generate_series(1, 100) n;
		insert into brainspike.folders (owner, source, name) select 'm' || n, 's', 'vault' from generate_series(1, 100) n order by n`)

	stems := map[string]string{}
	vector := func(words []string, weight string) (lexemes string) {
		for _, word := range words {
			if stems[word] == "" {
				stems[word] = word
				if terms := text.Terms(word); len(terms) > 0 {
					stems[word] = terms[0].Stem
				}
			}
			lexemes += stems[word] + ":1" + weight + " "
		}
		return lexemes
	}
	const chunk = 20_000
	for from := 0; from < *pointers; from += chunk {
		var csv strings.Builder
		for n := from; n < min(from+chunk, *pointers); n++ {
			source := prose.New(uint64(n))
			title, words := source.Topic(), slices.Concat(source.Topic(), source.Topic(), source.Topic())
			fmt.Fprintf(&csv, "%d\tm%[1]d\t%07d.md\t%s\t2026-01-%02d\t%s\t%s\t{%s,%s}\t{3,9}\t0123456789abcdef\n", 1 + n*100 / *pointers, n,
				strings.Join(title, " "), 1+n%28, strings.Join(words, " "), vector(title, "A")+vector(words, "B"), link(n), link(n%(*pointers/5+1)*5))
		}
		_, err := conn.PgConn().CopyFrom(b.Context(), strings.NewReader(csv.String()), `copy brainspike.pointers from stdin`)
		must(b, err)
	}
	for _, sql := range append(indexes, `vacuum analyze`) {
		execute(b, conn, sql)
	}
}

// ask has each client send queries about pointers chosen at random.
func ask(b *testing.B, clients int, about func(pointer int) sdk.Query) {
	var (
		mu       sync.Mutex
		times    []time.Duration
		answered int
		all      sync.WaitGroup
	)
	end := time.Now().Add(*period)
	for client := range clients {
		all.Go(func() {
			p, random := probe.New(), prose.New(uint64(1000*clients+client))
			for connected := false; time.Now().Before(end); connected = true {
				q := about(random.IntN(*pointers))
				q.Mode, q.Limit, q.Settings = sdk.Search, 20, []byte(`{"wait":"30s"}`)
				start := time.Now()
				res, err := p.Query(b.Context(), q)
				took := time.Since(start)
				if err != nil {
					b.Error(err)
					return
				}
				mu.Lock()
				if connected {
					times = append(times, took)
					if slices.ContainsFunc(res.Crumbs, func(c sdk.Crumb) bool { return c.Link != "" || *c.Score >= 0.5 }) {
						answered++
					}
				}
				mu.Unlock()
			}
		})
	}
	all.Wait()
	if answered*2 <= len(times) {
		b.Fatalf("only %d of %d were answered", answered, len(times))
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
	b.ReportMetric(float64(len(times))/period.Seconds(), "asked/s")
	b.ReportMetric(100*float64(answered)/float64(len(times)), "%-answered")
}
