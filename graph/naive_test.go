package graph_test

import (
	"maps"
	"slices"
	"time"

	"punchcard/internal/card"
)

// naive is the manual's rules for one user, written day by day on maps with no thought for speed.
type naive struct {
	rewards   card.Rewards
	weekStart time.Weekday

	days                    map[civil]string
	zone                    *time.Location
	hasZone                 bool
	startHour               int
	notBefore, settled      civil
	points, earned, freezes int
	makeUps                 map[string]int
	paidOnce                map[string]bool
	history                 []naiveEntry // latest recorded first
}

// civil is a date as text, which sorts.
type civil string

func (d civil) time() time.Time {
	t, _ := time.Parse(time.DateOnly, string(d))
	return t
}

func (d civil) plus(days int) civil { return civil(d.time().AddDate(0, 0, days).Format(time.DateOnly)) }

type naiveEntry struct {
	kind            string
	day             civil
	points, freezes int
	milestones      []string
}

func (n *naive) dayOf(t time.Time) civil {
	local := t.In(n.zone)
	if day := civil(local.Format(time.DateOnly)); local.Hour() >= n.startHour {
		return day
	}
	return civil(local.Format(time.DateOnly)).plus(-1)
}

func (n *naive) today(now time.Time) civil { return max(n.dayOf(now), n.notBefore) }

func (n *naive) active(d civil) bool { return n.days[d] == "SIGNED_IN" || n.days[d] == "MADE_UP" }

func (n *naive) signedInDays() (days []civil) {
	for d, status := range n.days {
		if status == "SIGNED_IN" {
			days = append(days, d)
		}
	}
	slices.Sort(days)
	return days
}

func (n *naive) period(kind string, d civil) civil {
	switch kind {
	case "WEEK":
		return d.plus(-int(d.time().Weekday()-n.weekStart+7) % 7)
	case "MONTH":
		return d[:8] + "01"
	case "DAY":
		return d
	}
	return ""
}

// walk counts the active days from d, a step at a time, while the streak holds and the period lasts.
func (n *naive) walk(d civil, step int, within string, of civil) (count int) {
	for ; n.days[d] != "" && n.period(within, d) == n.period(within, of); d = d.plus(step) {
		if n.active(d) {
			count++
		}
	}
	return count
}

func (n *naive) around(d civil) int {
	if n.days[d] == "" {
		return 0
	}
	return n.walk(d, -1, "", d) + n.walk(d.plus(1), 1, "", d)
}

func (n *naive) streak(kind string, today civil) (current, longest int, atRisk bool) {
	has := map[civil]bool{}
	for d := range n.days {
		if n.active(d) && d <= today {
			has[n.period(kind, d)] = true
		}
	}
	length := func(p civil) (count int) {
		for ; has[p] || kind == "DAY" && n.days[p] == "FROZEN"; p = n.period(kind, p.plus(-1)) {
			if has[p] {
				count++
			}
		}
		return count
	}
	for p := range has {
		longest = max(longest, length(p))
	}
	running := n.period(kind, today)
	if has[running] {
		return length(running), longest, false
	}
	current = length(n.period(kind, running.plus(-1)))
	return current, longest, current > 0
}

func (n *naive) status(d, today civil) string {
	signed := n.signedInDays()
	switch {
	case n.days[d] != "":
		return n.days[d]
	case d > today:
		return "UPCOMING"
	case d == today:
		return "OPEN"
	case len(signed) == 0 || d < signed[0]:
		return "NOT_STARTED"
	}
	return "MISSED"
}

func (n *naive) note(entry naiveEntry) {
	n.history = slices.Insert(n.history, 0, entry)
	n.history = n.history[:min(len(n.history), n.rewards.HistoryLength)]
}

func (n *naive) settle(until civil) {
	for ; n.settled < until; n.settled = n.settled.plus(1) {
		if d := n.settled; n.days[d] == "" && n.freezes > 0 && n.around(d.plus(-1)) > 0 {
			n.days[d] = "FROZEN"
			n.freezes--
			n.note(naiveEntry{kind: "FREEZE_SPENT", day: d, freezes: -1})
		}
	}
}

func (n *naive) count(metric card.Metric, d civil) (count int) {
	if metric == card.StreakDays {
		return max(n.around(d), n.around(d.plus(-1)), n.around(d.plus(1)))
	}
	within := map[card.Metric]string{card.DaysInWeek: "WEEK", card.DaysInMonth: "MONTH"}[metric]
	for other := range n.days {
		if n.active(other) && n.period(within, other) == n.period(within, d) {
			count++
		}
	}
	return count
}

