package model

import (
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"punchcard/internal/cohort"
	"punchcard/internal/date"
	"punchcard/internal/fault"
	"punchcard/internal/leaderboard"
)

// unmarshalEnum reads a value that validation has found in its enum. In a variable, gqlparser lets
// any letter case pass, which the domain would not recognise.
func unmarshalEnum[T ~string](v any) (T, error) {
	name, _ := v.(string)
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r != '_' && (r < 'A' || r > 'Z') }) {
		return "", fault.New(fault.BadInput, "%.40q is not an enum value: they are in capitals", name)
	}
	return T(name), nil
}

func MarshalPeriod(v date.Period) graphql.Marshaler { return graphql.MarshalString(string(v)) }

func UnmarshalPeriod(v any) (date.Period, error) { return unmarshalEnum[date.Period](v) }

func MarshalDatePreset(v date.Preset) graphql.Marshaler { return graphql.MarshalString(string(v)) }

func UnmarshalDatePreset(v any) (date.Preset, error) { return unmarshalEnum[date.Preset](v) }

func MarshalLeaderboardMetric(v leaderboard.Metric) graphql.Marshaler {
	return graphql.MarshalString(string(v))
}

func UnmarshalLeaderboardMetric(v any) (leaderboard.Metric, error) {
	return unmarshalEnum[leaderboard.Metric](v)
}

func MarshalRetentionEntry(v cohort.RetentionEntry) graphql.Marshaler {
	return graphql.MarshalString(string(v))
}

func UnmarshalRetentionEntry(v any) (cohort.RetentionEntry, error) {
	return unmarshalEnum[cohort.RetentionEntry](v)
}

func MarshalRetentionMode(v cohort.RetentionMode) graphql.Marshaler {
	return graphql.MarshalString(string(v))
}

func UnmarshalRetentionMode(v any) (cohort.RetentionMode, error) {
	return unmarshalEnum[cohort.RetentionMode](v)
}
