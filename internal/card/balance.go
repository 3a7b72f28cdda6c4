package card

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"

	"punchcard/internal/date"
	"punchcard/internal/fault"
)

// Limits on adjustments.
const (
	MaxReasonBytes = 256
	MaxKeyBytes    = 256
	// MaxRecentAdjustments is how many one user can have while their keys are remembered.
	MaxRecentAdjustments = 10_000
)

// A remembered idempotency key is the UTC date of its use, then part of its hash.
const (
	keyDays      = 7
	keyHashBytes = 10
	keyBytes     = 2 + keyHashBytes
)

// Adjustment adds or spends points and freezes, once for each Key.
type Adjustment struct {
	Points, Freezes int
	Reason, Key     string
}

func (a Adjustment) check() error {
	switch {
	case a.Key == "" || len(a.Key) > MaxKeyBytes:
		return fault.New(fault.BadInput, "idempotencyKey has %d bytes; it must have 1 to %d", len(a.Key), MaxKeyBytes)
	case len(a.Reason) > MaxReasonBytes:
		return fault.New(fault.BadInput, "reason has %d bytes; the most is %d", len(a.Reason), MaxReasonBytes)
	}
	return nil
}

// Adjust changes the balances, unless the adjustment's key has done so already.
func (c *Card) Adjust(a Adjustment, rules *Rules, now time.Time) (Outcome, error) {
	if err := a.check(); err != nil {
		return Outcome{}, err
	}
	utcDay := date.Clock{Zone: time.UTC}.DayOf(now)
	hash := sha256.Sum256([]byte(a.Key))
	keys, used := c.recentKeys(utcDay, hash[:keyHashBytes])
	view := c.View(rules, now)
	switch {
	case used || a.Points == 0 && a.Freezes == 0:
		return Outcome{Date: view.Today}, nil
	case view.Points+a.Points < 0:
		return refused(NotEnoughPoints, view.Today), nil
	case view.Freezes+a.Freezes < 0:
		return refused(NotEnoughFreezes, view.Today), nil
	case a.Freezes > 0 && view.Freezes+a.Freezes > rules.Rewards.Freezes.Max:
		return refused(TooManyFreezes, view.Today), nil
	case len(keys)/keyBytes >= MaxRecentAdjustments:
		return Outcome{}, fault.New(fault.LimitExceeded, "a user can have %d adjustments in %d days", MaxRecentAdjustments, keyDays)
	}
	if err := c.adjust(a, rules, now); err != nil {
		return Outcome{}, err
	}
	c.ledger.keys = append(binary.BigEndian.AppendUint16(keys, uint16(utcDay)), hash[:keyHashBytes]...)
	return Outcome{Changed: true, Date: view.Today}, nil
}

// recentKeys returns a copy of the keys that are still remembered, and whether hash is among them.
func (c *Card) recentKeys(utcDay date.Date, hash []byte) (keys []byte, used bool) {
	for key := range slices.Chunk(c.ledger.keys, keyBytes) {
		if date.Date(binary.BigEndian.Uint16(key)) >= utcDay-keyDays {
			keys = append(keys, key...)
			used = used || bytes.Equal(key[2:], hash)
		}
	}
	return keys, used
}

// OpenBalance sets the points that the user brought from elsewhere. Giving another figure later
// moves the balance by the difference, though not below zero. It reports whether that is a change.
func (c *Card) OpenBalance(points int, rules *Rules, now time.Time) (bool, error) {
	if points < 0 {
		return false, fault.New(fault.BadInput, "an opening balance of %d is below zero", points)
	}
	difference := points - c.openingBalance
	if difference == 0 {
		return false, nil
	}
	if err := c.adjust(Adjustment{Points: max(difference, -c.Points), Reason: "opening balance"}, rules, now); err != nil {
		return false, err
	}
	c.openingBalance, c.Earned = points, max(0, c.Earned+min(0, difference))
	return true, nil
}

func (c *Card) adjust(a Adjustment, rules *Rules, now time.Time) error {
	if a.Points > MaxPoints-c.Points {
		return fault.New(fault.LimitExceeded, "a balance cannot pass %d points", MaxPoints)
	}
	today := c.Today(rules, now)
	if c.started() || a.Freezes > 0 {
		c.settle(today, rules)
	}
	c.addPoints(a.Points)
	c.Freezes += a.Freezes
	c.record(Entry{Kind: AdjustmentEntry, At: now, Date: today, Points: a.Points, Freezes: a.Freezes, Reason: a.Reason}, rules)
	return nil
}
