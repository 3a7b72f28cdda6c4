package settings

import (
	"regexp"
	"slices"
	"time"

	"punchcard/internal/card"
	"punchcard/internal/date"
)

// Bounds that keep a sign-in quick, beside those in package card.
const (
	maxLadderSteps = 1000
	maxMilestones  = 100
	maxMakeUps     = card.MaxCalendarDays
)

var (
	weekdays = map[string]time.Weekday{
		"monday": time.Monday, "tuesday": time.Tuesday, "wednesday": time.Wednesday, "thursday": time.Thursday,
		"friday": time.Friday, "saturday": time.Saturday, "sunday": time.Sunday,
	}
	resets  = map[string]date.Period{"never": "", "week": date.Week, "month": date.Month}
	metrics = map[string]card.Metric{
		"daysInWeek": card.DaysInWeek, "daysInMonth": card.DaysInMonth,
		"daysInTotal": card.DaysInTotal, "streak": card.StreakDays,
	}
	mostDays     = map[card.Metric]int{card.DaysInWeek: 7, card.DaysInMonth: 31}
	milestoneKey = regexp.MustCompile(`^\P{C}{1,64}$`)
)

func (s *Settings) read(v value) error {
	return keys{
		"timeZone":     zone(&s.Rules.Clock.Zone),
		"dayStartHour": number(&s.Rules.Clock.StartHour, 0, 23),
		"weekStart":    oneOf(&s.Rules.WeekStart, weekdays),
		"rewards":      rewards(&s.Rules.Rewards),
		"auth":         s.Auth.read,
		"leaderboard":  keys{"showIds": flag(&s.Leaderboard.ShowIDs)}.read,
		"webhooks":     list(&s.Webhooks, maxWebhooks, readWebhook),
		"archive":      s.readArchive,
	}.read(v)
}

func zone(into **time.Location) reader {
	return func(v value) (err error) {
		if *into, err = date.LoadZone(v.Value); err != nil {
			return v.refuse("is wrong: %v", err)
		}
		return nil
	}
}

func rewards(r *card.Rewards) reader {
	return func(v value) error {
		var prizes []value
		err := keys{
			"ladder": list(&r.Ladder, maxLadderSteps, func(v value, step *int, _ []int) error {
				return number(step, 0, card.MaxPrize)(v)
			}),
			"resets": oneOf(&r.Resets, resets),
			"cycle":  flag(&r.Cycle),
			"milestones": list(&r.Milestones, maxMilestones, func(v value, m *card.Milestone, earlier []card.Milestone) error {
				prizes = append(prizes, v)
				return readMilestone(v, m, earlier)
			}),
			"makeUps": keys{
				"windowDays": number(&r.MakeUps.WindowDays, 0, maxMakeUps),
				"perMonth":   number(&r.MakeUps.PerMonth, 0, maxMakeUps),
				"cost":       number(&r.MakeUps.Cost, 0, card.MaxPrize),
			}.read,
			"freezes":       freezes(&r.Freezes),
			"historyLength": number(&r.HistoryLength, 0, card.MaxHistoryLength),
		}.read(v)
		if err != nil {
			return err
		}
		for i, prize := range prizes {
			if given := r.Milestones[i].Freezes; given > 0 && r.Freezes.Max == 0 {
				return prize.at("freezes").refuse("is %d, but rewards.freezes.max lets nobody hold a freeze", given)
			}
		}
		return nil
	}
}

func freezes(f *card.Freezes) reader {
	return func(v value) error {
		err := keys{"initial": number(&f.Initial, 0, card.MaxFreezes), "max": number(&f.Max, 0, card.MaxFreezes)}.read(v)
		if err == nil && f.Initial > f.Max {
			return v.at("initial").refuse("is %d, more than max, which is %d", f.Initial, f.Max)
		}
		return err
	}
}

func readMilestone(v value, m *card.Milestone, earlier []card.Milestone) error {
	err := keys{
		"key":     text(&m.Key),
		"metric":  oneOf(&m.Metric, metrics),
		"days":    number(&m.Days, 1, date.Always.Len()),
		"points":  number(&m.Points, 0, card.MaxPrize),
		"freezes": number(&m.Freezes, 0, card.MaxFreezes),
		"once":    flag(&m.Once),
	}.read(v)
	switch most, bounded := mostDays[m.Metric]; {
	case err != nil:
		return err
	case m.Key == "" || m.Metric == "" || m.Days == 0:
		return v.refuse("needs a key, a metric and days")
	case !milestoneKey.MatchString(m.Key):
		return v.at("key").refuse("must be 1 to 64 printable characters")
	case slices.ContainsFunc(earlier, func(other card.Milestone) bool { return other.Key == m.Key }):
		return v.at("key").refuse("is %q, as is an earlier milestone's", m.Key)
	case bounded && m.Days > most:
		return v.at("days").refuse("is %d, but this metric never passes %d", m.Days, most)
	}
	return nil
}
