package launch

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/plugin/wire"
	"github.com/brainspike/brainspike/internal/statefile"
)

const (
	// evictAfter is how long a resident must have been unused before it gives up its
	// slot. With more setups than slots in use, they would otherwise take turns at
	// starting cold.
	evictAfter = time.Minute
	// clearWait is how long a host that has taken a slot may need to clear its record.
	clearWait = 50 * time.Millisecond
)

// programID names the place of a probe's program, and stays the same through an upgrade.
func (s Spec) programID() string { return statefile.Digest(s.Command...) + "-" }

// residentID is the identity that a resident is offered, and repeats in its record.
func (s Spec) residentID() string { return s.programID() + s.Identity }

// fits reports whether a resident runs this very program in this environment.
func (s Spec) fits(r wire.Record) bool {
	return r.Identity == s.residentID() && r.Protocol == wire.Handshake.ProtocolVersion && r.EnvHash == wire.EnvHash(r.Env)
}

// supersedes reports whether a resident runs a program that has since been replaced.
func (s Spec) supersedes(r wire.Record) bool {
	return strings.HasPrefix(r.Identity, s.programID()) && r.Identity != s.residentID()
}

// attachOrStart attaches to the resident that fits, or starts one. Where there can be
// none, or another host is slow to bring it up, it starts a probe for this event alone.
func attachOrStart(ctx context.Context, spec Spec) (*Conn, error) {
	if slotDir() == "" {
		return start(ctx, spec, nil)
	}
	slots := slotsOf(spec.Name)
	began := time.Now()
	deadline, _ := ctx.Deadline()
	for pause := time.Millisecond; time.Since(began) < deadline.Sub(began)/2; pause = min(2*pause, 20*time.Millisecond) {
		if socket := findResident(spec, slots); socket != nil {
			return attach(ctx, spec, socket)
		}
		if socketBase() == "" {
			break
		}
		slot, err := claimSlot(spec, slots, began)
		if err == nil {
			defer slot.lock.Close()
			return start(ctx, spec, slot)
		}
		if !errors.Is(err, errLookAgain) {
			break
		}
		time.Sleep(pause)
	}
	return start(ctx, spec, nil)
}

// findResident connects to a resident that fits. If it finds none, every slot is loaded.
func findResident(spec Spec, slots []*residentSlot) *socket {
	for _, slot := range slots {
		slot.load()
		if !spec.fits(slot.record) {
			continue
		}
		if socket, err := dial(slot.record.Socket); err == nil {
			slot.markUsed()
			return socket
		}
	}
	return nil
}

func attach(ctx context.Context, spec Spec, socket *socket) (*Conn, error) {
	c := newConn(spec)
	c.socket = socket
	c.transport = socket
	c.resident = true
	return c, c.reattach(ctx)
}

var errLookAgain = errors.New("a resident is coming or going")

// claimSlot takes the first free slot. Hosts go through the slots in one order and
// wait at any that is being filled, so those that start together share one resident.
func claimSlot(spec Spec, slots []*residentSlot, began time.Time) (*residentSlot, error) {
	outdated := slices.DeleteFunc(slices.Clone(slots), func(s *residentSlot) bool { return !spec.supersedes(s.record) })
	if stopEach(outdated) > 0 {
		return nil, errLookAgain
	}
	for _, slot := range slots {
		err := slot.take(spec)
		if !errors.Is(err, errTaken) {
			return slot, err
		}
		before := slot.record.Socket
		slot.load()
		starting := slot.record.Socket == "" && !slot.damaged || slot.record.Socket != before
		unreachable := spec.fits(slot.record)
		if starting || unreachable && time.Since(began) < clearWait {
			return nil, errLookAgain
		}
	}
	oldest := slices.MinFunc(slots, func(a, b *residentSlot) int { return a.lastUsed().Compare(b.lastUsed()) })
	if time.Since(oldest.lastUsed()) > evictAfter && oldest.stop() {
		return nil, errLookAgain
	}
	return nil, errTaken
}
