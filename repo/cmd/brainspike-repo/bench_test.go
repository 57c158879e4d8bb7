package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/testkit"
)

// BenchmarkScan times `repo scan` and the gitleaks CLI in turns on the same 1,000
// outgoing commits, and reports the ratio of their medians. Each commit adds
// lines of Go's standard library, and one adds a token that both must find.
//
// On 1,000 commits that each add 3, 30 or 300 lines of Go, a scan uses 1.03, 1.14 and 0.93 times
// the CPU time of gitleaks, in three runs each on Linux with two AMD EPYC cores. To measure:
//
//	go install github.com/zricethezav/gitleaks/v8@v8.30.1
//	go test ./repo/cmd/brainspike-repo -run '^$' -bench Scan -benchtime 3x
func BenchmarkScan(b *testing.B) {
	gitleaks := testkit.Need(b, "gitleaks")
	for _, size := range []int{3, 30, 300} {
		b.Run(fmt.Sprint(size, "-lines"), func(b *testing.B) {
			r := optedIn(b)
			r.history(1000, size)
			commands := [][]string{{"brainspike", "repo", "scan"}, {gitleaks, "git", "--no-banner", "--redact", "--verbose", "--log-opts=origin/main..HEAD"}}
			var wall, cpu [2][]time.Duration
			for b.Loop() {
				for i, command := range commands {
					cmd, start := r.Command(command[0], command[1:]...), time.Now()
					if out, err := cmd.Output(); err == nil || !strings.Contains(string(out), "github-pat") {
						b.Fatalf("%s missed the token: %v\n%s", command[0], err, out)
					}
					wall[i] = append(wall[i], time.Since(start))
					cpu[i] = append(cpu[i], cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
				}
			}
			median := func(times []time.Duration) float64 {
				return slices.Sorted(slices.Values(times))[len(times)/2].Seconds()
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(wall[0])*1000, "ours-ms")
			b.ReportMetric(median(wall[1])*1000, "gitleaks-ms")
			b.ReportMetric(median(wall[0])/median(wall[1]), "ratio")
			b.ReportMetric(median(cpu[0])/median(cpu[1]), "cpu-ratio")
		})
	}
}

// history commits size lines at a time, ten times to each file.
func (r repo) history(commits, size int) {
	var lines []string
	for _, pattern := range []string{"net/http/*.go", "go/*/*.go", "encoding/*/*.go", "runtime/*.go", "cmd/go/internal/*/*.go", "cmd/compile/internal/[d-r]*/*.go"} {
		names, _ := filepath.Glob(filepath.Join(r.sh("go env GOROOT"), "src", pattern))
		for _, name := range names {
			data, _ := os.ReadFile(name)
			lines = slices.AppendSeq(lines, strings.Lines(string(data)))
		}
	}
	var stream strings.Builder
	for i, text := 0, ""; i < commits; i++ {
		if i%10 == 0 {
			text = ""
		}
		at := i * size % (len(lines) - size)
		if text += strings.Join(lines[at:at+size], ""); i == commits/2 {
			text += token() + "\n"
		}
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Test <test@example.com> %d +0000\ndata <<END\nChange %d\nEND\n", 1700000000+i, i)
		if i == 0 {
			stream.WriteString("from refs/remotes/origin/main\n")
		}
		fmt.Fprintf(&stream, "M 100644 inline src/%d.go\ndata %d\n%s\n", i/10, len(text), text)
	}
	if got := r.Exec(stream.String(), "git", "fast-import", "--quiet"); got.Code != 0 {
		r.T.Fatal(got.Stderr)
	}
}