func (n *naive) fill(d civil, status, kind string) naiveEntry {
	var before []int
	for _, m := range n.rewards.Milestones {
		before = append(before, n.count(m.Metric, d))
	}
	n.days[d] = status
	entry := naiveEntry{kind: kind, day: d}
	if ladder := n.rewards.Ladder; kind == "SIGN_IN" && len(ladder) > 0 {
		step := n.walk(d, -1, string(n.rewards.Resets), d) - 1
		if n.rewards.Cycle {
			step %= len(ladder)
		}
		entry.points = ladder[min(step, len(ladder)-1)]
	}
	for i, m := range n.rewards.Milestones {
		if before[i] < m.Days && n.count(m.Metric, d) >= m.Days && !n.paidOnce[m.Key] {
			n.paidOnce[m.Key] = m.Once
			entry.points += m.Points
			entry.freezes = min(entry.freezes+m.Freezes, n.rewards.Freezes.Max-n.freezes)
			entry.milestones = append(entry.milestones, m.Key)
		}
	}
	n.points, n.earned, n.freezes = n.points+entry.points, n.earned+entry.points, n.freezes+entry.freezes
	n.note(entry)
	return entry
}

// The changes return the refusal's code, or "null".

func (n *naive) signIn(at *time.Time, now time.Time) string {
	d, signed := n.today(now), n.signedInDays()
	if at != nil {
		d = n.dayOf(*at)
	}
	if n.days[d] == "SIGNED_IN" || at == nil && len(signed) > 0 && d < signed[len(signed)-1] {
		return "ALREADY_SIGNED_IN"
	}
	n.settle(d)
	n.fill(d, "SIGNED_IN", "SIGN_IN")
	return "null"
}

// makeUpRefusal is for a model that is settled up to today.
func (n *naive) makeUpRefusal(d, today civil, waive bool) string {
	terms := n.rewards.MakeUps
	switch {
	case n.status(d, today) != "MISSED":
		return "DAY_NOT_MISSED"
	case !waive && d < today.plus(-terms.WindowDays):
		return "OUTSIDE_MAKE_UP_WINDOW"
	case !waive && n.makeUps[string(today[:7])] >= terms.PerMonth:
		return "NO_MAKE_UPS_LEFT"
	case !waive && n.points < terms.Cost:
		return "NOT_ENOUGH_POINTS"
	}
	return "null"
}

func (n *naive) makeUp(d, today civil, waive bool) string {
	if refusal := n.asOf(today).makeUpRefusal(d, today, waive); refusal != "null" {
		return refusal
	}
	n.settle(today)
	n.fill(d, "MADE_UP", "MAKE_UP")
	if !waive {
		n.points -= n.rewards.MakeUps.Cost
		n.makeUps[string(today[:7])]++
	}
	return "null"
}

func (n *naive) revoke(d, today civil) string {
	if n.days[d] != "SIGNED_IN" {
		return "NOT_SIGNED_IN"
	}
	var paid naiveEntry
	latest := slices.IndexFunc(n.history, func(e naiveEntry) bool { return e.day == d && (e.kind == "SIGN_IN" || e.kind == "REVOCATION") })
	if latest >= 0 && n.history[latest].kind == "SIGN_IN" {
		paid = n.history[latest]
	}
	n.settle(today)
	delete(n.days, d)
	n.points, n.earned, n.freezes = max(0, n.points-paid.points), n.earned-paid.points, max(0, n.freezes-paid.freezes)
	for _, key := range paid.milestones {
		delete(n.paidOnce, key)
	}
	n.note(naiveEntry{kind: "REVOCATION", day: d})
	return "null"
}

func (n *naive) setClock(zone *time.Location, startHour int, now time.Time) {
	changed := !n.hasZone || zone.String() != n.zone.String() || startHour != n.startHour
	started := len(n.signedInDays()) > 0
	if !n.hasZone {
		n.zone = zone
	}
	if n.hasZone && changed || started && startHour != n.startHour {
		n.notBefore = n.today(now)
	}
	n.zone, n.hasZone, n.startHour = zone, true, startHour
	if changed && started {
		n.settle(n.today(now))
	}
}

// asOf returns a copy that has spent its freezes up to today.
func (n *naive) asOf(today civil) *naive {
	clone := *n
	clone.days, clone.paidOnce, clone.history = maps.Clone(n.days), maps.Clone(n.paidOnce), slices.Clone(n.history)
	clone.settle(today)
	return &clone
}
