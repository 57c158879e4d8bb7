#!/usr/bin/env bash
# The shell tool's job with nothing wasted: no Python, no polling, and the five
# layers in parallel. Like that tool it ranks only in SQLite, and elsewhere takes
# the first five items that hold any term.
export LC_ALL=C
prompt=$(jq -r .prompt)
prompt=${prompt,,}
terms=()
for word in ${prompt//[^a-z0-9]/ }; do
	case $word in
	? | ?? | ??? | what | when | does | that | with | about | there | think | please) ;;
	*) terms+=("$word") ;;
	esac
done
terms=("${terms[@]:0:8}")
printf -v any '%s|' "${terms[@]}"
printf -v match '"%s" OR ' "${terms[@]}"

files() {
	local found
	mapfile -t found < <(grep -rliE --include='*.md' "${any%|}" "${@:2}" | head -n 5)
	if ((${#found[@]})); then grep -H -m 1 "$1" "${found[@]}"; fi
}

exec 3< <(sqlite3 -readonly ~/.claude-mem/claude-mem.db "
	select o.title, o.project, o.created_at from observations_fts f join observations o on o.id = f.rowid
	where observations_fts match '${match% OR }' order by rank limit 5")
exec 4< <(files '^description:' ~/.claude/projects/*/memory)
exec 5< <(files '^# ' docs)
exec 6< <(jq -r --arg any "${any%|}" 'limit(5; .nodes[] | select(.label | test($any; "i")) | .label)' graphify-out/graph.json)
exec 7< <([[ $prompt == *decide* ]] && grep -m 1 /slack-recall .claude/skills/slack-recall/SKILL.md)

fd=3
for layer in claude-mem auto-memory markdown-docs graphify slack-agent-mem; do
	mapfile -t -u $((fd++)) lines
	if ((${#lines[@]})); then
		echo "$layer (${#lines[@]} matches):"
		printf '  - %s\n' "${lines[@]}"
	fi
done
wait
