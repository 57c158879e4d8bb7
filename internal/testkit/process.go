package testkit

import (
	"bytes"
	"fmt"
	"os"
	"syscall"
)

// Alive reports whether a process runs. In a container nobody may reap an
// orphan, so a zombie counts as gone.
func Alive(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !bytes.Contains(stat, []byte(") Z "))
}
