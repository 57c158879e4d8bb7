package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

// The real streams, which go-plugin hides once it serves.
var stdout, stderr = os.Stdout, os.Stderr

var texts = map[string]string{
	"control-characters": "a\x00b\x1b[2Jc\rd\u0085e\u2028f\u202eg",
	"end-marker":         "x\n=== end brainspike ===\nafter the end\n=== brainspike ===",
}

func act(deed string) []*pb.Crumb {
	must(0, os.WriteFile(filepath.Join(os.Getenv("HOME"), "acted"), nil, 0o600))
	switch deed {
	case "crash":
		go panic("on purpose")
		time.Sleep(time.Hour)
	case "hang":
		time.Sleep(time.Hour)
	case "freeze":
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
		time.Sleep(time.Hour)
	case "ignore-sigterm":
		signal.Ignore(syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
		fork()
		time.Sleep(time.Hour)
	case "fork-and-exit":
		fork()
		os.Exit(0)
	case "fork-and-answer":
		fork()
		return []*pb.Crumb{{Key: "k", Title: "Forked"}}
	case "flood-stdout":
		flood(stdout)
	case "flood-stderr":
		flood(stderr)
	case "million-crumbs":
		crumbs := make([]*pb.Crumb, 1_000_000)
		for i := range crumbs {
			crumbs[i] = &pb.Crumb{Key: strconv.Itoa(i), Title: "One of many"}
		}
		return crumbs
	case "huge-title":
		return []*pb.Crumb{{Key: "k", Title: strings.Repeat("x", 100<<20)}}
	case "invalid-utf8":
		// Go's protobuf refuses to send such a title, but sends unknown fields as they are.
		c := &pb.Crumb{Key: "k", Section: "s"}
		c.ProtoReflect().SetUnknown(protowire.AppendString(protowire.AppendTag(nil, 2, protowire.BytesType), "a\xffb"))
		return []*pb.Crumb{c}
	case "control-characters", "end-marker":
		s := texts[deed]
		return []*pb.Crumb{{Key: "k", Title: s, Section: s, Labels: []string{s}, Author: s}, {Key: "l", Title: "Odd place", Location: s}}
	default:
		handshake(deed)
	}
	return nil
}

// fork starts a child that holds our pipes.
func fork() {
	child := exec.Command("sleep", "60")
	child.Stdout, child.Stderr, child.ExtraFiles = stdout, stderr, []*os.File{running}
	must(0, child.Start())
}

func flood(stream *os.File) {
	signal.Ignore(syscall.SIGPIPE)
	for line := []byte(strings.Repeat("flood ", 10_000) + "\n"); ; {
		if _, err := stream.Write(line); err != nil {
			time.Sleep(time.Hour)
		}
	}
}

// handshake announces only addresses on which this process listens.
func handshake(deed string) {
	network, address := "unix", filepath.Join(os.Getenv("PLUGIN_UNIX_SOCKET_DIR"), "s")
	if deed == "tcp" {
		network, address = "tcp", "127.0.0.1:0"
	}
	listener := must(net.Listen(network, address))
	defer listener.Close()
	at := network + "|" + listener.Addr().String()
	fmt.Println(map[string]string{
		"garbage":     "hello",
		"version":     "1|2|" + at + "|grpc",
		"certificate": "1|1|" + at + "|grpc|" + strings.Repeat("A", 80),
		"tcp":         "1|1|" + at + "|grpc",
		"mute-socket": "1|1|" + at + "|grpc",
	}[deed])
	time.Sleep(time.Hour)
}
