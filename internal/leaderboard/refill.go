package leaderboard

import (
	"context"
	"math/rand/v2"
	"slices"

	"punchcard/internal/store"
)

// refill scans the shards whose boards cannot settle the result, and rebuilds those boards.
func (q *query) refill(ctx context.Context) error {
	select {
	case q.refilling <- struct{}{}:
		defer func() { <-q.refilling }()
	case <-ctx.Done():
		return store.Failed(ctx.Err())
	}
	unsure, err := q.readBoards(ctx, store.BoardSize)
	if err != nil {
		return err
	}
	for _, shard := range unsure {
		token := rand.Uint32() | 1 // it only tells refills apart
		q.revise(ctx, store.Revision{Shard: shard, Open: token})
		leaders, err := q.scan(ctx, shard)
		if err != nil {
			return err
		}
		q.revise(ctx, store.Revision{Shard: shard, Offer: leaders, Close: token})
	}
	return nil
}

// scan considers every user of a shard, and returns one more of the best than its board holds.
func (q *query) scan(ctx context.Context, shard int) ([]store.Leader, error) {
	var leaders []store.Leader
	for records, err := range store.Pages(ctx, q.store, shard, store.CardOnly) {
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			score, err := q.consider(record)
			if err != nil {
				return nil, err
			}
			if score > 0 {
				leaders = append(leaders, store.Leader{Ordinal: record.Ordinal, Score: score})
			}
		}
		slices.SortFunc(leaders, func(a, b store.Leader) int { return b.Score - a.Score })
		leaders = leaders[:min(len(leaders), store.BoardSize+1)]
	}
	return leaders, nil
}
