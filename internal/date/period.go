package date

import "time"

// Period is a calendar period, named as in the API.
type Period string

// The periods.
const (
	Day   Period = "DAY"
	Week  Period = "WEEK"
	Month Period = "MONTH"
)

// Grid numbers the periods of one kind consecutively.
type Grid struct {
	Period    Period
	WeekStart time.Weekday
}

// Months numbers months from January 1970.
var Months = Grid{Period: Month}

// Index returns the number of the period that holds d.
func (g Grid) Index(d Date) int {
	switch g.Period {
	case Week:
		return int(floorDiv(int64(d-g.weekZero()), 7))
	case Month:
		year, month, _ := d.Time().Date()
		return (year-1970)*12 + int(month-time.January)
	default:
		return int(d)
	}
}

// Start returns the first day of the period with that number.
func (g Grid) Start(index int) Date {
	switch g.Period {
	case Week:
		return g.weekZero() + Date(index*7)
	case Month:
		return Of(1970, time.January+time.Month(index), 1)
	default:
		return Date(index)
	}
}

// Span returns the days of the period with that number.
func (g Grid) Span(index int) Range { return Range{g.Start(index), g.Start(index+1) - 1} }

// Around returns the days of the period that holds d.
func (g Grid) Around(d Date) Range { return g.Span(g.Index(d)) }

// 1970-01-01 was a Thursday.
func (g Grid) weekZero() Date { return Date(g.WeekStart - time.Thursday) }
