package main

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"punchcard/bench/rig"
	"punchcard/internal/date"
)

// BITOP leaves its fast path when it is given too many sources.
const maxSources = 10

// nobody stands for a bitmap with no day in it, on which no command is spent.
const nobody = ""

// bitops answers a report the way Redis does best: one pipeline of BITOP and BITCOUNT.
type bitops struct {
	ctx  context.Context
	pipe redis.Pipeliner
	// stored are the days that have a bitmap; the last is today.
	stored date.Range
	counts []*redis.IntCmd
}

// askRedis times one pipeline, and returns its counts. Scratch keys are left for the next to overwrite.
func askRedis(ctx context.Context, peer *rig.Redis, stored date.Range, plan func(*bitops)) (answer, error) {
	p := &bitops{ctx: ctx, pipe: peer.Client.Pipeline(), stored: stored}
	plan(p)
	began := time.Now()
	_, err := p.pipe.Exec(ctx)
	result := answer{seconds: time.Since(began).Seconds()}
	for _, count := range p.counts {
		result.counts = append(result.counts, int(count.Val()))
	}
	return result, err
}

func (p *bitops) everyDay(r date.Range) { p.count(p.and("all", p.keys(rig.DayKey, r)...)) }

func (p *bitops) anyDay(r date.Range) { p.count(p.or("any", p.keys(rig.DayKey, r)...)) }

// retention gives each row's size, then those of its cells that have begun.
func (p *bitops) retention(r date.Range, grid date.Grid, cells int, firstEver bool) {
	unions := map[int]string{}
	active := func(period int) string {
		if _, ok := unions[period]; !ok {
			unions[period] = p.or("active:"+strconv.Itoa(period), p.keys(rig.DayKey, grid.Span(period))...)
		}
		return unions[period]
	}
	now := grid.Index(p.stored.To)
	for row := grid.Index(r.From); row <= min(grid.Index(r.To), now); row++ {
		var entered string
		if firstEver {
			entered = p.or("entered", p.keys(rig.FirstKey, grid.Span(row))...)
		} else {
			entered = active(row)
		}
		// The first cell is the row's size.
		p.count(entered)
		p.counts = append(p.counts, p.counts[len(p.counts)-1])
		for period := row + 1; period <= min(row+cells-1, now); period++ {
			p.count(p.and("cell", entered, active(period)))
		}
	}
}

// rolling makes a union for each point.
func (p *bitops) rolling(r date.Range) {
	for d := r.From; d <= r.To; d++ {
		p.anyDay(date.Range{From: d - window + 1, To: d})
	}
}

// rollingShared cuts time into blocks of one window, so that each point is a suffix of one block
// with a prefix of the next.
func (p *bitops) rollingShared(r date.Range) {
	day := func(d date.Date) []string { return p.keys(rig.DayKey, date.Range{From: d, To: d}) }
	for end := r.From; end <= r.To; end += window {
		var suffixes [window + 1]string
		for i := window - 1; i >= 0; i-- {
			suffixes[i] = p.or("suffix:"+strconv.Itoa(i), append(day(end-window+1+date.Date(i)), suffixes[i+1])...)
		}
		p.count(suffixes[0])
		prefix := nobody
		for i := date.Date(1); i < window && end+i <= r.To; i++ {
			prefix = p.or("prefix", append(day(end+i), prefix)...)
			p.count(p.or("any", suffixes[i], prefix))
		}
	}
}

func (p *bitops) keys(key func(date.Date) string, r date.Range) (keys []string) {
	r = r.Within(p.stored)
	for d := r.From; d <= r.To; d++ {
		keys = append(keys, key(d))
	}
	return keys
}

func (p *bitops) and(into string, keys ...string) string {
	if slices.Contains(keys, nobody) {
		return nobody
	}
	return p.combine(p.pipe.BitOpAnd, into, keys)
}

func (p *bitops) or(into string, keys ...string) string {
	return p.combine(p.pipe.BitOpOr, into, slices.DeleteFunc(keys, func(key string) bool { return key == nobody }))
}

// combine returns the key that holds the result.
func (p *bitops) combine(op func(context.Context, string, ...string) *redis.IntCmd, into string, keys []string) string {
	for len(keys) > 1 {
		n := min(len(keys), maxSources)
		op(p.ctx, into, keys[:n]...)
		keys = append([]string{into}, keys[n:]...)
	}
	if len(keys) == 0 {
		return nobody
	}
	return keys[0]
}

func (p *bitops) count(key string) {
	if key == nobody {
		p.counts = append(p.counts, redis.NewIntResult(0, nil))
		return
	}
	p.counts = append(p.counts, p.pipe.BitCount(p.ctx, key, nil))
}
