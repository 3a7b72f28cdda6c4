// Command textbook is the yardstick for serving: daily sign-ins written the way the
// tutorials write them (per-day bitmaps, one GETBIT a day, a 1 ms loader). With NOOP=1 the
// resolvers touch no store, which gives the ceiling of stock gqlgen for the same replies.
package main

import (
	"context"
	"log"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/redis/go-redis/v9"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vikstrous/dataloadgen"
)

var (
	rdb  = redis.NewClient(&redis.Options{Addr: os.Getenv("REDIS"), PoolSize: 64})
	noop = os.Getenv("NOOP") != ""
)

type bit struct {
	day  string
	user int64
}
type loaderKey struct{}

func getBits(ctx context.Context, keys []bit) ([]bool, []error) {
	cmds, err := rdb.Pipelined(ctx, func(p redis.Pipeliner) error {
		for _, k := range keys {
			p.GetBit(ctx, "day:"+k.day, k.user)
		}
		return nil
	})
	if err != nil {
		return nil, []error{err}
	}
	out := make([]bool, len(keys))
	for i, c := range cmds {
		out[i] = c.(*redis.IntCmd).Val() == 1
	}
	return out, nil
}

// lastDays reads n days, newest first, starting skip days ago.
func lastDays(ctx context.Context, u *User, skip, n int) ([]bit, []bool, error) {
	id, _ := strconv.ParseInt(u.ID, 10, 64)
	keys, now := make([]bit, n), time.Now().UTC()
	for i := range keys {
		keys[i] = bit{now.AddDate(0, 0, -skip-i).Format(time.DateOnly), id}
	}
	if noop {
		return keys, make([]bool, n), nil
	}
	bits, err := ctx.Value(loaderKey{}).(*dataloadgen.Loader[bit, bool]).LoadAll(ctx, keys)
	return keys, bits, err
}

type root struct{}
type query struct{}
type mutation struct{}
type user struct{}

func (root) Query() QueryResolver       { return query{} }
func (root) Mutation() MutationResolver { return mutation{} }
func (root) User() UserResolver         { return user{} }

func (query) User(_ context.Context, id string) (*User, error) { return &User{ID: id}, nil }

func (query) Users(_ context.Context, ids []string) ([]*User, error) {
	out := make([]*User, len(ids))
	for i, id := range ids {
		out[i] = &User{ID: id}
	}
	return out, nil
}

func (mutation) SignIn(ctx context.Context, in SignInInput) (*SignInPayload, error) {
	id, _ := strconv.ParseInt(*in.UserID, 10, 64)
	day := time.Now().UTC().Format(time.DateOnly)
	payload := &SignInPayload{Date: day, User: &User{ID: *in.UserID}}
	if noop {
		return payload, nil
	}
	return payload, rdb.SetBit(ctx, "day:"+day, id, 1).Err()
}

func (user) SignedIn(ctx context.Context, u *User) (bool, error) {
	_, bits, err := lastDays(ctx, u, 0, 1)
	return err == nil && bits[0], err
}

func (user) Streak(ctx context.Context, u *User) (*Streak, error) {
	for n := 0; ; n += 31 {
		_, bits, err := lastDays(ctx, u, n, 31)
		if err != nil {
			return nil, err
		}
		for i, set := range bits {
			if !set {
				return &Streak{Current: n + i}, nil
			}
		}
	}
}

func (user) Calendar(ctx context.Context, u *User) (*Calendar, error) {
	keys, bits, err := lastDays(ctx, u, 0, 31)
	if err != nil {
		return nil, err
	}
	c := &Calendar{}
	for i, k := range keys {
		day := &CalendarDay{Date: k.day, Status: "MISSED"}
		if bits[i] {
			day.Status = "SIGNED_IN"
			c.SignedInCount++
		}
		c.Days = append(c.Days, day)
	}
	return c, nil
}

func main() {
	srv := handler.New(NewExecutableSchema(Config{Resolvers: root{}}))
	srv.AddTransport(transport.POST{})
	srv.SetQueryCache(lru.New[*ast.QueryDocument](100))
	log.Fatal(http.ListenAndServe(os.Getenv("LISTEN"), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		loader := dataloadgen.NewLoader(getBits, dataloadgen.WithWait(time.Millisecond))
		srv.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), loaderKey{}, loader)))
	})))
}
