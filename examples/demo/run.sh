#!/bin/sh
# Shows what the hook tells an agent in the example project.
# $1 is the folder that holds the binaries.
set -eu
. "$(dirname "$0")/week.sh"

# send gives the hook an event of Codex's, and prints what Codex is told.
send() {
	reply=$(printf '{"session_id":"friday","cwd":"%s",%s}' "$PWD" "$1" | sealed brainspike hook --agent codex)
	if [ -z "$reply" ]; then
		echo '(silence)'
	else
		sealed brainspike last | sed -n '/^=== brainspike/,/^=== end/p'
	fi
}
ask() {
	printf '\n> %s\n' "$1"
	send "$(printf '"hook_event_name":"UserPromptSubmit","prompt":"%s"' "$1")"
}

echo 'On Monday you tell Claude Code:'
echo '> Finance audits billing/, so note every change there in docs/audit.md. Remember that.'
echo
echo 'On Friday, Codex opens billing/retry.sh, and is told:'
send '"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"cat billing/retry.sh"}'
ask 'Why did refunds fail on Sunday nights?'
ask 'Why do payment retries use exponential backoff?'
ask 'Have a look at https://www.example.com/blog/jitter/?utm_source=feed'
ask 'thanks'
