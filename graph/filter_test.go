package graph_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"punchcard/graph"
	"punchcard/internal/cohort"
	"punchcard/internal/date"
	"punchcard/internal/fault"
)

func TestAFilterReadsTheSameAsGraphQLAndAsJSON(t *testing.T) {
	want := &cohort.Filter{
		Streak: &cohort.StreakFilter{AtLeast: 1},
		Trait:  &cohort.TraitFilter{Key: "plan", In: []string{"pro"}},
		And:    []cohort.Filter{{AnyDay: &date.RangeSpec{LastDays: new(7)}, EveryDay: &date.RangeSpec{Preset: new(date.ThisWeek)}}},
		Or:     []cohort.Filter{},
	}
	for _, text := range []string{
		`{streak: {}, trait: {key: "plan", in: "pro"}, and: {anyDay: {lastDays: 7}, everyDay: {preset: THIS_WEEK}}, or: []} # a comment`,
		`{"streak": {}, "trait": {"key": "plan", "in": ["pro"]}, "and": [{"anyDay": {"lastDays": 7}, "everyDay": {"preset": "THIS_WEEK"}}], "or": []}`,
	} {
		got, err := graph.ParseFilter(t.Context(), text)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func TestABadFilterIsRefusedWithItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		`{anyday: {lastDays: 7}}`:  "where.anyday: unknown field",
		`{anyDay: {from: "soon"}}`: "is not a date",
		`{dayCount: {}}`:           "where.dayCount.range",
		`{anyDay:`:                 "neither JSON nor GraphQL",
		`{}) other(a: {}`:          "one value",
		`{not: $other}`:            "no variable",
		`{not: {}, not: {or: []}}`: "no field twice",
	} {
		_, err := graph.ParseFilter(t.Context(), text)
		require.ErrorContains(t, err, cause)
		require.Equal(t, fault.BadInput, fault.CodeOf(err))
	}
}
