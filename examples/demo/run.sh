#!/bin/sh
# Answers three prompts from the example layers, under a HOME that is then deleted.
# $1 is the folder that holds the binaries.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
bin=$(cd "$1" && pwd)
home=$(mktemp -d)
sealed() { env -i HOME="$home" PATH="$bin:$PATH" "$@"; }
trap 'sealed brainspike stop >/dev/null; rm -rf "$home"' EXIT
cd "$(sealed sh "$here/setup.sh")"

ask() {
	printf '\n> %s\n' "$1"
	reply=$(printf '{"session_id":"demo","prompt":"%s"}' "$1" | sealed brainspike hook)
	if [ -z "$reply" ]; then
		echo '(silence)'
	else
		sealed brainspike last | sed -n '/^=== brainspike/,/^=== end/p'
	fi
}
ask 'Why do payment retries use exponential backoff?'
ask 'Have a look at https://www.example.com/blog/jitter/?utm_source=feed'
ask 'commit this'
