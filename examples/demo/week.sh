# shellcheck shell=sh
# Sourced by run.sh and screenshot.sh, whose $1 is the folder that holds the binaries.
# It enters the example project on a Friday, after a week of work with three agents,
# under a HOME that is deleted at the end.
here=$(cd "$(dirname "$0")" && pwd)
bin=$(cd "$1" && pwd)
home=$(mktemp -d)
now=2026-11-09T09:52:00Z
sealed() { env -i HOME="$home" PATH="$bin:$PATH" TZ=UTC BRAINSPIKE_NOW="$now" "$@"; }
trap 'sealed brainspike stop >/dev/null; rm -rf "$home"' EXIT
cd "$(sealed sh "$here/setup.sh")" || exit

sealed brainspike plugins enable conversations >/dev/null
sealed brainspike import --here "$here/archive.jsonl" >/dev/null
# This is the command that Claude Code runs when it is told to remember.
sealed brainspike remember 'Finance audits billing/, so note every change there in docs/audit.md.' \
	--when 'edit:billing/**' --from conversations:kq3w7ab2.11 >/dev/null
now=2026-11-13T11:00:00Z
# A search waits for the indexes, which a hook would not.
sealed brainspike search retries >/dev/null
