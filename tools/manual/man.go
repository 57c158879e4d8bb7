package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// writePages writes the page of one command, and of every command below it.
func writePages(dir, host string, words []string, summary string) error {
	help, err := output(host, append(slices.Clone(words), "--help")...)
	if err != nil {
		return err
	}
	name := strings.Join(append([]string{"brainspike"}, words...), "-")
	var related []string
	for _, sub := range subcommands(help) {
		if err := writePages(dir, host, append(slices.Clone(words), sub.name), sub.summary); err != nil {
			return err
		}
		related = append(related, name+"-"+sub.name)
	}
	if len(words) > 0 {
		related = append(related, "brainspike")
	}
	var page bytes.Buffer
	zip := gzip.NewWriter(&page)
	_, err = zip.Write([]byte(roff(name, summary, help, related)))
	return errors.Join(err, zip.Close(), write(filepath.Join(dir, name+".1.gz"), page.Bytes()))
}

type subcommand struct{ name, summary string }

// subcommands reads the lists that cobra prints between the usage and the flags.
func subcommands(help string) []subcommand {
	_, rest, _ := strings.Cut(help, "Usage:\n")
	var list []subcommand
	inList := false
	for line := range strings.Lines(rest) {
		if title, ok := heading(line); ok {
			inList = !slices.Contains([]string{"Aliases", "Examples", "Flags", "Global Flags"}, title)
		} else if name, summary, _ := strings.Cut(strings.TrimSpace(line), " "); inList && strings.HasPrefix(line, "  ") && name != "help" {
			list = append(list, subcommand{name, strings.TrimSpace(summary)})
		}
	}
	return list
}

func heading(line string) (string, bool) {
	title, ok := strings.CutSuffix(line, ":\n")
	return title, ok && !strings.HasPrefix(line, " ")
}

// roff keeps the help's own line breaks, since they carry its tables.
func roff(name, summary, help string, related []string) string {
	escape := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`).Replace
	var b strings.Builder
	fmt.Fprintf(&b, ".\\\" -*- coding: utf-8 -*-\n.TH %s 1 \"\" brainspike\n.SH NAME\n%s \\- %s\n.SH DESCRIPTION\n.nf\n",
		strings.ToUpper(name), name, escape(summary))
	pastDescription := false
	for line := range strings.Lines(help) {
		pastDescription = pastDescription || line == "Usage:\n"
		if title, ok := heading(line); ok && pastDescription {
			fmt.Fprintf(&b, ".SH %s\n.nf\n", strings.ToUpper(title))
		} else {
			b.WriteString(`\&` + escape(line))
		}
	}
	fmt.Fprintf(&b, ".SH SEE ALSO\n.na\n.nh\n%s(1)\n", strings.Join(related, "(1), "))
	return b.String()
}
