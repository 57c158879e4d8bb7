// Package launch starts probes and reaches residents, through go-plugin. It sees to it that
// no probe, however it behaves, outlasts a deadline or its host.
//
//  1. A probe has a few slots, each with a record and a lock. The host reattaches to the
//     resident whose record names the same program and the same values of the variables that
//     the probe declares.
//  2. If there is none, hosts race for a slot's lock. The winner starts the probe, which
//     inherits the lock and holds it until it exits. The others wait for the record, and
//     after half their time start a probe for that event alone.
//  3. A probe starts in the process group of a small shell, which kills the group when its
//     pipe from the host closes. A resident leaves that group.
//  4. At a deadline the host kills the socket's peer, and never a recorded process id, which
//     may have been reused.
//  5. A resident exits when it is idle, or when its record or socket is gone.
//
// Where a sandbox refuses unix sockets, the host starts each probe for one command and
// reaches it over inherited pipes.
//
// The host never calls go-plugin's Kill or Close, which wait without limit for a frozen probe
// and would stop a resident that other hosts use. Its AutoMTLS cannot reattach, and its
// SecureConfig hashes the program on every start, so a private folder and a cached hash do
// their jobs.
package launch
