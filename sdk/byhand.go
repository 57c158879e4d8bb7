package sdk

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/status"

	"github.com/brainspike/brainspike/internal/clock"
	"github.com/brainspike/brainspike/internal/history/past"
	"github.com/brainspike/brainspike/internal/plugin/wire"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/query"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

const byHandUsage = `%[1]s is a brainspike probe: %[2]s

brainspike starts it when needed. To see what it finds in this folder:

  %[3]s [flags] WORDS...

If it did not come with brainspike, check and install it:

  brainspike plugins test PATH
  brainspike plugins install PATH

Flags:
`

// byHand runs a probe that a person started, and returns the exit status.
func byHand(p Probe, args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet(p.Name, flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() {}
	mode := flags.String("mode", "search", "the kind of query: search, literal or brief")
	limit := flags.Uint("limit", 20, "the most crumbs to print")
	settings := flags.String("settings", "{}", "the probe's settings as a JSON object; config.toml is not read")
	err := flags.Parse(args)
	if errors.Is(err, flag.ErrHelp) || len(args) == 0 {
		fmt.Fprintf(stdout, byHandUsage, p.Name, cmp.Or(p.Description, "it searches one memory layer"), os.Args[0])
		flags.SetOutput(stdout)
		flags.PrintDefaults()
		return 0
	}
	if err != nil {
		fmt.Fprintln(stderr, "see --help")
		return 2
	}
	q := query.Outright(strings.Join(flags.Args(), " "))
	here := project.Find("")
	err = answerOnce(newService(p), stdout, &pb.QueryRequest{
		Scope: &pb.Scope{Cwd: here.Cwd, Root: here.Root, MainRoot: here.Main, SettingsJson: *settings, HostCommand: "brainspike"},
		Mode:  pb.Mode(pb.Mode_value["MODE_"+strings.ToUpper(*mode)]),
		Text:  q.Text, Terms: wire.Terms(q.Terms), Links: wire.Links(q.Links),
		Branch: here.Branch(), Limit: uint32(*limit), Explain: true, Intent: wire.Intent(past.Read(q, clock.Now(), true)),
	})
	if err != nil {
		fmt.Fprintf(stderr, "%s: %s\n", p.Name, status.Convert(err).Message())
		return 1
	}
	return 0
}

// answerOnce makes the calls that the host would, and prints what they return.
func answerOnce(s *service, w io.Writer, q *pb.QueryRequest) error {
	if !slices.Contains(s.probe.Modes, Mode(q.Mode)) {
		return errors.New("this probe does not answer that --mode")
	}
	if err := json.Unmarshal([]byte(q.Scope.SettingsJson), new(map[string]any)); err != nil {
		return fmt.Errorf("--settings must be a JSON object: %w", err)
	}
	// A cache of its own keeps a probe under development away from the real one.
	cache, err := os.MkdirTemp("", "brainspike-by-hand-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(cache)
	q.Scope.CacheDir = cache
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	found, err := s.Detect(ctx, &pb.DetectRequest{Scope: q.Scope})
	switch {
	case err != nil:
		return err
	case found.Error != "":
		return errors.New(found.Error)
	case !found.Layer.Present:
		return errors.New("the layer is absent here: " + found.Layer.Reason)
	}
	check := &pb.TestQueryRequest{Scope: q.Scope, Warm: true}
	health, err := s.TestQuery(ctx, check)
	for health.GetPending() > 0 && ctx.Err() == nil {
		time.Sleep(20 * time.Millisecond)
		health, err = s.TestQuery(ctx, check)
	}
	if err != nil {
		return err
	}
	for _, d := range health.Diagnostics {
		fmt.Fprintf(w, "problem: %s; %s\n", d.Summary, d.Fix)
	}
	res, err := s.Query(ctx, q)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%d found\n", res.Total)
	for _, c := range res.Crumbs {
		printCrumb(w, c)
	}
	return nil
}

func printCrumb(w io.Writer, c *pb.Crumb) {
	score := "   -"
	place := c.Location
	if c.Score != nil {
		score = fmt.Sprintf("%.2f", *c.Score)
	}
	if c.Line > 0 {
		place += fmt.Sprintf(":%d", c.Line)
	}
	fmt.Fprintf(w, "%s %q\n", score, c.Title)
	for _, field := range [][2]string{
		{"key", c.Key}, {"at", place}, {"section", c.Section}, {"labels", strings.Join(c.Labels, ", ")},
		{"link", c.Link}, {"summary", c.Summary}, {"excerpt", c.Excerpt}, {"why", c.Explanation},
	} {
		if field[1] != "" {
			fmt.Fprintf(w, "     %s: %q\n", field[0], field[1])
		}
	}
}
