// Package card holds one user's record and every rule that reads or changes it. It does no I/O and
// never reads the time: callers pass it in.
package card

import (
	"maps"
	"slices"
	"time"
	"unicode/utf8"

	"punchcard/internal/date"
	"punchcard/internal/fault"
)

// MaxIDBytes is the longest that a user's id may be.
const MaxIDBytes = 128

// Card is all that is known about one user.
type Card struct {
	ID string
	// Revision counts the commits of this card, from 1.
	Revision int

	// A day is in at most one of these.
	SignedIn, MadeUp, Frozen date.Set

	Points, Earned, Freezes int
	// Traits maps the code of a trait's key to the code of its value.
	Traits map[int]int

	clock ownClock
	// Missed days before settled have spent their freezes, or had none to spend.
	settled date.Date
	// makeUpsUsed were made in the month with the number makeUpMonth.
	makeUpMonth, makeUpsUsed int
	paidOnce                 []string
	openingBalance           int

	ledger ledger
	fresh  []Entry
}

// New returns the card of a user for whom nothing is stored.
func New(id string, rules *Rules) *Card {
	return &Card{ID: id, Freezes: rules.Rewards.Freezes.Initial}
}

// CheckID refuses text that cannot be a user's id.
func CheckID(id string) error {
	switch {
	case id == "":
		return fault.New(fault.BadInput, "a user id must not be empty")
	case len(id) > MaxIDBytes:
		return fault.New(fault.BadInput, "a user id has %d bytes; the most is %d", len(id), MaxIDBytes)
	case !utf8.ValidString(id):
		return fault.New(fault.BadInput, "the user id %q is not UTF-8 text", id)
	}
	return nil
}

// Clone returns a card that can be changed without changing c.
func (c *Card) Clone() *Card {
	clone := *c
	clone.SignedIn, clone.MadeUp, clone.Frozen = c.SignedIn.Clone(), c.MadeUp.Clone(), c.Frozen.Clone()
	clone.Traits = maps.Clone(c.Traits)
	clone.paidOnce, clone.fresh = slices.Clone(c.paidOnce), slices.Clone(c.fresh)
	return &clone
}

// SetTrait gives a trait a value, or removes it if value is 0. It reports whether that is a change.
func (c *Card) SetTrait(key, value int) bool {
	switch {
	case c.Traits[key] == value:
		return false
	case value == 0:
		delete(c.Traits, key)
	case c.Traits == nil:
		c.Traits = map[int]int{key: value}
	default:
		c.Traits[key] = value
	}
	return true
}

// Import adds past sign-ins, which pay nothing and spend no freeze. It returns how many are new.
func (c *Card) Import(days date.Set, rules *Rules, now time.Time) int {
	added := days.Without(c.SignedIn).Len()
	if added == 0 {
		return 0
	}
	if c.Freezes > 0 && !c.started() {
		// The user's first freezes must not reach back into the imported gaps.
		c.settled = max(c.settled, c.Today(rules, now))
	}
	c.SignedIn = c.SignedIn.Union(days)
	c.MadeUp, c.Frozen = c.MadeUp.Without(days), c.Frozen.Without(days)
	return added
}

func (c *Card) started() bool {
	_, ok := c.SignedIn.First()
	return ok
}
