package model

import (
	"context"
	"slices"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vikstrous/dataloadgen"

	"punchcard/internal/app"
	"punchcard/internal/card"
	"punchcard/internal/checkin"
	"punchcard/internal/date"
	"punchcard/internal/store"
)

// roster is the users of one list, who are loaded together. It knows them all from the start, so no
// load waits on a timer for others; and it ends with its list, so a later mutation finds it gone.
type roster struct {
	app   *app.App
	users []User

	once     sync.Once
	signedIn *dataloadgen.Loader[dayAsked, []bool]
}

// dayAsked is a date, or each user's own today.
type dayAsked struct {
	date  date.Date
	today bool
}

func (d dayAsked) of(u *User) date.Date {
	if d.today {
		return u.view.Today
	}
	return d.date
}

// LoadUsers reads users by id, in one round trip.
func LoadUsers(ctx context.Context, a *app.App, ids []string) ([]User, error) {
	records, err := a.Store.Read(ctx, ids, DetailFor(ctx))
	if err != nil {
		return nil, err
	}
	return newUsers(a, records, func(i int) string { return ids[i] })
}

// UsersOf returns the users of records that exist, and were read with DetailFor.
func UsersOf(a *app.App, records []store.Record) ([]User, error) {
	return newUsers(a, records, func(int) string { return "" })
}

// UserOf returns a lone user whose card is at hand, with its ledger.
func UserOf(a *app.App, view card.View) *User { return &User{view: view, roster: &roster{app: a}} }

func newUsers(a *app.App, records []store.Record, idOf func(int) string) ([]User, error) {
	r, now := &roster{app: a, users: make([]User, len(records))}, a.Now()
	for i, record := range records {
		c, err := checkin.Open(idOf(i), record, a.Rules)
		if err != nil {
			return nil, err
		}
		r.users[i] = User{view: c.View(a.Rules, now), roster: r, place: i, ref: record.Ref}
	}
	return r.users, nil
}

// DetailFor says how much of a record the request can need, so that one read serves all of it.
func DetailFor(ctx context.Context) store.Detail {
	request := graphql.GetOperationContext(ctx)
	if needsLedger(request.Operation.SelectionSet) ||
		slices.ContainsFunc(request.Doc.Fragments, func(f *ast.FragmentDefinition) bool { return needsLedger(f.SelectionSet) }) {
		return store.WithLedger
	}
	return store.CardOnly
}

func needsLedger(selections ast.SelectionSet) bool {
	return slices.ContainsFunc(selections, func(selection ast.Selection) bool {
		switch s := selection.(type) {
		case *ast.Field:
			return s.Name == "history" || s.Name == "points" && s.ObjectDefinition.Name == "CalendarDay" || needsLedger(s.SelectionSet)
		case *ast.InlineFragment:
			return needsLedger(s.SelectionSet)
		default:
			return false
		}
	})
}

// signedInOn returns whether each user signed in on a day.
func (r *roster) signedInOn(ctx context.Context, day dayAsked) ([]bool, error) {
	r.once.Do(func() { r.signedIn = dataloadgen.NewLoader(r.getBits, dataloadgen.WithWait(0)) })
	return r.signedIn.Load(ctx, day)
}

func (r *roster) getBits(ctx context.Context, days []dayAsked) ([][]bool, []error) {
	bits := make([]store.Bit, 0, len(days)*len(r.users))
	for _, day := range days {
		for i := range r.users {
			if u := &r.users[i]; u.known() {
				bits = append(bits, store.Bit{Ref: u.ref, Bitmap: store.SignIns.Day(day.of(u))})
			}
		}
	}
	values, err := r.app.Store.GetBits(ctx, bits)
	if err != nil {
		return nil, []error{err}
	}
	columns := make([][]bool, len(days))
	for d := range columns {
		columns[d] = make([]bool, len(r.users))
		for i := range r.users {
			if r.users[i].known() {
				columns[d][i], values = values[0], values[1:]
			}
		}
	}
	return columns, nil
}
