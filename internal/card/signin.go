package card

import (
	"slices"
	"time"

	"punchcard/internal/date"
	"punchcard/internal/fault"
)

// SignIn is a request to sign in.
type SignIn struct {
	// Clock is applied first and on its own, and ignored if it comes too soon.
	Clock ClockChange
	// At is when it happened, for a sign-in that is reported late.
	At *time.Time
}

// SignIn records a sign-in and pays for it.
func (c *Card) SignIn(request SignIn, rules *Rules, now time.Time) (Outcome, error) {
	clockChanged := c.setClock(request.Clock, rules, now).Changed
	at, day := now, c.Today(rules, now)
	last, started := c.SignedIn.Last()
	// Changing clocks never reopens a day.
	done := started && day <= last
	if request.At != nil {
		var err error
		if day, err = c.dayAt(*request.At, rules, now); err != nil {
			return Outcome{}, err
		}
		at, done = *request.At, c.SignedIn.Has(day)
	}
	if done {
		outcome := refused(AlreadySignedIn, day)
		outcome.Changed = clockChanged
		return outcome, nil
	}
	c.settle(day, rules)
	grants := c.fill(day, SignInEntry, rules)
	c.record(paidEntry(SignInEntry, at, day, grants), rules)
	return Outcome{Changed: true, Date: day, Grants: grants}, nil
}

// dayAt returns the user's day at an instant that was reported late.
func (c *Card) dayAt(at time.Time, rules *Rules, now time.Time) (date.Date, error) {
	day := c.Clock(rules).DayOf(at)
	return day, CheckPast(at, day, now)
}

// CheckPast refuses an instant that is still to come, or whose day cannot be stored.
func CheckPast(at time.Time, day date.Date, now time.Time) error {
	if at.After(now) {
		return fault.New(fault.BadInput, "`at` is %s, which is in the future", at.Format(time.RFC3339Nano))
	}
	return day.Check()
}

// Revoke undoes a sign-in. If the history holds what it paid, it takes that back, as far as the
// balance goes.
func (c *Card) Revoke(day date.Date, rules *Rules, now time.Time) Outcome {
	if !c.SignedIn.Has(day) {
		return refused(NotSignedIn, day)
	}
	var paid Entry
	for entry := range c.entries() {
		if entry.Date == day && (entry.Kind == SignInEntry || entry.Kind == RevocationEntry) {
			if entry.Kind == SignInEntry {
				paid = entry
			}
			break
		}
	}
	c.settle(c.Today(rules, now), rules)
	taken := Entry{
		Kind: RevocationEntry, At: now, Date: day,
		Points: -min(paid.Points, c.Points), Freezes: -min(paid.Freezes, c.Freezes),
	}
	c.SignedIn.Remove(day)
	c.Points += taken.Points
	c.Freezes += taken.Freezes
	c.Earned = max(0, c.Earned-paid.Points)
	c.paidOnce = slices.DeleteFunc(c.paidOnce, func(key string) bool { return slices.Contains(paid.Milestones, key) })
	c.record(taken, rules)
	return Outcome{Changed: true, Date: day}
}
