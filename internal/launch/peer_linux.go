package launch

import "golang.org/x/sys/unix"

// peerOf returns the process and user at the other end of a socket, or a uid of -1.
func peerOf(fd int) (pid, uid int) {
	cred, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, -1
	}
	return int(cred.Pid), int(cred.Uid)
}
