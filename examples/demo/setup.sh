#!/bin/sh
# Lays the example layers out under $HOME, which must be a throwaway folder, and
# prints the example project's path.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
project=$(cd "$HOME" && pwd -P)/shop
mkdir "$project"
cp -R "$here/project/." "$project"
git init -q "$project"

memory=$HOME/.claude/projects/$(printf %s "$project" | tr -c 'A-Za-z0-9' -)/memory
mkdir -p "$memory" "$HOME/notes" "$HOME/.config/brainspike"
cp "$here"/memory/* "$memory"
cp "$here"/notes/* "$HOME/notes"
printf '[probes.notes]\nfolders = ["~/notes"]\n' >"$HOME/.config/brainspike/config.toml"
echo "$project"
