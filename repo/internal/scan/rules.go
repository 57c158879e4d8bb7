package scan

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	rules "github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/detect"
	"github.com/zricethezav/gitleaks/v8/report"

	"github.com/brainspike/brainspike/internal/credential"
	"github.com/brainspike/brainspike/repo/internal/config"
)

// detectors hold gitleaks' rules. By itself gitleaks skips lock files, vendored
// code, images and its own config, where a real token is as harmful as anywhere.
// Here those paths are spared only the rules that guess.
type detectors struct {
	all, exact *detect.Detector
	noisy      []*rules.Allowlist
	once       sync.Once // makes exact
	listed     sync.Map  // whether noisy lists a path, which costs more to ask than a small hunk to scan
}

// load is put off until there is text, since compiling the rules takes longer
// than all else that a push needs.
var load = sync.OnceValues(func() (*detectors, error) {
	// Compiling grows a small heap fast, which would set off one collection after another.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	all, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		return nil, err
	}
	d := &detectors{noisy: all.Config.Allowlists}
	all.Config.Allowlists = nil
	for _, list := range d.noisy {
		values := &rules.Allowlist{Regexes: list.Regexes, RegexTarget: list.RegexTarget, StopWords: list.StopWords}
		if err := values.Validate(); err != nil {
			return nil, err
		}
		all.Config.Allowlists = append(all.Config.Allowlists, values)
	}
	all.Config.Rules[urlRule] = rules.Rule{RuleID: urlRule, Regex: credential.URLRegex()}
	d.all = strict(all)
	return d, nil
})

// urlRule has "generic" in its id because gitleaks drops a match of its generic rule in
// favour of any rule without that word, and a match of this one may yet be rejected.
const urlRule = "generic:url-password"

func strict(d *detect.Detector) *detect.Detector {
	d.IgnoreGitleaksAllow = true // or a change could exempt itself with a comment
	d.MaxDecodeDepth = 5         // base64, hex and percent-encoding, as deep as gitleaks' own command
	return d
}

// checksumFile matches the lock and checksum files that gitleaks does not list.
var checksumFile = regexp.MustCompile(`(?i)(?:\.(?:sum|lockb?|lockfile|md5|sha\d*(?:sums?)?)|[.-]lock\.(?:json|ya?ml|hcl|toml)|` +
	`(?:^|[/_.-])(?:md5|sha\d*|b2|check)sums?(?:\.(?:txt|json))?|Package\.resolved)$`)

func (d *detectors) pick(file string) (detector *detect.Detector, noisy bool) {
	listed, known := d.listed.Load(file)
	if !known {
		listed = checksumFile.MatchString(file) || slices.ContainsFunc(d.noisy, func(list *rules.Allowlist) bool { return list.PathAllowed(file) })
		d.listed.Store(file, listed)
	}
	if !listed.(bool) {
		return d.all, false
	}
	d.once.Do(func() {
		exact := d.all.Config
		exact.Rules = maps.Clone(exact.Rules)
		delete(exact.Rules, credential.GenericRule)
		d.exact = strict(detect.NewDetector(exact))
	})
	return d.exact, true
}

func match(ctx context.Context, c chunk, patterns []config.Pattern) (findings []Finding, err error) {
	d, err := load()
	if err != nil {
		return nil, err
	}
	add := func(line int, rule, value string) {
		findings = append(findings, Finding{c.commit, c.file, line, rule, fingerprint(c.file, value)})
	}
	if strings.Contains(c.text, "\x00") {
		c.text = printable(c.text)
	}
	detector, noisy := d.pick(c.file)
	//nolint:staticcheck // DetectContext takes no other type
	matches := detector.DetectContext(ctx, detect.Fragment{Raw: c.text, FilePath: c.file, StartLine: c.line})
	for _, m := range secrets(matches, findCredentials(c, noisy)) {
		// A rule for a file's name has no value, so the text stands in for one.
		add(max(m.StartLine, 1), m.RuleID, cmp.Or(m.Secret, c.text))
	}
	number := c.line
	for line := range strings.Lines(c.text) {
		line = strings.TrimRight(line, "\r\n")
		if !noisy {
			personal(line, func(rule, value string) {
				if !published(value) {
					add(number, rule, value)
				}
			})
		}
		for _, p := range patterns {
			found, err := p.Regex.Match(line)
			if err != nil {
				return nil, err
			}
			if found { // a pattern may match only the label of a value, so the line is the value
				add(number, p.Label, strings.TrimSpace(line))
			}
		}
		number++
	}
	return findings, nil
}

// findCredentials runs our own rules on a chunk.
func findCredentials(c chunk, noisy bool) (found []report.Finding) {
	line, counted := c.line, 0 // the text up to counted is in line
	for _, m := range credential.Find(c.file, c.text, !noisy) {
		if m.Start < counted { // the next rule's matches begin
			line, counted = c.line, 0
		}
		line += strings.Count(c.text[counted:m.Start], "\n")
		counted = m.Start
		if !published(m.Secret) {
			found = append(found, report.Finding{RuleID: m.Rule, Secret: m.Secret, StartLine: line, EndLine: line})
		}
	}
	return found
}

// secrets joins the detector's matches and our own. It drops those that are harmless,
// and those of ours that repeat another.
func secrets(matches, credentials []report.Finding) (kept []report.Finding) {
	var urls []report.Finding
	onLine := map[int][]report.Finding{}
	for _, m := range matches {
		judged := credential.Match{Rule: m.RuleID, Text: m.Match, Secret: m.Secret}
		switch {
		case published(m.Secret) || credential.IsIdentifier(judged):
		case m.RuleID != urlRule:
			kept = append(kept, m)
			onLine[m.EndLine] = append(onLine[m.EndLine], m)
		case credential.IsURLPassword(judged):
			m.RuleID = strings.TrimPrefix(m.RuleID, "generic:")
			urls = append(urls, m)
		}
	}
	for _, m := range append(urls, credentials...) {
		earlier := onLine[m.EndLine]
		repeats := slices.ContainsFunc(earlier[max(0, len(earlier)-maxCompared):], func(e report.Finding) bool {
			return e.Secret != "" && sameValue(e.Secret, m.Secret)
		})
		if !repeats {
			kept = append(kept, m)
			onLine[m.EndLine] = append(earlier, m)
		}
	}
	return kept
}

// maxCompared keeps the time linear on a line with thousands of matches.
const maxCompared = 100

func sameValue(a, b string) bool {
	decoded, _ := url.PathUnescape(a)
	return strings.Contains(a, b) || strings.Contains(b, a) || decoded == b
}
