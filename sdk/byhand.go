package sdk

import (
	"fmt"
	"io"
)

func byHand(p Probe, _ []string, stdout, _ io.Writer) int {
	fmt.Fprintf(stdout, "%s is a brainspike probe: %s\n", p.Name, p.Description)
	return 0
}
