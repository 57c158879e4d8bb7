// Package clock gives the present to every rule that depends on time.
package clock

import (
	"os"
	"time"
)

// Variable sets the present, in RFC 3339, for a replay of recorded conversations. A
// probe that calls [Now] lists it in its Env.
const Variable = "BRAINSPIKE_NOW"

// Now is the present.
func Now() time.Time {
	if set, err := time.Parse(time.RFC3339, os.Getenv(Variable)); err == nil {
		return set.Local()
	}
	return time.Now()
}
