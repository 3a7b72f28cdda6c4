package settings

import (
	"encoding/json"
	"time"

	"punchcard/internal/card"
	"punchcard/internal/date"
	"punchcard/internal/fault"
)

type shared struct {
	TimeZone     string
	DayStartHour int
	WeekStart    time.Weekday
	Rewards      card.Rewards
	HasArchive   bool
}

// Shared returns the part of the settings that a server leaves in its store, for commands to follow.
// It holds no URL and no secret.
func (s Settings) Shared() []byte {
	r := s.Rules
	encoded, _ := json.Marshal(shared{ // plain fields cannot fail
		r.Clock.Zone.String(), r.Clock.StartHour, r.WeekStart, r.Rewards, s.HasArchive || s.Archive != "",
	})
	return encoded
}

// ParseShared reads what Shared wrote. Empty input gives the defaults.
func ParseShared(encoded []byte) (Settings, error) {
	if len(encoded) == 0 {
		return Default(), nil
	}
	var kept shared
	var zone *time.Location
	err := json.Unmarshal(encoded, &kept)
	if err == nil {
		zone, err = date.LoadZone(kept.TimeZone)
	}
	if err != nil {
		return Settings{}, fault.Wrap(fault.BadInput, "cannot read the settings kept in the store; pass --config", err)
	}
	clock := date.Clock{Zone: zone, StartHour: kept.DayStartHour}
	return Settings{
		Rules:      card.Rules{Clock: clock, WeekStart: kept.WeekStart, Rewards: kept.Rewards},
		HasArchive: kept.HasArchive,
	}, nil
}
