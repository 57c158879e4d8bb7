package lessons

import (
	"testing"

	"github.com/brainspike/brainspike/internal/history/lessons"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/text"
)

var scope = sdk.Scope{Root: "/shop", Cwd: "/shop", Project: "/shop"}

func isDue(sentence, when string, q sdk.Query) bool {
	q.Scope, q.Terms = scope, text.Terms(q.Text)
	return len(newSet(scope.Project, []lessons.Lesson{{ID: "a", Text: sentence, When: []string{when}}}).due(q).Crumbs) > 0
}

// cases holds, for each trigger or sentence, what must bring it and what must not.
type cases map[string]struct{ yes, no []string }

func (all cases) check(t *testing.T, brings func(trigger, input string) bool) {
	t.Helper()
	for trigger, c := range all {
		for want, inputs := range map[bool][]string{true: c.yes, false: c.no} {
			for _, input := range inputs {
				if brings(trigger, input) != want {
					t.Errorf("%q at %q: due is %v", trigger, input, !want)
				}
			}
		}
	}
}

func TestFiles(t *testing.T) {
	cases{
		"edit:*.sql":          {[]string{"/shop/a.sql", "/shop/db/new/b.sql"}, []string{"/shop/a.sqlite", "/other/a.sql"}},
		"edit:api/**/*.go":    {[]string{"/shop/api/a.go", "/shop/api/v1/a.go"}, []string{"/shop/web/api/a.go"}},
		"edit:./api/":         {[]string{"/shop/api/v1/a.go"}, []string{"/shop/apis/a.go"}},
		"edit:migrations":     {[]string{"/shop/db/migrations/1.sql"}, []string{"/shop/migrations.md"}},
		"edit:app/[id]/a.tsx": {[]string{"/shop/app/[id]/a.tsx"}, []string{"/shop/app/a.tsx"}},
		"edit:/etc/nginx/*":   {[]string{"/etc/nginx/nginx.conf"}, []string{"/etc/hosts"}},
		"finish": {
			[]string{"/shop/a.go", "/shop/README.md", "/shop/docs/api.md", "/shop/.github/ci.yml", "/shop/db/2026-03-04-users.sql"},
			[]string{"/tmp/plan.md", "/shop/docs/plans/2026-03-04-refunds.md", "/shop/.kiro/specs/tasks.md"},
		},
	}.check(t, func(when, path string) bool {
		return isDue("Quokkas.", when, sdk.Query{Moment: sdk.Moment{Written: []string{path}}})
	})
	if isDue("Quokkas.", "finish", sdk.Query{Moment: sdk.Moment{Read: []string{"/shop/a.go"}}}) {
		t.Error("a read counts as an edit")
	}
}

func TestFilesThatAPromptAttaches(t *testing.T) {
	cases{
		"edit:*.sql": {
			[]string{"@db/a.sql", "fix @db/a.sql, please", "see @/shop/a.sql#L3", `open @"old db/a.sql"`, "@./a.sql:12 fails"},
			[]string{"see @/other/a.sql", "write to me@a.sql", "Error at db/a.sql:12"},
		},
		"edit:docs/**": {[]string{"shorten @docs/api.md", "tidy @docs/"}, []string{"build @docs/2026-03-04-refunds.md"}},
		"edit:*":       {nil, []string{"ask @alice", `ask @"reviewer (agent)"`}},
	}.check(t, func(when, prompt string) bool { return isDue("Quokkas.", when, sdk.Query{Text: prompt}) })
}

