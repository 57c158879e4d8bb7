# The scan takes its allowlist from the base, so a change cannot exempt itself.
if [ -n "$TARGET" ]; then
  base=$TARGET
elif [ "$BRANCH" != "$DEFAULT_BRANCH" ] && git fetch --quiet origin "refs/heads/$DEFAULT_BRANCH"; then
  base=$(git rev-parse FETCH_HEAD)
elif git cat-file -e "$BEFORE^{commit}" 2>/dev/null || git fetch --quiet origin "${BEFORE:-none}" 2>/dev/null; then
  base=$BEFORE
else
  base= # the first push: all of history
fi
status=0
brainspike repo scan --range "$base..HEAD" || status=1
brainspike repo sync --check || status=1
exit "$status"
