package lockfile

import (
	"encoding/json"
	"maps"

	"petgen/internal/text"
)

const checkoutFormat = 1

// Checkout is what one checkout remembers of the units that it wrote, by their Key. It is never committed, so a pull does not
// replace it, and it may hold what the team's lock must not.
type Checkout map[string]OwnUnit

// OwnUnit is a unit as one checkout has it.
type OwnUnit struct {
	Unit
	// Folder is the whole path of a source outside the project.
	Folder string `json:"folder,omitempty"`
	// Unlisted marks a server that was added and not declared. It is remembered only to know whether a backup holds the user's text.
	Unlisted bool `json:"unlisted,omitempty"`
	// Told has, by host, a LimitKey for each limit of the unit's items, so that a later run tells only of new ones.
	Told map[string][]string `json:"told,omitempty"`
}

// LimitKey stands for one limit of one entry.
func LimitKey(entry, limit string) string { return text.SHA256(entry, "\n", limit)[:8] }

type checkoutFile struct {
	Format int      `json:"format"`
	Units  Checkout `json:"units"`
}

// ParseCheckout never fails: without this memory, petgen only takes less.
func ParseCheckout(src string) Checkout {
	var file checkoutFile
	if json.Unmarshal([]byte(src), &file) != nil || file.Format != checkoutFormat || file.Units == nil {
		return Checkout{}
	}
	return file.Units
}

func (c Checkout) String() string {
	units := Checkout{}
	maps.Copy(units, c)
	for key, unit := range units {
		unit.Pieces = folded(unit.Pieces)
		units[key] = unit
	}
	return encode(checkoutFile{checkoutFormat, units}) + "\n"
}
