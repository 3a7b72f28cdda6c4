package graph_test

import (
	"fmt"
	"testing"

	"punchcard/internal/date"
)

func TestAStreakLapsesAfterAWholeDay(t *testing.T) {
	eachStore(t, "", func(a *api) {
		a.signIn("ada", "2026-01-02", "2026-01-04")
		a.at("2026-01-05").expectAda("3 3 true 2026-01-02", "streak{current longest atRisk startedOn}")
		a.at("2026-01-06").expectAda("0 3 false null", "streak{current longest atRisk startedOn}")
		a.expectAda("2 2", `streak(asOf:"2026-01-03"){current longest}`)
	})
}

func TestStreaksCrossMonthsAndLeapDays(t *testing.T) {
	eachStore(t, "", func(a *api) {
		a.signIn("ada", "2025-11-01", "2025-11-30")
		a.signIn("ada", "2025-12-02", "2025-12-02")
		a.expectAda("1 30 2 6", "streak{current longest} m:streak(period:MONTH){current} w:streak(period:WEEK){current}")

		for want, dates := range map[string][]date.Date{
			"3": {day("2024-02-28"), day("2024-02-29"), day("2024-03-01")},
			"1": {day("2024-02-28"), day("2024-03-01")},
			"2": {day("2023-02-28"), day("2023-03-01")},
		} {
			a.importDays(want, dates...)
			a.expect(want, `{user(id:%q){streak(asOf:"%s"){current}}}`, want, dates[len(dates)-1])
		}
	})
}

func TestStreaksOfAnyLength(t *testing.T) {
	eachStore(t, "", func(a *api) {
		for _, length := range []int{8, 32, 64, 400} {
			var dates []date.Date
			for back := range date.Date(length) {
				dates = append(dates, day("2026-06-15")-back)
			}
			a.importDays(fmt.Sprint(length), dates...)
			a.expect(fmt.Sprint(length, length), `{user(id:"%d"){streak{current longest}}}`, length)
		}
	})
}

func TestCalendarRanges(t *testing.T) {
	eachStore(t, "", func(a *api) {
		a.signIn("ada", "2026-06-16", "2026-06-16")
		a.at("2026-06-18").expectAda(
			"NOT_STARTED SIGNED_IN MISSED OPEN UPCOMING UPCOMING UPCOMING 2026-06-16 2026-06-17",
			"calendar(range:{preset:THIS_WEEK}){days{status} firstSignInDate firstMissedDate}")
		for spec, want := range map[string]string{
			`preset:THIS_MONTH`:                   "2026-06-01 2026-06-30",
			`preset:PREVIOUS_MONTH`:               "2026-05-01 2026-05-31",
			`preset:PREVIOUS_WEEK`:                "2026-06-08 2026-06-14",
			`preset:THIS_YEAR`:                    "2026-01-01 2026-12-31",
			`preset:YESTERDAY`:                    "2026-06-17 2026-06-17",
			`preset:THIS_WEEK, excludeToday:true`: "2026-06-15 2026-06-17",
			`month:"2024-02"`:                     "2024-02-01 2024-02-29",
			`from:"2026-06-01"`:                   "2026-06-01 2026-06-18",
			`lastDays:7`:                          "2026-06-12 2026-06-18",
			`lastDays:7, excludeToday:true`:       "2026-06-11 2026-06-17",
		} {
			a.expectAda(want, "calendar(range:{"+spec+"}){from to}")
		}
		a.expectAda("0", "calendar(range:{preset:TODAY, excludeToday:true}){days{date} missedCount}")
	})
}
