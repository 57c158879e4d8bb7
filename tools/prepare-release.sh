#!/bin/sh
# Fills .build/release with what .goreleaser.yaml packs beside the three built files:
# a link for each program, the man pages and the shell completions.
set -eu
out=.build/release
rm -rf $out
mkdir -p $out/bin $out/links
go build -ldflags '-s -w' -o $out/bin ./host/cmd/brainspike ./cmd/...

# The links are symbolic, since GoReleaser packs no other kind.
for bundle in "$out"/bin/brainspike-bundle-*; do
	names=$("$bundle")
	for name in $names; do
		ln -s "${bundle##*/}" "$out/links/$name"
	done
done
cp -P $out/links/* $out/bin
go run tools/manual/*.go $out/bin/brainspike $out
