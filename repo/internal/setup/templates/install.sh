if [ -z "$BRAINSPIKE_FROM" ]; then
  echo "This job has no brainspike to run. Pin one: brainspike repo init --from URL@REV" >&2
  exit 1
fi
tools=$(mktemp -d)
git init --quiet "$tools/src"
if git -C "$tools/src" fetch --quiet --depth=1 -- "$BRAINSPIKE_FROM" "${BRAINSPIKE_REV:-HEAD}" 2>/dev/null; then
  git -C "$tools/src" checkout --quiet FETCH_HEAD
else # a short commit id cannot be fetched by name
  git -C "$tools/src" fetch --quiet -- "$BRAINSPIKE_FROM" '+refs/heads/*:refs/remotes/from/*'
  git -C "$tools/src" checkout --quiet --detach "$BRAINSPIKE_REV"
fi
GOBIN="$tools/bin" make -C "$tools/src" install
PATH="$tools/bin:$PATH"
