package view

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// openBrowser hands the browser a private file that leads on to the address. Other users
// can read a command line, so the token must not be on one.
func openBrowser(address string, onFailure func(error)) (cleanUp func()) {
	file, err := os.CreateTemp("", "brainspike-view-*.html")
	if err != nil {
		onFailure(err)
		return func() {}
	}
	_, err = fmt.Fprintf(file, `<!doctype html><meta http-equiv="refresh" content="0; url=%[1]s"><a href="%[1]s">Open brainspike</a>`, address)
	opener := exec.Command("xdg-open", file.Name())
	if runtime.GOOS == "darwin" {
		opener = exec.Command("open", file.Name())
	}
	// Ctrl-C is to stop the page, and not a browser that was started for it.
	opener.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := errors.Join(err, file.Close()); err != nil {
		onFailure(err)
	} else {
		go func() {
			if err := opener.Run(); err != nil {
				onFailure(err)
			}
		}()
	}
	return func() { _ = os.Remove(file.Name()) } // its token is worthless by then
}
