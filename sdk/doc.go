// Package sdk is what the author of a brainspike probe imports. A probe is a
// program that searches one memory layer: fill in a [Probe] and pass it to
// [Serve].
//
// A probe's process stays between prompts and serves all projects, unless it sets
// OneShot. So:
//
//   - Take folders from the request's [Scope], and open a project's files through os.OpenRoot.
//   - Guard shared state, since calls overlap.
//   - List the variables that you read in Probe.Env, and your keys of config.toml in
//     Probe.Settings.
//   - Return when the context ends. The host may kill the process, so write files
//     atomically, under Scope.CacheDir.
//   - Return no error when nothing matches. Wrap [ErrUnavailable] when a server is down, so
//     that later prompts do not wait for it.
package sdk
