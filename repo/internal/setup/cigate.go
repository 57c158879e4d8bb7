package setup

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// ciGate is what decides whether our CI jobs run and what they check. Runners, versions,
// comments, layout and added steps are no part of it, so a change to them is not drift.
type ciGate struct {
	script string
	facts  map[string]string
}

func (g ciGate) equals(want ciGate) bool {
	return g.script == want.script && maps.Equal(g.facts, want.facts)
}

// readCIGate gives an empty gate for a file that it cannot read, which is then drift.
func readCIGate(file, text string) ciGate {
	if file == GitLabFile {
		return readGitLabGate(text)
	}
	return readGitHubGate(text)
}

// pick notes the values that a YAML mapping has for keys.
func (g ciGate) pick(place string, mapping any, keys ...string) {
	values, _ := mapping.(map[string]any)
	for _, key := range keys {
		if value, set := values[key]; set {
			g.facts[place+"."+key] = strings.Join(strings.Fields(fmt.Sprint(value)), " ")
		}
	}
}

var imageVersion = regexp.MustCompile(`trufflehog[:@]\S+`)

func readGitHubGate(text string) ciGate {
	g := ciGate{facts: map[string]string{}}
	var workflow struct {
		On       map[string]any
		Defaults map[string]any
		Jobs     map[string]struct {
			Steps []map[string]any
			Other map[string]any `yaml:",inline"`
		}
	}
	if yaml.Unmarshal([]byte(text), &workflow) != nil {
		return g
	}
	g.pick("on", workflow.On, "push", "pull_request", "merge_group")
	g.facts["scheduled"] = fmt.Sprint(workflow.On["schedule"] != nil)
	g.pick("defaults", workflow.Defaults, "run")
	for _, name := range []string{"brainspike-floor", "brainspike-sweep"} {
		job := workflow.Jobs[name]
		g.pick(name, job.Other, "if", "needs", "continue-on-error", "defaults")
		for _, step := range job.Steps {
			run, _ := step["run"].(string)
			uses, _ := step["uses"].(string)
			with, _ := step["with"].(map[string]any)
			switch {
			case strings.Contains(run, "brainspike repo scan"):
				g.script = strings.TrimSpace(run)
				g.pick(name+".env", step["env"], "TARGET", "BRANCH", "DEFAULT_BRANCH", "BEFORE")
			case strings.Contains(run, "trufflehog"):
				g.facts[name+".run"] = imageVersion.ReplaceAllString(strings.Join(strings.Fields(run), " "), "")
			case strings.HasPrefix(uses, "actions/checkout@") && with["path"] == nil:
				g.pick(name+".checkout", with, "fetch-depth", "ref", "repository")
			default:
				continue
			}
			g.pick(name+".step", step, "if", "continue-on-error", "shell", "working-directory")
		}
	}
	return g
}

func readGitLabGate(text string) ciGate {
	g := ciGate{facts: map[string]string{}}
	top, err := topLevel(text)
	if err != nil {
		return g
	}
	stages := []string{"build", "test", "deploy"}
	if node, set := top["stages"]; set && node.Decode(&stages) != nil {
		stages = nil
	}
	_, includes := top["include"] // another file may add stages
	for _, name := range []string{"brainspike-floor", "brainspike-sweep"} {
		var job struct {
			Stage  string
			Script []string
			Other  map[string]any `yaml:",inline"`
		}
		if node, set := top[name]; !set || node.Decode(&job) != nil {
			return ciGate{}
		}
		g.pick(name, job.Other, "rules", "only", "except", "when", "allow_failure", "extends")
		g.pick(name, job.Other["variables"], "GIT_DEPTH")
		g.facts[name+".stage exists"] = fmt.Sprint(includes || job.Stage == ".pre" || job.Stage == ".post" || slices.Contains(stages, job.Stage))
		script := strings.TrimSpace(strings.Join(job.Script, "\n"))
		if name == "brainspike-floor" {
			g.script = script
		} else {
			g.facts[name+".script"] = script
		}
	}
	return g
}
