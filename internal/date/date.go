// Package date holds civil dates, the periods and ranges made of them, and the clocks that turn
// instants into them.
package date

import (
	"time"

	"punchcard/internal/fault"
)

// Date is a calendar date with no zone, counted in days from 1970-01-01.
type Date int32

// The first and last dates that can be stored.
const (
	Min Date = 0
	Max Date = 47481 // 2099-12-31
)

const secondsPerDay = 24 * 60 * 60

// Of returns the date with that year, month and day, which overflow as in time.Date.
func Of(year int, month time.Month, day int) Date {
	return Date(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// Parse reads a storable date in the form 2027-01-31.
func Parse(text string) (Date, error) {
	t, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return 0, fault.New(fault.BadInput, "%.40q is not a date in the form 2027-01-31", text)
	}
	d := Of(t.Date())
	return d, d.Check()
}

// Check refuses a date that cannot be stored.
func (d Date) Check() error {
	if d < Min || d > Max {
		return fault.New(fault.BadInput, "%s is outside %s to %s", d, Min, Max)
	}
	return nil
}

// Time returns the date's midnight in UTC.
func (d Date) Time() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// Append appends the date in the form 2027-01-31.
func (d Date) Append(b []byte) []byte {
	year, month, day := d.Time().Date()
	if year < 0 || year > 9999 {
		return d.Time().AppendFormat(b, time.DateOnly)
	}
	digit := func(n int) byte { return byte('0' + n%10) }
	return append(b, digit(year/1000), digit(year/100), digit(year/10), digit(year), '-',
		digit(int(month)/10), digit(int(month)), '-', digit(day/10), digit(day))
}

func (d Date) String() string { return string(d.Append(make([]byte, 0, len(time.DateOnly)))) }

// MarshalText implements encoding.TextMarshaler.
func (d Date) MarshalText() ([]byte, error) { return d.Append(nil), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Date) UnmarshalText(text []byte) (err error) {
	*d, err = Parse(string(text))
	return err
}

func floorDiv(a, b int64) int64 {
	if a < 0 {
		a -= b - 1
	}
	return a / b
}
