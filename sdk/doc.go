// Package sdk is what the author of a brainspike probe imports. A probe is a
// program that searches one memory layer: fill in a [Probe] and pass it to
// [Serve].
//
// A probe's process may stay between prompts and serve many projects at once.
// Its functions must be safe for concurrent use, must return when their context
// ends, and must take folders from the [Scope], never from the process.
package sdk
