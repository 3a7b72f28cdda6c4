package graph_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"punchcard/internal/date"
	"punchcard/internal/fault"
)

const oneFreeze = "rewards: {freezes: {initial: 1}}"

func TestAMakeUpAndASignInInOneRequest(t *testing.T) {
	eachStore(t, "", func(a *api) {
		a.signIn("ada", "2026-04-12", "2026-04-15")
		got := a.at("2026-04-17").as(ada, `mutation{
			makeUp(input:{date:"2026-04-16"}){granted{milestone points} user{streak{current} signedIn(on:"2026-04-16")}}
			signIn{granted{milestone points} user{streak{current} signedIn}}}`)
		require.Equal(a, "five-days 10 5 false null 3 6 true", values(got))
		require.Zero(a, a.signedInOn("2026-04-16"))
	})
}

func TestAFreezeKeepsAStreak(t *testing.T) {
	eachStore(t, oneFreeze, func(a *api) {
		a.signIn("ada", "2026-06-15", "2026-06-15")
		a.signIn("ada", "2026-06-17", "2026-06-17")
		a.expectAda("SIGNED_IN FROZEN SIGNED_IN 2 0", "calendar(range:{lastDays:3}){days{status}} streak{current} rewards{freezes}")
		a.expectAda("SIGN_IN 2026-06-17T12:00:00Z FREEZE_SPENT 2026-06-17T00:00:00Z", "rewards{history(first:2){kind at}}")
		require.Zero(a, a.signedInOn("2026-06-16"))
	})
}

func TestOneFreezeCoversOneDay(t *testing.T) {
	eachStore(t, oneFreeze, func(a *api) {
		a.signIn("ada", "2026-01-01", "2026-01-05")
		a.signIn("ada", "2026-03-07", "2026-03-07")
		a.expectAda("1 0", "streak{current} rewards{freezes}")
		require.Equal(a, 1, strings.Count(a.ask(`{user(id:"ada"){calendar(range:{preset:THIS_YEAR}){days{status}}}}`), "FROZEN"))
	})
}

func TestParallelSignInsOverTwoServersPayOnce(t *testing.T) {
	eachStore(t, "", func(a *api) {
		a.signIn("ada", "2026-06-13", "2026-06-14")
		servers := []*api{a.at("2026-06-15"), newAPI(a.T, a.app.Store, "")}
		answers := make([]string, 50)
		var callers sync.WaitGroup
		for i := range answers {
			callers.Go(func() {
				answers[i] = values(string(servers[i%2].run(ada, `mutation{signIn{userError{code} granted{points}}}`, nil).Data))
			})
		}
		callers.Wait()
		counts := map[string]int{}
		for _, answer := range answers {
			counts[answer]++
		}
		require.Equal(a, map[string]int{"null 3 5": 1, "ALREADY_SIGNED_IN": 49}, counts)
		a.expectAda("11", "rewards{points}")
	})
}

func TestImportsPayNothing(t *testing.T) {
	eachStore(t, oneFreeze, func(a *api) {
		today := day("2026-06-15")
		for range 2 {
			a.importDays("ada", today-3, today-1, today-20, today-5, today-2, today-4)
		}
		a.expect("3 6 3 1", `mutation{signIn(input:{userId:"ada"}){granted{points} user{streak{current} rewards{points freezes}}}}`)
	})
}

func TestAWeeklyLadderShowsWhatEachDayWillPay(t *testing.T) {
	eachStore(t, "rewards: {ladder: [1, 2, 3, 4, 5, 6, 20], resets: week, milestones: []}", func(a *api) {
		a.signIn("ada", "2026-06-14", "2026-06-16")
		a.expectAda("1 1 2 3 4 5 6 20 1 1", `calendar(range:{from:"2026-06-14", to:"2026-06-22"}){days{points}} rewards{ladderStep}`)
	})
}

func TestAdjustBalance(t *testing.T) {
	eachStore(t, "", func(a *api) {
		adjust := func(want, key string, points, freezes int) {
			a.Helper()
			a.expect(want, `mutation{adjustBalance(input:{userId:"ada", idempotencyKey:%q, points:%d, freezes:%d, reason:"shop"})
				{userError{code} user{rewards{points freezes}}}}`, key, points, freezes)
		}
		adjust("null 10 0", "gift", 10, 0)
		adjust("NOT_ENOUGH_POINTS 10 0", "buy", -11, 1)
		adjust("TOO_MANY_FREEZES 10 0", "buy", -1, 3)
		adjust("NOT_ENOUGH_FREEZES 10 0", "buy", 0, -1)
		adjust("null 4 1", "buy", -6, 1)
		a.at("2026-06-22T23:59:59Z")
		adjust("null 4 1", "gift", 10, 0)
		a.expectAda("ADJUSTMENT -6 1 shop", "rewards{history(first:1){kind points freezes reason}}")
		a.expect("10", `{leaderboard(by:POINTS_EARNED){score}}`)
		a.refuses(admin, fault.LimitExceeded, "2147483647", `mutation{adjustBalance(input:{userId:"ada", idempotencyKey:"all", points:2147483647}){user{id}}}`)
	})
}

func TestParallelAdjustmentsAllCount(t *testing.T) {
	eachStore(t, "", func(a *api) {
		servers := []*api{a, newAPI(a.T, a.app.Store, "")}
		var callers sync.WaitGroup
		for i := range 100 {
			callers.Go(func() {
				servers[i%2].run(admin, fmt.Sprintf(`mutation{adjustBalance(input:{userId:"ada", idempotencyKey:"%d", points:1}){user{id}}}`, i/2), nil)
			})
		}
		callers.Wait()
		a.expectAda("50", "rewards{points}")
	})
}

func TestNewSettingsLeavePastPayments(t *testing.T) {
	eachStore(t, "", func(a *api) {
		a.signIn("ada", "2026-06-13", "2026-06-15")
		richer := newAPI(a.T, a.app.Store, "rewards: {ladder: [100], milestones: []}")
		richer.expectAda("11 1 2 8 100", `rewards{points} calendar(range:{from:"2026-06-13", to:"2026-06-16"}){days{points}}`)
	})
}

func TestARevokedDayIsTakenBackOnce(t *testing.T) {
	eachStore(t, "", func(a *api) {
		const revoke = `mutation{revokeSignIn(input:{userId:"ada", date:"2026-06-15"}){userError{code} user{rewards{points}}}}`
		a.signIn("ada", "2026-06-13", "2026-06-15")
		a.expect("null 3", revoke)
		a.expect("NOT_SIGNED_IN 3", revoke)
		a.importDays("ada", date.Of(2026, 6, 15))
		a.expect("null 3", revoke)
		require.Zero(a, a.signedInOn("2026-06-15"))
	})
}
