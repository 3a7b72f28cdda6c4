package model

import (
	"context"
	"io"
	"strconv"

	"github.com/99designs/gqlgen/graphql"
)

// DayLists is a gqlgen extension that writes a calendar's days in one pass. gqlgen would start a
// goroutine for each day and a context for each of its fields, none of which can fail or wait.
type DayLists struct{}

// ExtensionName implements graphql.HandlerExtension.
func (DayLists) ExtensionName() string { return "DayLists" }

// Validate implements graphql.HandlerExtension.
func (DayLists) Validate(graphql.ExecutableSchema) error { return nil }

// InterceptField implements graphql.FieldInterceptor.
func (DayLists) InterceptField(ctx context.Context, next graphql.Resolver) (any, error) {
	result, err := next(ctx)
	days, ok := result.([]CalendarDay)
	if !ok || err != nil {
		return result, err
	}
	list := dayList{days: days}
	for _, field := range graphql.CollectFieldsCtx(ctx, []string{"CalendarDay"}) {
		value, known := dayFields[field.Name]
		if !known {
			return result, nil
		}
		// An alias is a GraphQL name, which needs no escaping.
		list.columns = append(list.columns, dayColumn{`"` + field.Alias + `":`, value})
	}
	return list, nil
}

var dayFields = map[string]func([]byte, *CalendarDay) []byte{
	"__typename": func(b []byte, _ *CalendarDay) []byte { return append(b, `"CalendarDay"`...) },
	"date":       func(b []byte, d *CalendarDay) []byte { return appendDate(b, d.Date) },
	"status":     func(b []byte, d *CalendarDay) []byte { return append(append(append(b, '"'), d.Status()...), '"') },
	"canMakeUp":  func(b []byte, d *CalendarDay) []byte { return strconv.AppendBool(b, d.CanMakeUp()) },
	"points": func(b []byte, d *CalendarDay) []byte {
		if points := d.Points(); points != nil {
			return strconv.AppendInt(b, int64(*points), 10)
		}
		return append(b, "null"...)
	},
}

type dayColumn struct {
	key   string
	value func([]byte, *CalendarDay) []byte
}

type dayList struct {
	days    []CalendarDay
	columns []dayColumn
}

func (l dayList) MarshalGQL(w io.Writer) {
	b := append(make([]byte, 0, 2+len(l.days)*(3+22*len(l.columns))), '[')
	for i := range l.days {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(b, '{')
		for n, column := range l.columns {
			if n > 0 {
				b = append(b, ',')
			}
			b = column.value(append(b, column.key...), &l.days[i])
		}
		b = append(b, '}')
	}
	_, _ = w.Write(append(b, ']'))
}
