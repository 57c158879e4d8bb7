package source

import (
	"fmt"
	"io/fs"
	"syscall"
	"time"
)

// Inode tells a file from one that took its place.
func Inode(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }

// Stamp changes when the file does. File times move in ticks, so a file written
// a moment ago could change again unnoticed: its stamp is one that never recurs.
func Stamp(info fs.FileInfo) string {
	at := info.ModTime()
	if time.Since(at).Abs() < 20*time.Millisecond {
		at = time.Now()
	}
	return fmt.Sprint(Inode(info), info.Size(), at.UnixNano())
}
