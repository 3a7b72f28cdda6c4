package main

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"punchcard/bench/figures"
	"punchcard/bench/rig"
	"punchcard/internal/date"
	"punchcard/internal/demo"
)

// answer is one side's counts, and how long they took.
type answer struct {
	counts  []int
	seconds float64
}

// contest is the reports suite's two sides, which hold the same crowd.
type contest struct {
	*bench
	crowd    demo.Population
	store    *rig.Store
	bitmaps  *rig.Redis
	table    *figures.Table
	signedIn int
}

func (b *bench) reportsSuite(ctx context.Context) (err error) {
	c := &contest{bench: b, crowd: b.Crowd(b.large)}
	asked := wanted(b, questions(c.crowd.Days.To), func(q question) string { return q.name })
	if len(asked) == 0 {
		return nil
	}
	if c.bitmaps, err = b.StartBitmaps(ctx, c.crowd); err != nil {
		return err
	}
	defer c.bitmaps.Stop()
	if err := needRedis8(ctx, c.bitmaps); err != nil {
		return err
	}
	if c.store, err = b.FullStore(ctx, rig.OnRedis, c.crowd, rig.UUID); err != nil {
		return err
	}
	defer c.store.Close()

	c.table = newTable(fmt.Sprintf("%s users over %d days. Ratios are Punchcard's speed over the peer's.", figures.Count(b.large), rig.HistoryDays),
		"Report", "Peer", "Peer's time", "Punchcard", "Ratio", "Goal", "Cold", "Cold ratio")
	for _, q := range asked {
		if q.onRedis == nil {
			err = c.againstClickHouse(ctx, q)
		} else {
			err = c.against(ctx, q, "Redis", func(r date.Range) (answer, error) {
				return askRedis(ctx, c.bitmaps, date.Range{From: c.crowd.Days.From, To: b.Today}, func(p *bitops) { q.onRedis(p, r) })
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// needRedis8 refuses a weaker peer: BITOP and BITCOUNT were slower before.
func needRedis8(ctx context.Context, peer *rig.Redis) error {
	version, err := peer.Info(ctx, "Server", "redis_version")
	if err != nil {
		return err
	}
	major, _, _ := strings.Cut(version, ".")
	if n, _ := strconv.Atoi(major); n < 8 {
		return fmt.Errorf("the peer must be Redis 8 or later, not %s: name one with --redis-server", version)
	}
	return nil
}

func (c *contest) againstClickHouse(ctx context.Context, q question) error {
	if _, missing := exec.LookPath(rig.ClickHouseProgram); missing != nil {
		c.table.Row(q.name, "not measured: "+rig.ClickHouseProgram+" is not on the PATH", "", "", "", "", "", "")
		return nil //nolint:nilerr // the row says so
	}
	peer, err := c.StartClickHouse(ctx, c.crowd)
	if err != nil {
		return err
	}
	defer peer.Stop()
	return c.against(ctx, q, "ClickHouse "+peer.Version, func(r date.Range) (best answer, err error) {
		for table := range rig.ClickHouseTables {
			pairs, seconds, err := peer.Ask(ctx, fmt.Sprintf(`SELECT days, count() FROM (SELECT count() AS days FROM %s
				WHERE day BETWEEN '%s' AND '%s' GROUP BY user) GROUP BY days`, table, r.From, r.To))
			if err != nil {
				return answer{}, err
			}
			if best.counts == nil || seconds < best.seconds {
				best = answer{make([]int, r.Len()), seconds}
				for pair := range slices.Chunk(pairs, 2) {
					best.counts[pair[0]-1] = pair[1]
				}
			}
		}
		return best, nil
	})
}

// against asks a new server the first range cold, fills its cache, and then asks the others.
func (c *contest) against(ctx context.Context, q question, peerName string, peer func(date.Range) (answer, error)) error {
	server, err := c.Serve(ctx, c.store)
	if err != nil {
		return err
	}
	defer server.Stop()
	client, err := server.Dial(ctx)
	if err != nil {
		return err
	}
	defer client.Close()
	ours := func(r date.Range) (answer, error) {
		if err := c.signIn(ctx, client); err != nil {
			return answer{}, err
		}
		reply, err := client.Ask(q.text(r))
		return answer{reply.Numbers(), reply.Seconds}, err
	}

	cold, _, err := race(q, q.ranges[:1], ours, peer)
	if err != nil {
		return err
	}
	if err := c.warmUp(ctx, client, q); err != nil {
		return err
	}
	warm, theirs, err := race(q, q.ranges[1:], ours, peer)
	if err != nil {
		return err
	}
	ratios := theirs.Over(warm)
	c.table.Row(q.name, peerName, figures.Time(theirs.Median()), figures.Time(warm.Median()), figures.Ratio(ratios),
		figures.AtLeast(q.goal, ratios.Median()), figures.Time(cold[0]), figures.Ratio(figures.Sample{theirs.Median() / cold[0]}))

	return c.SaveProfile(ctx, server, q.name, func() error {
		_, err := ours(q.ranges[c.signedIn%len(q.ranges)])
		return err
	})
}

// warmUp fills the day cache, and repeats the cold range for a second, since a new process pays a
// page fault for all the memory that it touches.
func (c *contest) warmUp(ctx context.Context, client *rig.Client, q question) error {
	if _, err := client.Ask(fmt.Sprintf(stickinessQuery, span(c.crowd.Days))); err != nil {
		return err
	}
	ctx, stop := context.WithTimeout(ctx, time.Second)
	defer stop()
	return rig.Repeat(ctx, func() error {
		_, err := client.Ask(q.text(q.ranges[0]))
		return err
	})
}

// race asks the sides each range in turn, and returns their times if they agree. The peer goes
// second, since it must see the sign-in that comes before each of our answers.
func race(q question, ranges []date.Range, ours, peer func(date.Range) (answer, error)) (ourTimes, peerTimes figures.Sample, err error) {
	for _, r := range ranges {
		our, err := ours(r)
		if err != nil {
			return nil, nil, err
		}
		their, err := peer(r)
		if err != nil {
			return nil, nil, err
		}
		if err := agree(q.text(r), our.counts, their.counts); err != nil {
			return nil, nil, err
		}
		ourTimes, peerTimes = append(ourTimes, our.seconds), append(peerTimes, their.seconds)
	}
	return ourTimes, peerTimes, nil
}

// signIn signs the next user in on both sides.
func (c *contest) signIn(ctx context.Context, client *rig.Client) error {
	n := c.signedIn
	c.signedIn++
	if err := c.bitmaps.Client.SetBit(ctx, rig.DayKey(c.Today), int64(n), 1).Err(); err != nil {
		return err
	}
	_, err := client.Ask(fmt.Sprintf(`mutation {signIn(input: {userId: %q}) {userError {code}}}`, rig.UUID.Of(n)))
	return err
}
