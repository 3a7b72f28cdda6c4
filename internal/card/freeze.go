package card

import "punchcard/internal/date"

// settle spends a freeze on each missed day before until that follows a live streak. No job does
// this at midnight: reads do it on a copy, and writes store it.
func (c *Card) settle(until date.Date, rules *Rules) {
	ch := c.chain()
	for d := c.settled; c.Freezes > 0 && d < until; {
		switch {
		case ch.unbroken.Has(d):
			d = ch.unbroken.NextGap(d)
		case ch.around(d-1) > 0:
			c.Frozen.Add(d)
			c.Freezes--
			c.record(Entry{Kind: FreezeSpentEntry, At: c.Clock(rules).StartOf(d + 1), Date: d, Freezes: -1}, rules)
			ch = c.chain()
		default:
			next, ok := ch.active.Next(d)
			if !ok {
				next = until
			}
			d = next
		}
	}
	c.settled = max(c.settled, until)
}

// settledCopy returns the card as settle would leave it, which is c itself if nothing is spent.
func (c *Card) settledCopy(until date.Date, rules *Rules) *Card {
	if c.Freezes == 0 || c.settled >= until {
		return c
	}
	clone := c.Clone()
	clone.settle(until, rules)
	return clone
}
