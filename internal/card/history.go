package card

import (
	"iter"
	"slices"
	"time"

	"punchcard/internal/date"
	"punchcard/internal/wire"
)

// EntryKind says what happened, named as in the API.
type EntryKind string

// The kinds of history entry.
const (
	SignInEntry      EntryKind = "SIGN_IN"
	MakeUpEntry      EntryKind = "MAKE_UP"
	FreezeSpentEntry EntryKind = "FREEZE_SPENT"
	AdjustmentEntry  EntryKind = "ADJUSTMENT"
	RevocationEntry  EntryKind = "REVOCATION"
)

// Entry is one thing that happened to a user.
type Entry struct {
	// ID is given when the entry is committed. Like Grants, it is not stored.
	ID     string
	Grants []Grant

	Kind EntryKind
	At   time.Time // stored to the millisecond
	Date date.Date
	// Points is the change in the balance, with Cost taken off.
	Points, Cost, Freezes int
	Milestones            []string
	Reason                string
}

func paidEntry(kind EntryKind, at time.Time, day date.Date, grants []Grant) Entry {
	entry := Entry{Kind: kind, At: at, Date: day, Grants: grants}
	for _, grant := range grants {
		entry.Points += grant.Points
		entry.Freezes += grant.Freezes
		if grant.Milestone != "" {
			entry.Milestones = append(entry.Milestones, grant.Milestone)
		}
	}
	return entry
}

// Fresh returns the entries made since the card was decoded, oldest first, however short the
// history that is kept.
func (c *Card) Fresh() []Entry { return c.fresh }

// History returns the entries that are kept, newest first. The card needs its ledger.
func (c *Card) History() []Entry {
	history := slices.Collect(c.entries())
	slices.SortStableFunc(history, func(a, b Entry) int { return b.At.Compare(a.At) })
	return history
}

// record puts an entry at the front of the history, and drops what no longer fits.
func (c *Card) record(entry Entry, rules *Rules) {
	c.fresh = append(c.fresh, entry)
	var scratch [32]byte
	encoded := appendEntry(scratch[:0], &entry)
	history := wire.AppendBytes(make([]byte, 0, 2+len(encoded)+len(c.ledger.history)), encoded)
	history = append(history, c.ledger.history...)
	r := wire.Reader{Rest: history}
	for kept := 0; kept < rules.Rewards.HistoryLength && r.More(); kept++ {
		r.Bytes()
	}
	c.ledger.history = history[:len(history)-len(r.Rest)]
}

// entries yields the history from the latest recorded.
func (c *Card) entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for r := (wire.Reader{Rest: c.ledger.history}); r.More(); {
			if !yield(readEntry(&wire.Reader{Rest: r.Bytes()})) {
				return
			}
		}
	}
}

// storedKinds gives each kind its stored number.
var storedKinds = [...]EntryKind{SignInEntry, MakeUpEntry, FreezeSpentEntry, AdjustmentEntry, RevocationEntry}

const millisPerDay = 24 * 60 * 60 * 1000

// An entry is stored as its kind, time, date relative to that time, and points. The rest follows
// only where there is any.
func appendEntry(b []byte, e *Entry) []byte {
	millis := int(e.At.UnixMilli())
	b = wire.AppendInt(b, (int(e.Date)-millis/millisPerDay)*len(storedKinds)+slices.Index(storedKinds[:], e.Kind))
	b = wire.AppendInt(wire.AppendInt(b, millis), e.Points)
	if e.Cost == 0 && e.Freezes == 0 && e.Reason == "" && len(e.Milestones) == 0 {
		return b
	}
	b = wire.AppendBytes(wire.AppendInt(wire.AppendCount(b, e.Cost), e.Freezes), e.Reason)
	for _, key := range e.Milestones {
		b = wire.AppendBytes(b, key)
	}
	return b
}

func readEntry(r *wire.Reader) Entry {
	header, millis := r.Int(), r.Int()
	kind := (header%len(storedKinds) + len(storedKinds)) % len(storedKinds)
	e := Entry{
		Kind:   storedKinds[kind],
		At:     time.UnixMilli(int64(millis)).UTC(),
		Date:   date.Date(millis/millisPerDay + (header-kind)/len(storedKinds)),
		Points: r.Int(),
	}
	if r.More() {
		e.Cost, e.Freezes, e.Reason = r.Count(), r.Int(), r.Text()
	}
	for r.More() {
		e.Milestones = append(e.Milestones, r.Text())
	}
	return e
}
