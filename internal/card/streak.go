package card

import "punchcard/internal/date"

// Streak is a run of periods that each hold a sign-in or a make-up.
type Streak struct {
	Current   int
	StartedOn *date.Date
	Longest   int
	AtRisk    bool
}

// chain is a card's days as streaks see them. Active days lengthen a streak; unbroken ones, which
// include the frozen, keep it.
type chain struct{ active, unbroken date.Set }

func (c *Card) chain() chain {
	active := c.SignedIn.Union(c.MadeUp)
	return chain{active, active.Union(c.Frozen)}
}

// around returns the length of the whole streak that d is part of.
func (ch chain) around(d date.Date) int { return ch.active.Count(ch.unbroken.Run(d)) }

// leadingTo returns the days up to d that form a streak if d is signed in.
func (ch chain) leadingTo(d date.Date) date.Range {
	return date.Range{From: ch.unbroken.Run(d - 1).From, To: d}
}

func (ch chain) current(today date.Date) int { return ch.active.Count(ch.leadingTo(today)) }

func (ch chain) longest(within date.Range) int {
	longest := 0
	for run := range ch.unbroken.Runs(within) {
		if run.Len() > longest {
			longest = max(longest, ch.active.Count(run))
		}
	}
	return longest
}

func (ch chain) dayStreak(today date.Date) Streak {
	streak := Streak{Current: ch.current(today), Longest: ch.longest(date.Range{To: today})}
	if streak.Current > 0 {
		start, _ := ch.active.Next(ch.leadingTo(today).From)
		streak.StartedOn, streak.AtRisk = &start, !ch.active.Has(today)
	}
	return streak
}

// periodStreak is the streak by week or month, which ignores freezes.
func (ch chain) periodStreak(grid date.Grid, today date.Date) Streak {
	var streak Streak
	var start date.Date
	length, last := 0, 0
	for d, ok := ch.active.First(); ok && d <= today; d, ok = ch.active.Next(grid.Start(last + 1)) {
		period := grid.Index(d)
		if length == 0 || period != last+1 {
			length, start = 0, d
		}
		length, last = length+1, period
		streak.Longest = max(streak.Longest, length)
	}
	if running := grid.Index(today); length > 0 && last >= running-1 {
		streak.Current, streak.StartedOn, streak.AtRisk = length, &start, last < running
	}
	return streak
}
