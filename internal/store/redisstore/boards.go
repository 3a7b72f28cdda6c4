package redisstore

import (
	"context"
	"slices"

	"punchcard/internal/store"
)

// Leaders implements store.Boards.
func (s *Store) Leaders(ctx context.Context, number, limit int) ([]store.Board, error) {
	requests, err := s.ask(ctx, leadersScript, s.everyShard(2, func(r *request) {
		r.int(number).int(limit + 1).weight += limit / 2
	})...)
	if err != nil {
		return nil, err
	}
	boards := make([]store.Board, len(requests))
	for shard, r := range requests {
		board := store.Board{Floor: integer(list(r.reply)[0])}
		for pair := range slices.Chunk(list(list(r.reply)[1]), 2) {
			board.Leaders = append(board.Leaders, store.Leader{Ordinal: uint32(integer(pair[0])), Score: integer(pair[1])})
		}
		boards[shard] = board.Cut(limit)
	}
	return boards, nil
}

// Revise implements store.Boards.
func (s *Store) Revise(ctx context.Context, revision store.Revision) error {
	r := s.newRequest(revision.Shard, 5)
	r.int(revision.Board).list(len(revision.Lower))
	for _, lowering := range revision.Lower {
		r.list(3).int(int(lowering.Ordinal)).int(lowering.Score).bytes(lowering.Card)
	}
	r.int(int(revision.Open)).list(len(revision.Offer))
	for _, leader := range revision.Offer {
		r.list(2).int(int(leader.Ordinal)).int(leader.Score)
	}
	r.int(int(revision.Close))
	_, err := s.ask(ctx, reviseScript, r)
	return err
}
