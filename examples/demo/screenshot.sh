#!/bin/sh
# Takes the README's picture of `brainspike view`. It needs Chromium.
# $1 is the folder that holds the binaries, and $2 the absolute path of the picture.
set -eu
. "$(dirname "$0")/week.sh"

# Chromium does not start its sandbox as root.
[ "$(id -u)" != 0 ] || unsandboxed=--no-sandbox
sealed brainspike view --no-open --idle 15s 2>/dev/null | {
	read -r address
	"${CHROMIUM:-chromium}" --headless ${unsandboxed:-} --disable-gpu --disable-quic --no-first-run --disable-sync \
		--disable-background-networking --disable-component-update --user-data-dir="$home/chromium" \
		--hide-scrollbars --window-size=1120,810 --screenshot="$2" "$address" 2>/dev/null
}
