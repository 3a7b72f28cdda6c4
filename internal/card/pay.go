package card

import (
	"math"
	"slices"

	"punchcard/internal/date"
)

// MaxPoints is the highest balance: the most that the API's Int can show.
const MaxPoints = math.MaxInt32

// Grant is one payment: a step on the ladder, or a milestone's prize.
type Grant struct {
	// ID is given when the grant is committed, and is not stored.
	ID string
	// Milestone is empty for the step on the ladder.
	Milestone       string
	Points, Freezes int
}

// fill marks a day as signed in or made up, and pays for it.
func (c *Card) fill(day date.Date, kind EntryKind, rules *Rules) []Grant {
	var grants []Grant
	ch := c.chain()
	if ladder := rules.Rewards.Ladder; kind == SignInEntry && len(ladder) > 0 {
		if grant := c.credit(Grant{Points: ladder[ch.ladderStep(day, rules)]}, rules); grant.Points > 0 {
			grants = append(grants, grant)
		}
	}
	// A made-up day that becomes a sign-in has been counted already.
	if !ch.active.Has(day) {
		for _, m := range rules.Rewards.Milestones {
			before, after := ch.countsAround(day, m.Metric, rules)
			if before >= m.Days || after < m.Days || m.Once && slices.Contains(c.paidOnce, m.Key) {
				continue
			}
			if m.Once {
				c.paidOnce = append(c.paidOnce, m.Key)
			}
			grants = append(grants, c.credit(Grant{Milestone: m.Key, Points: m.Points, Freezes: m.Freezes}, rules))
		}
	}
	c.Frozen.Remove(day)
	if kind == SignInEntry {
		c.MadeUp.Remove(day)
		c.SignedIn.Add(day)
	} else {
		c.MadeUp.Add(day)
	}
	return grants
}

// credit adds as much of a grant as the card can hold, and returns that.
func (c *Card) credit(grant Grant, rules *Rules) Grant {
	grant.Points = min(grant.Points, MaxPoints-c.Points)
	grant.Freezes = max(0, min(grant.Freezes, rules.Rewards.Freezes.Max-c.Freezes))
	c.addPoints(grant.Points)
	c.Freezes += grant.Freezes
	return grant
}

func (c *Card) addPoints(points int) {
	c.Points += points
	c.Earned = min(MaxPoints, c.Earned+max(0, points))
}

// ladderStep returns the position on the ladder of a sign-in on day.
func (ch chain) ladderStep(day date.Date, rules *Rules) int {
	rewards := &rules.Rewards
	earlier := date.Range{From: ch.leadingTo(day).From, To: day - 1}
	if rewards.Resets != "" {
		earlier = earlier.Within(rules.Grid(rewards.Resets).Around(day))
	}
	step, steps := ch.active.Count(earlier), max(1, len(rewards.Ladder))
	if rewards.Cycle {
		return step % steps
	}
	return min(step, steps-1)
}

// count returns a milestone's metric on day.
func (ch chain) count(day date.Date, metric Metric, rules *Rules) int {
	switch metric {
	case DaysInWeek:
		return ch.active.Count(rules.Grid(date.Week).Around(day))
	case DaysInMonth:
		return ch.active.Count(date.Months.Around(day))
	case StreakDays:
		return ch.current(day)
	default:
		return ch.active.Len()
	}
}

// countsAround returns a metric before and after a day that is not active becomes so.
func (ch chain) countsAround(day date.Date, metric Metric, rules *Rules) (before, after int) {
	switch {
	case metric != StreakDays:
		before = ch.count(day, metric, rules)
	case ch.unbroken.Has(day):
		before = ch.around(day)
	default:
		earlier, later := ch.around(day-1), ch.around(day+1)
		return max(earlier, later), earlier + 1 + later
	}
	return before, before + 1
}