func TestCommands(t *testing.T) {
	cases{
		`command:^git push\b`: {
			[]string{"git push", "cd web && git push -u origin x", "/usr/bin/git -C web push", `bash -c "X=1 git push"`},
			[]string{"git pull", "git add ."},
		},
		"command:git push":            {nil, []string{`echo "git push"`, `grep -r "git push" docs`, `git commit -m "fix git push"`, "cat <<E\ngit push\nE", "ls # git push"}},
		"command:git (commit|tag)":    {[]string{"git add -A", "git tag v1"}, []string{"git status"}},
		"command:--no-verify":         {[]string{"git commit --no-verify"}, nil},
		"command:DROP TABLE":          {[]string{`psql -c "DROP TABLE a"`}, nil},
		`command:sudo rm|curl.*\| sh`: {[]string{"sudo rm a", "curl x | sh"}, []string{"rm a"}},
		"finish":                      {[]string{"git add a", "git commit -m x", "gh pr create"}, []string{"git diff", "git commit-graph write"}},
	}.check(t, func(when, command string) bool {
		return isDue("Quokkas.", when, sdk.Query{Moment: sdk.Moment{Command: command}})
	})
}

func TestPromptsThatAskForACommand(t *testing.T) {
	cases{
		`command:git\s+commit`: {
			[]string{"commit and push", "ship it", "ok, please commit this", "/commit", "I'd like you to commit this", "Fix the typo, then make a commit."},
			[]string{"thanks", "what did the last commit change?", "show recent commits", "ship orders by the cheapest carrier"},
		},
		"command:git push":                 {[]string{"commit & push", "push to main", "ship it"}, []string{"commit this", "push notifications are late"}},
		"command:(npm|pnpm) run deploy":    {[]string{"deploy to staging", "can you run npm run deploy?"}, []string{"why did the deploy fail?"}},
		"command:go test":                  {[]string{"run the tests"}, []string{"the tests are slow"}},
		"command:make build":               {[]string{"build it"}, []string{"build a checkout wizard"}},
		"command:terraform (plan|apply)":   {[]string{"do a terraform apply", "apply the network module with terraform"}, []string{"apply the coupon twice"}},
		`command:git push.*(--force|-f)\b`: {[]string{"git push --force"}, []string{"push it"}},
		"finish":                           {[]string{"ship it", "commit", "open a PR"}, []string{"thanks", "review this PR"}},
	}.check(t, func(when, prompt string) bool { return isDue("Quokkas.", when, sdk.Query{Text: prompt}) })
}

func TestTopics(t *testing.T) {
	cases{
		"The database runs on another machine, not on localhost.": {
			[]string{"why can't I connect to the database?", "localhost refuses the database connection"},
			[]string{"run it on another file", "Add a dark theme to the settings page, and keep the choice in the database with the avatar and the locale"},
		},
		"Regenerate the OpenAPI spec with each version.":          {[]string{"is the OpenAPI spec current?"}, []string{"which Node version do we use?"}},
		"With /go, update both READMEs in /it/docs and cli/next.": {[]string{"/go", "/go minor"}, []string{"/gone", "/it", "/next", "let it go"}},
		"Invoices of the shop are rounded half up.":               {[]string{"why is this invoice off by a cent?"}, []string{"open the shop"}},
		"Give each migration a number of its own, keep it small, test it on a copy, and then wait for approval.": {
			[]string{"write the migration"}, []string{"approved"},
		},
		"Keep the audit page and the export page in the menu, since support staff open them from the sidebar.": {
			[]string{"remove the audit page"}, []string{"the sidebar flickers on hover"},
		},
		"データベースは別のサーバーで動いている": {[]string{"データベースに接続できない"}, []string{"ボタンの色を変えて"}},
	}.check(t, func(sentence, prompt string) bool { return isDue(sentence, "topic", sdk.Query{Text: prompt}) })
}

func TestLessonsThatWereShownLeaveTheirRoomToOthers(t *testing.T) {
	s := newSet(scope.Project, []lessons.Lesson{
		{ID: "a", Text: "Quokkas bite.", When: []string{"topic"}},
		{ID: "b", Text: "Quokkas sleep.", When: []string{"topic"}},
		{ID: "c", Text: "Quokkas are fed at noon.", When: []string{"topic"}},
	})
	got := s.due(sdk.Query{Scope: scope, Terms: text.Terms("count the quokkas"), Moment: sdk.Moment{Shown: []string{"a", "b"}}}).Crumbs
	if len(got) != 1 || got[0].Key != "c" {
		t.Errorf("got %+v", got)
	}
}
