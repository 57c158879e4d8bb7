// Package view is `brainspike view`: a local page on which a person looks through what is
// remembered, and corrects it. It is a side program, since it links SQLite and goldmark.
package view

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/sidecmd"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/project"
)

const (
	// importWait is how long the page is held back for new conversations. A longer import goes on behind it.
	importWait = 3 * time.Second
	// shutdownWait lets a change that has begun reach the disk.
	shutdownWait = 5 * time.Second
)

type options struct {
	port   int
	noOpen bool
	idle   time.Duration
}

// Main runs the command line, and returns its exit status.
func Main() int {
	var o options
	cmd := &cobra.Command{
		Use:   "view",
		Short: "Look through what is remembered in your browser, and correct it",
		Long: `Serve a page with this project's conversations, lessons and activity, and open it in the
browser. The first line of output is its address. Only this machine can reach it, and only
with the random token in that address. It stops at Ctrl-C, or when it is left unused.`,
		Args: cobra.MatchAll(cobra.NoArgs, func(*cobra.Command, []string) error { return o.check() }),
		RunE: func(cmd *cobra.Command, _ []string) error { return o.run(cmd) },
	}
	cmd.Flags().IntVar(&o.port, "port", 0, "listen on port `N`, and not on any free one")
	cmd.Flags().BoolVar(&o.noOpen, "no-open", false, "only print the address")
	cmd.Flags().DurationVar(&o.idle, "idle", 30*time.Minute, "stop after this `TIME` without a request")
	root := &cobra.Command{Use: "brainspike"}
	root.AddCommand(cmd)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return sidecmd.Main(ctx, root)
}

func (o options) check() error {
	switch {
	case o.port < 0 || o.port > 65535:
		return fmt.Errorf("--port is %d; give a number from 1 to 65535", o.port)
	case o.idle <= 0:
		return errors.New("--idle needs a time above zero, such as 2h")
	}
	return nil
}

func (o options) run(cmd *cobra.Command) error {
	listener, err := net.Listen("tcp", net.JoinHostPort(loopback, strconv.Itoa(o.port)))
	if err != nil {
		return fmt.Errorf("%w; choose another --port, or leave it out", err)
	}
	// A search hides the running conversation from its agent. The page is for a person,
	// even if an agent started it.
	for _, agent := range client.All {
		_ = os.Unsetenv(agent.SessionVariable) // it fails only for an agent that has none
	}
	s := newSite(project.Current(""), listener.Addr().(*net.TCPAddr).Port)
	go s.catchUp()
	select {
	case <-s.caughtUp:
	case <-time.After(importWait):
	}

	unused := time.NewTimer(o.idle)
	server := &http.Server{Handler: s.handler(func() { unused.Reset(o.idle) }), ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	fmt.Fprintln(cmd.OutOrStdout(), s.address())
	fmt.Fprintln(cmd.ErrOrStderr(), "Keep this address to yourself. Press Ctrl-C to stop.")
	if !o.noOpen {
		cleanUp := openBrowser(s.address(), func(err error) {
			fmt.Fprintf(cmd.ErrOrStderr(), "No browser was opened (%s). Open the address yourself.\n", render.Line(err.Error(), 300))
		})
		defer cleanUp()
	}

	select {
	case err := <-failed:
		return err
	case <-unused.C:
		fmt.Fprintln(cmd.ErrOrStderr(), "Stopped, since the page was left unused. `brainspike view` starts it again.")
	case <-cmd.Context().Done():
	}
	ctx, cancel := context.WithTimeout(context.Background(), shutdownWait)
	defer cancel()
	_ = server.Shutdown(ctx) // whatever is still open ends with the process
	return nil
}
