package card

import (
	"iter"

	"punchcard/internal/date"
	"punchcard/internal/wire"
)

// Events yields the code of each event that the user did, rising, with its days. The card needs its
// ledger.
func (c *Card) Events() iter.Seq2[int, date.Set] {
	return func(yield func(int, date.Set) bool) {
		for r := (wire.Reader{Rest: c.ledger.events}); r.More(); {
			if !yield(r.Count(), date.ReadSet(&r)) {
				return
			}
		}
	}
}

// Track adds days to the event with that code. It returns how many are new.
func (c *Card) Track(event int, days date.Set) int {
	var earlier, later []byte
	var known date.Set
	for code, set := range c.Events() {
		switch {
		case code < event:
			earlier = appendEvent(earlier, code, set)
		case code > event:
			later = appendEvent(later, code, set)
		default:
			known = set
		}
	}
	added := days.Without(known).Len()
	if added > 0 {
		c.ledger.events = append(appendEvent(earlier, event, known.Union(days)), later...)
	}
	return added
}

func appendEvent(b []byte, code int, days date.Set) []byte {
	return days.Append(wire.AppendCount(b, code))
}
