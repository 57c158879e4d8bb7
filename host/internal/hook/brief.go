package hook

import (
	"context"
	"os/exec"
	"slices"
	"time"

	"github.com/brainspike/brainspike/host/internal/conversation"
	"github.com/brainspike/brainspike/host/internal/event"
	"github.com/brainspike/brainspike/host/internal/pick"
	"github.com/brainspike/brainspike/host/internal/query"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/launch"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

const briefed = 5

// brief answers the start of a conversation, and warms the probes for its prompts.
func (t turn) brief(ctx context.Context) event.Reply {
	pool := t.pool()
	var req *pb.QueryRequest
	if pool.Config.Briefing && !t.Resumes() {
		q := query.New(t.recentWork(ctx))
		q.Links = nil
		req = pool.Request(pb.Mode_MODE_BRIEF, q, asked)
		req.Event = "start"
	}
	f := findings{block: render.Block{Project: t.project, Briefing: true}}
	// Nobody asked, so each crumb has to be strong by itself.
	f.gather(pool, req, pool.Start(ctx, req), pick.Strong)
	reply, shown := t.tell(func(s *conversation.State, _ bool) (event.Reply, pick.List) {
		if t.Forgets() {
			s.Forget()
		}
		return f.fit(f.block, s, briefed)
	})
	t.record(f.block.Answers, shown, reply.Context)
	launch.Sweep()
	return reply
}

// recentWork is the branch's name and the subjects of the last commits.
func (t turn) recentWork(ctx context.Context) string {
	if t.project.GitDir == "" {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	// Checking signatures would run a program that the repo's config can name.
	git := exec.CommandContext(ctx, "git", "log", "--no-show-signature", "--no-merges", "--max-count=5", "--format=%s")
	git.Dir, git.Env, git.WaitDelay = t.project.Root, append(launch.Environ(), "GIT_NO_LAZY_FETCH=1"), 100*time.Millisecond
	subjects, _ := git.Output() // no git, or no commit yet
	branch := t.project.Branch()
	if slices.Contains([]string{"main", "master", "trunk", "develop", "dev"}, branch) {
		branch = ""
	}
	return branch + " " + string(subjects)
}
