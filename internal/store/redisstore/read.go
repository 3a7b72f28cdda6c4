package redisstore

import (
	"bytes"
	"context"
	"slices"

	"punchcard/internal/store"
	"punchcard/internal/store/redisstore/redislink"
)

// A read of more users than this fills a call by itself.
const maxSharedReads = 16

// Read implements store.Users.
func (s *Store) Read(ctx context.Context, ids []string, detail store.Detail) ([]store.Record, error) {
	return s.read(ctx, readScript, s.readRequests(ids, detail))
}

// Confirm implements store.Confirmer. It costs nothing where there are no replicas.
func (s *Store) Confirm(ctx context.Context, ids []string, records []store.Record) error {
	if !s.link.Replicated() {
		return nil
	}
	durable, err := s.read(ctx, confirmScript, s.readRequests(ids, store.CardOnly))
	if err == nil && !slices.EqualFunc(records, durable, func(a, b store.Record) bool { return bytes.Equal(a.Card, b.Card) }) {
		return store.ErrConflict
	}
	return err
}

func (s *Store) readRequests(ids []string, detail store.Detail) []request {
	requests := make([]request, len(ids))
	for i, id := range ids {
		hash := bucketHash(id)
		requests[i] = s.newRequest(store.ShardOf(id, s.Shards()), 3)
		requests[i].int(int(detail)).text(id).bytes(hash[:])
	}
	return requests
}

// ReadAt implements store.Users.
func (s *Store) ReadAt(ctx context.Context, refs []store.Ref, detail store.Detail) ([]store.Record, error) {
	requests := make([]request, len(refs))
	for i, ref := range refs {
		requests[i] = s.newRequest(ref.Shard, 2)
		requests[i].int(int(detail)).int(int(ref.Ordinal))
	}
	return s.read(ctx, readScript, requests)
}

func (s *Store) read(ctx context.Context, script *redislink.Script, requests []request) ([]store.Record, error) {
	err := s.each(s.calls(requests), func(call []*request) error {
		if len(call) > maxSharedReads || ctx.Err() != nil {
			return s.run(ctx, script, call)
		}
		return s.lanes[s.laneOf(call[0].shard)][script].Do(call)
	})
	if err != nil {
		return nil, err
	}
	records := make([]store.Record, len(requests))
	for i, r := range requests {
		var fields [4]any
		copy(fields[:], list(r.reply))
		records[i] = store.Record{
			Ref:  store.Ref{Shard: r.shard, Ordinal: uint32(integer(fields[0]))},
			Card: blob(fields[1]), Ledger: blob(fields[2]), Messages: userMessages(r.shard, fields[3]),
		}
	}
	return records, nil
}

// Scan implements store.Users.
func (s *Store) Scan(ctx context.Context, from store.Ref, limit int, detail store.Detail) ([]store.Record, error) {
	r := s.newRequest(from.Shard, 3)
	r.int(int(detail)).int(int(from.Ordinal)).int(limit)
	if err := s.run(ctx, scanScript, []*request{&r}); err != nil {
		return nil, err
	}
	pages, count := list(r.reply), 0
	for _, page := range pages {
		count += len(list(list(page)[0]))
	}
	records := make([]store.Record, 0, count)
	for _, page := range pages {
		cards, ledgers, mail := list(list(page)[0]), list(list(page)[1]), list(list(page)[2])
		for i, card := range cards {
			record := store.Record{Ref: from, Card: blob(card)}
			if i < len(ledgers) {
				record.Ledger = blob(ledgers[i])
			}
			if i < len(mail) {
				record.Messages = userMessages(from.Shard, mail[i])
			}
			records = append(records, record)
			from.Ordinal++
		}
	}
	return records, nil
}
