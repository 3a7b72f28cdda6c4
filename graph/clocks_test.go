package graph_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

const signInAda = `mutation{signIn(input:{userId:"ada",timeZone:%q}){userError{code} date user{streak{current}}}}`

func TestTodayIsTheUsersOwn(t *testing.T) {
	eachStore(t, "", func(a *api) {
		a.at("2026-02-05T17:00:00Z").expect("null 2026-02-05 1", signInAda, "America/New_York")
		a.at("2026-02-07T03:30:00Z").expectAda("2026-02-06 2026-02-07T00:00:00-05:00 false 1 true", "today nextDayAt signedIn streak{current atRisk}")
		a.expect("null 2026-02-06 2", signInAda, "America/New_York")
		require.Equal(a, 1, a.signedInOn("2026-02-06"))
	})
}

func TestDaysOfUnusualLength(t *testing.T) {
	for name, c := range map[string]struct {
		zone  string
		steps [][2]string
	}{
		"23 hours": {"Europe/Berlin", [][2]string{
			{"2026-03-28T22:30:00Z", "null 2026-03-28 1"}, {"2026-03-28T23:30:00Z", "null 2026-03-29 2"}, {"2026-03-29T22:00:00Z", "null 2026-03-30 3"},
		}},
		"25 hours": {"Europe/Helsinki", [][2]string{
			{"2025-10-25T21:30:00Z", "null 2025-10-26 1"}, {"2025-10-26T21:30:00Z", "ALREADY_SIGNED_IN 2025-10-26 1"},
		}},
		"no midnight": {"America/Santiago", [][2]string{
			{"2021-09-05T03:59:00Z", "null 2021-09-04 1"}, {"2021-09-05T04:00:00Z", "null 2021-09-05 2"},
		}},
		"two minutes apart": {"Asia/Kathmandu", [][2]string{
			{"2026-01-01T23:59:00+05:45", "null 2026-01-01 1"}, {"2026-01-02T00:01:00+05:45", "null 2026-01-02 2"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			eachStore(t, "", func(a *api) {
				for _, step := range c.steps {
					a.at(step[0]).expect(step[1], signInAda, c.zone)
				}
			})
		})
	}
}

func TestTheNextDayStartsWhereMidnightIsSkipped(t *testing.T) {
	eachStore(t, "timeZone: America/Santiago", func(a *api) {
		a.at("2021-09-05T03:59:00Z").expectAda("2021-09-04 2021-09-05T01:00:00-03:00", "today nextDayAt")
	})
}

func TestSwitchingZonesPaysOnce(t *testing.T) {
	eachStore(t, "", func(a *api) {
		a.at("2026-02-06T00:30:00-05:00").expect("null 2026-02-06 1", signInAda, "America/New_York")
		a.expect("ALREADY_SIGNED_IN 2026-02-06 1", signInAda, "America/Los_Angeles")
		a.expectAda("America/Los_Angeles 2026-02-07T00:00:00-08:00", "timeZone nextDayAt")
		a.expect("ALREADY_SIGNED_IN 2026-02-06 1", signInAda, "America/New_York")
		a.expectAda("1 1 SIGN_IN", "signedInCount rewards{points history{kind}}")
	})
}

func TestALaterStartHourDoesNotReopenYesterday(t *testing.T) {
	for _, zone := range []string{"", `timeZone:"UTC"`} {
		eachStore(t, "", func(a *api) {
			a.at("2026-06-13").ask(`mutation{signIn(input:{userId:"ada" %s}){date}}`, zone)
			a.at("2026-06-15T10:00:00Z").as(ada, `mutation{updateUser(input:{dayStartHour:23}){user{id}}}`)
			require.Equal(a, "2026-06-15 1 2026-06-16T23:00:00Z", values(a.as(ada, `mutation{signIn{date user{streak{current} nextDayAt}}}`)))
		})
	}
}

func TestAUserChangesClocksOnceADay(t *testing.T) {
	eachStore(t, "", func(a *api) {
		move := func(zone string) string {
			return values(a.as(ada, `mutation{updateUser(input:{timeZone:%q}){userError{code} user{timeZone}}}`, zone))
		}
		require.Equal(a, "null Europe/Berlin", move("Europe/Berlin"))
		require.Equal(a, "null Asia/Tokyo", move("Asia/Tokyo"))
		require.Equal(a, "null Asia/Tokyo", move("Asia/Tokyo"), "no change is no change")
		a.at("2026-06-16T11:59:59Z")
		require.Equal(a, "ZONE_CHANGED_TOO_SOON Asia/Tokyo", move("Europe/Berlin"))
		require.Equal(a, "null Asia/Tokyo", values(a.as(ada, `mutation{signIn(input:{timeZone:"UTC"}){userError{code} user{timeZone}}}`)))
		a.at("2026-06-16T12:00:00Z")
		require.Equal(a, "null Europe/Berlin", move("Europe/Berlin"))
		a.expect("null UTC", `mutation{updateUser(input:{userId:"ada",timeZone:"UTC"}){userError{code} user{timeZone}}}`)
	})
}
