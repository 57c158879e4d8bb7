package pick

import (
	"strings"

	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

// Crumb is a probe's crumb on its way to the block.
type Crumb struct {
	*pb.Crumb
	Probe string
	// Dropped says why it is not shown. It is empty for a crumb that still is.
	Dropped string
	// Matched is true if it answers the query, even though it may be dropped.
	Matched bool
	rank    float64
}

// ID is what `brainspike mute` takes.
func (c *Crumb) ID() string { return c.Probe + ":" + c.GetKey() }

// Marks are the names under which a conversation remembers the crumb: its own,
// and that of the thing it points to, which another layer may find later.
func (c *Crumb) Marks() []string {
	if place := c.place(); place != "" {
		return []string{c.ID(), place + "\x00" + c.GetSection()}
	}
	return []string{c.ID()}
}

// place is the file or page. An id means something only within its own layer.
func (c *Crumb) place() string {
	location := c.GetLocation()
	if location == "" || strings.HasPrefix(location, "/") || strings.Contains(location, "://") {
		return location
	}
	return c.Probe + ":" + location
}
