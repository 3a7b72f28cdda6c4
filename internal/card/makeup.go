package card

import (
	"time"

	"punchcard/internal/date"
)

// MakeUp fills a missed day. Waiving lifts the cost, the allowance and the window.
func (c *Card) MakeUp(day date.Date, waive bool, rules *Rules, now time.Time) Outcome {
	view := c.View(rules, now)
	if code := view.makeUpRefusal(day, waive); code != "" {
		return refused(code, day)
	}
	c.settle(view.Today, rules)
	cost := 0
	if !waive {
		cost = rules.Rewards.MakeUps.Cost
		c.makeUpsUsed, c.makeUpMonth = c.makeUpsUsedBy(view.Today)+1, date.Months.Index(view.Today)
	}
	c.Points -= cost
	grants := c.fill(day, MakeUpEntry, rules)
	entry := paidEntry(MakeUpEntry, now, day, grants)
	entry.Points, entry.Cost = entry.Points-cost, cost
	c.record(entry, rules)
	return Outcome{Changed: true, Date: day, Grants: grants}
}

// CanMakeUp reports whether MakeUp would take the day now.
func (v *View) CanMakeUp(day date.Date) bool { return v.makeUpRefusal(day, false) == "" }

// MakeUpsLeft returns what is left of this month's allowance.
func (v *View) MakeUpsLeft() int {
	return max(0, v.rules.Rewards.MakeUps.PerMonth-v.makeUpsUsedBy(v.Today))
}

func (c *Card) makeUpsUsedBy(today date.Date) int {
	if c.makeUpMonth < date.Months.Index(today) {
		return 0
	}
	return c.makeUpsUsed
}

func (v *View) makeUpRefusal(day date.Date, waive bool) RefusalCode {
	terms := v.rules.Rewards.MakeUps
	switch {
	case v.Status(day) != Missed:
		return DayNotMissed
	case waive:
		return ""
	case int(v.Today-day) > terms.WindowDays:
		return OutsideMakeUpWindow
	case v.MakeUpsLeft() == 0:
		return NoMakeUpsLeft
	case v.Points < terms.Cost:
		return NotEnoughPoints
	}
	return ""
}
