#!/bin/sh
# Installs every program into the folder $1. The other arguments are for go build.
# All is built before anything is replaced, and each name is replaced by a rename,
# so running programs are not disturbed.
set -eu
mkdir -p "$1"
bin=$(CDPATH='' cd "$1" && pwd)
shift

# Links and renames work only within one file system.
stage=$(mktemp -d "$bin/.brainspike-XXXXXX")
trap 'rm -rf "$stage"' EXIT
trap 'exit 1' HUP INT TERM
go build "$@" -o "$stage" ./host/cmd/brainspike ./cmd/...

for bundle in "$stage"/brainspike-bundle-*; do
	names=$("$bundle")
	for name in $names; do
		ln "$bundle" "$stage/$name"
	done
	rm "$bundle"
done
mv -f "$stage"/brainspike-* "$stage/brainspike" "$bin"
# An unpacked archive has the bundles under their own names, to which no link leads now.
rm -f "$bin"/brainspike-bundle-*
