package date

import (
	"regexp"
	"sync"
	"time"
	_ "time/tzdata" // zones must not depend on what the host has installed

	"punchcard/internal/fault"
)

// Clock turns instants into days: the wall-clock date in Zone, less one before StartHour.
type Clock struct {
	Zone      *time.Location
	StartHour int
}

// DayOf returns the day on which t falls.
func (c Clock) DayOf(t time.Time) Date {
	_, offset := t.In(c.Zone).Zone()
	return Date(floorDiv(t.Unix()+int64(offset-c.StartHour*3600), secondsPerDay))
}

// StartOf returns the first instant whose day is d or later. It walks the zone's offsets, because
// the start hour may be skipped or repeated on the day that they change.
func (c Clock) StartOf(d Date) time.Time {
	wall := d.Time().Add(time.Duration(c.StartHour) * time.Hour)
	for t := wall.Add(-24 * time.Hour).In(c.Zone); ; {
		_, offset := t.Zone()
		start := wall.Add(-time.Duration(offset) * time.Second).In(c.Zone)
		if !start.After(t) {
			return t
		}
		_, change := t.ZoneBounds()
		if !change.After(t) || start.Before(change) {
			return start
		}
		t = change
	}
}

// Latest returns the latest date that has begun anywhere on Earth.
func Latest(now time.Time) Date { return Clock{Zone: time.UTC}.DayOf(now.Add(14 * time.Hour)) }

// Earliest returns the earliest day on which any clock puts t.
func Earliest(t time.Time) Date {
	return Clock{Zone: time.UTC, StartHour: 23}.DayOf(t.Add(-12 * time.Hour))
}

// CheckStartHour refuses an hour at which no day can turn over.
func CheckStartHour(hour int) error {
	if hour < 0 || hour > 23 {
		return fault.New(fault.BadInput, "dayStartHour is %d; it must be from 0 to 23", hour)
	}
	return nil
}

var (
	zones sync.Map
	// A host's zone folder also answers to names such as "localtime", "posix/UTC" and "Asia//Tokyo",
	// which another server could not read back from a card.
	zoneName = regexp.MustCompile(`^[A-Z][\w+-]*(/[A-Z][\w+-]*){0,2}$`)
)

// LoadZone returns the IANA zone with that name.
func LoadZone(name string) (*time.Location, error) {
	if cached, ok := zones.Load(name); ok {
		return cached.(*time.Location), nil
	}
	if name != "Local" && zoneName.MatchString(name) {
		if zone, err := time.LoadLocation(name); err == nil {
			zones.Store(name, zone)
			return zone, nil
		}
	}
	return nil, fault.New(fault.BadInput, "%.60q is not an IANA time zone, such as Europe/Berlin", name)
}
