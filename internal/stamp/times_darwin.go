package stamp

import (
	"syscall"
	"time"
)

func ctime(st *syscall.Stat_t) syscall.Timespec { return st.Ctimespec }

// Born is when a file or folder was created, or zero if that is not known.
func Born(path string) time.Time {
	var stat syscall.Stat_t
	if syscall.Stat(path, &stat) != nil {
		return time.Time{}
	}
	return time.Unix(stat.Birthtimespec.Unix())
}
