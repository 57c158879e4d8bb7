package transcripts

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/brainspike/brainspike/internal/paths"
)

// Retention is an agent's own rule for removing old transcripts. A zero field is no limit.
type Retention struct {
	// MaxAge is counted from a conversation's last change.
	MaxAge time.Duration
	// MaxCount is how many of a project's conversations it keeps.
	MaxCount int
	// Shortened is true if the user, or their administrator, set MaxAge below the agent's
	// default. No file in a project sets it or lowers such an age, since a clone may bring one.
	Shortened bool
}

const (
	day = 24 * time.Hour
	// defaultAge is that of both Claude Code and Gemini CLI.
	defaultAge = 30 * day
	// endless stands for any longer age, which might overflow.
	endless = 100 * 365 * day
)

// Retention gives the rule that holds for conversations in a folder. Where it cannot tell
// which of two rules holds, it gives the stricter, so that no clean-up looks deliberate.
func (a *Agent) Retention(folder string) Retention {
	switch a {
	case claude:
		return claudeRetention(folder, systemFolder("claude-code", "ClaudeCode"))
	case gemini:
		return geminiRetention(folder)
	case vscode:
		// Current versions keep 400, and those of mid-2026 kept 50.
		return Retention{MaxCount: 50}
	}
	return Retention{}
}

func claudeRetention(folder, system string) Retention {
	dropIns, _ := filepath.Glob(filepath.Join(system, "managed-settings.d", "*.json")) // the pattern is valid
	managed := claudeAge(append([]string{filepath.Join(system, "managed-settings.json")}, dropIns...)...)
	age := cmp.Or(managed, claudeAge(paths.Claude("settings.json")), defaultAge)
	if managed != 0 || age < defaultAge {
		return Retention{MaxAge: age, Shortened: age < defaultAge}
	}
	// Claude Code cleans up all projects by the settings of the one that it starts in, so a
	// project's longer age protects nothing.
	for dir := folder; filepath.IsAbs(dir) && dir != filepath.Dir(dir) && dir != paths.Home(); dir = filepath.Dir(dir) {
		age = stricter(age, claudeAge(filepath.Join(dir, ".claude", "settings.json"), filepath.Join(dir, ".claude", "settings.local.json")))
	}
	return Retention{MaxAge: age}
}

// claudeAge is 0 if the last file that sets an age sets no valid one.
func claudeAge(files ...string) time.Duration {
	var settings struct{ CleanupPeriodDays float64 }
	readSettings(&settings, files...)
	if settings.CleanupPeriodDays < 1 {
		return 0
	}
	return time.Duration(min(settings.CleanupPeriodDays, float64(endless/day))) * day
}

func geminiRetention(folder string) Retention {
	system := cmp.Or(os.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), filepath.Join(systemFolder("gemini-cli", "GeminiCli"), "settings.json"))
	defaults := cmp.Or(os.Getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), filepath.Join(filepath.Dir(system), "system-defaults.json"))
	user := geminiHome("settings.json")
	own := geminiRule(defaults, user, system)
	// The project's file counts only if the user has told Gemini CLI to trust the folder.
	trusting := geminiRule(defaults, user, below(folder, ".gemini", "settings.json"), system)
	rule := Retention{MaxAge: stricter(own.MaxAge, trusting.MaxAge), MaxCount: stricter(own.MaxCount, trusting.MaxCount)}
	if own.MaxAge != 0 && own.MaxAge < defaultAge && rule.MaxAge == trusting.MaxAge {
		rule.MaxAge = own.MaxAge
		rule.Shortened = true
	}
	return rule
}

// geminiRule has no limits if the settings are invalid, since Gemini CLI then removes nothing.
func geminiRule(files ...string) Retention {
	var settings struct {
		General struct {
			SessionRetention struct {
				Enabled              bool
				MaxAge, MinRetention string
				MaxCount             *int
			}
		}
	}
	set := &settings.General.SessionRetention
	set.Enabled = true
	set.MaxAge = "30d"
	readSettings(&settings, files...)
	rule := Retention{MaxAge: geminiAge(set.MaxAge)}
	if set.MaxCount != nil {
		rule.MaxCount = *set.MaxCount
	}
	if !set.Enabled || set.MaxAge != "" && rule.MaxAge < cmp.Or(geminiAge(set.MinRetention), day) || set.MaxCount != nil && rule.MaxCount < 1 {
		return Retention{}
	}
	return rule
}

// geminiAge reads an age such as "2w". It is 0 for an invalid one.
func geminiAge(age string) time.Duration {
	if age == "" {
		return 0
	}
	unit := map[byte]time.Duration{'h': time.Hour, 'd': day, 'w': 7 * day, 'm': 30 * day}[age[len(age)-1]]
	count, err := strconv.ParseUint(age[:len(age)-1], 10, 63)
	if err != nil || unit == 0 {
		return 0
	}
	return min(time.Duration(count), endless/unit) * unit
}

// stricter gives the lower of two limits, of which zero is none.
func stricter[T int | time.Duration](a, b T) T {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}

// systemFolder is where an administrator puts an agent's settings.
func systemFolder(onLinux, onMac string) string {
	if runtime.GOOS == "darwin" {
		return filepath.Join("/Library/Application Support", onMac)
	}
	return filepath.Join("/etc", onLinux)
}
