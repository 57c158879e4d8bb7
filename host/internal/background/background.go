// Package background starts our side programs so that they outlive the hook or the command.
package background

import (
	"os/exec"
	"strconv"
	"syscall"

	"github.com/brainspike/brainspike/internal/paths"
)

// Start runs a program that lies beside this one, in a folder, at a low priority and with no
// input or output.
func Start(dir, program string, args ...string) error {
	path, err := paths.Beside(program)
	if err != nil {
		return err
	}
	cmd := exec.Command(path, args...)
	cmd.Dir = dir
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	const nice = 10
	_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, nice) // it works at any priority
	return cmd.Process.Release()
}

// Sweep brings every archived project up to date. With discover, it also imports the others.
func Sweep(discover bool) error {
	return Start("/", "brainspike-archive", "sweep", "--discover="+strconv.FormatBool(discover))
}
