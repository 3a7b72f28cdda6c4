package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"punchcard/bench/figures"
	"punchcard/bench/rig"
	"punchcard/internal/date"
)

const (
	importGoal = 2
	// The crowd makes about this many rows for each user.
	rowsPerUser = 11.8
)

func (b *bench) importSuite(ctx context.Context) error {
	table := newTable("Imports into an empty store. Ratios are Punchcard's rate over that of `redis-cli --pipe`. CPU includes Redis's.",
		"Rows", "Store", "redis-cli", "CPU", "Punchcard", "CPU", "Rows a second", "Peak memory", "Ratio", "Goal")
	for i, rows := range b.importRows {
		// The larger import is long enough to stand on one turn.
		rounds := []int{b.rounds, 1}[i]
		if b.wants(fmt.Sprintf("import %d rows", rows)) {
			if err := b.importRace(ctx, rig.HistoryOf(b.Crowd(int(float64(rows)/rowsPerUser))), rounds, table); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) importRace(ctx context.Context, history rig.History, rounds int, table *figures.Table) error {
	csv, commands := b.Temp("rows.csv"), b.Temp("rows.resp")
	defer os.Remove(csv)
	defer os.Remove(commands)
	if err := history.WriteCSV(csv, rig.Dense.Of); err != nil {
		return err
	}
	if err := history.Write(commands, "", setBitWriter(history.Days)); err != nil {
		return err
	}
	turns, err := inTurns(rounds, 1+len(b.stores), func(side int) (rig.Finished, error) {
		if side == 0 {
			return b.pipe(ctx, commands, history)
		}
		store, err := b.EmptyStore(ctx, b.stores[side-1])
		if err != nil {
			return rig.Finished{}, err
		}
		defer store.Close()
		return b.importChecked(ctx, store, csv, history)
	})
	if err != nil {
		return err
	}

	_, rows := history.Counts()
	seconds := func(f rig.Finished) float64 { return f.Seconds }
	cpu := func(turns []rig.Finished) string {
		return figures.Time(figures.Of(turns, func(f rig.Finished) float64 { return f.CPUSeconds }).Median())
	}
	theirs := figures.Of(turns[0], seconds)
	for i, kind := range b.stores {
		ours, peak := figures.Of(turns[i+1], seconds), figures.Of(turns[i+1], func(f rig.Finished) float64 { return f.PeakHeapBytes })
		ratios := theirs.Over(ours)
		table.Row(figures.Count(rows), string(kind), figures.Time(theirs.Median()), cpu(turns[0]), figures.Time(ours.Median()), cpu(turns[i+1]),
			figures.Number(float64(rows)/ours.Median()), figures.Megabytes(peak.Median()), figures.Ratio(ratios), figures.AtLeast(importGoal, ratios.Median()))
	}
	return nil
}

// setBitWriter encodes rows in Redis's protocol beforehand, so that the peer parses no CSV.
func setBitWriter(days date.Range) func([]byte, int, date.Date) []byte {
	var starts []string
	for d := days.From; d <= days.To; d++ {
		starts = append(starts, fmt.Sprintf("*4\r\n$6\r\nSETBIT\r\n$%d\r\n%s\r\n$", len(rig.DayKey(d)), rig.DayKey(d)))
	}
	return func(b []byte, n int, d date.Date) []byte {
		offset := strconv.Itoa(n)
		b = strconv.AppendInt(append(b, starts[d-days.From]...), int64(len(offset)), 10)
		return append(append(append(b, "\r\n"...), offset...), "\r\n$1\r\n1\r\n"...)
	}
}

// runOn runs a command, and adds the CPU time of the new Redis that it fills, if there is one.
func runOn(redis *rig.Redis, cmd *exec.Cmd) (rig.Finished, error) {
	finished, err := rig.Run(cmd)
	if err != nil || redis == nil {
		return finished, err
	}
	usage, err := redis.Usage()
	finished.CPUSeconds += usage.CPUSeconds
	return finished, err
}

// pipe times redis-cli on a file of commands, and checks what it stored.
func (b *bench) pipe(ctx context.Context, commands string, history rig.History) (rig.Finished, error) {
	server, err := exec.LookPath(b.RedisServer)
	if err != nil {
		return rig.Finished{}, err
	}
	redis, err := b.StartRedis(ctx)
	if err != nil {
		return rig.Finished{}, err
	}
	defer redis.Stop()
	file, err := os.Open(commands)
	if err != nil {
		return rig.Finished{}, err
	}
	defer file.Close()
	cmd := exec.CommandContext(ctx, filepath.Join(filepath.Dir(server), "redis-cli"), "-h", "127.0.0.1", "-p", redis.Port, "--pipe")
	cmd.Stdin = file
	finished, err := runOn(redis, cmd)
	if err != nil {
		return rig.Finished{}, err
	}
	stored, err := askRedis(ctx, redis, history.Days, func(p *bitops) {
		for _, key := range p.keys(rig.DayKey, history.Days) {
			p.count(key)
		}
	})
	if err != nil {
		return rig.Finished{}, err
	}
	daily, _ := history.Counts()
	return finished, agree("each day's count in Redis", stored.counts, daily)
}

// importChecked times punchcard import on a history's file, and checks what it stored.
func (b *bench) importChecked(ctx context.Context, store *rig.Store, csv string, history rig.History) (rig.Finished, error) {
	finished, err := runOn(store.Redis, b.Punchcard(ctx, store, "import", csv))
	if err != nil {
		return rig.Finished{}, err
	}
	return finished, b.checkHolds(ctx, store, history)
}

// checkHolds compares a store's count of each day with a history's.
func (b *bench) checkHolds(ctx context.Context, store *rig.Store, history rig.History) error {
	server, err := b.Serve(ctx, store)
	if err != nil {
		return err
	}
	defer server.Stop()
	query := fmt.Sprintf(`{cohort {activeUsers(range: %s) {count}}}`, span(history.Days))
	reply, err := server.Ask(ctx, query)
	if err != nil {
		return err
	}
	daily, _ := history.Counts()
	return agree(query, reply.Numbers(), daily)
}
