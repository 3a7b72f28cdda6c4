package redisstore

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"punchcard/internal/store"
)

func (r *request) time(t time.Time) *request { return r.int(int(t.UnixMilli())) }

func (r *request) message(m store.Message) { r.list(3).text(m.Queue).time(m.Due).bytes(m.Body) }

func messages(shard int, reply any) (messages []store.Message) {
	for _, item := range list(reply) {
		fields := list(item)
		messages = append(messages, store.Message{
			Ref: store.Ref{Shard: shard, Ordinal: uint32(integer(fields[0]))}, Seq: uint64(integer(fields[1])),
			Queue: text(fields[2]), Due: time.UnixMilli(int64(integer(fields[3]))), Body: blob(fields[4]),
		})
	}
	return messages
}

// userMessages puts one user's messages, which come from a hash, in the order they were queued.
func userMessages(shard int, reply any) []store.Message {
	mail := messages(shard, reply)
	slices.SortFunc(mail, func(a, b store.Message) int { return cmp.Compare(a.Seq, b.Seq) })
	return mail
}

// Claim implements store.Outbox. It keeps what it claimed before a shard failed.
func (s *Store) Claim(ctx context.Context, queue string, now, until time.Time, limit int) (claimed []store.Message, err error) {
	requests := s.everyShard(4, func(r *request) { r.text(queue).time(now).time(until) })
	start := rand.IntN(len(requests)) // so that no shard always comes last
	for _, call := range s.calls(slices.Concat(requests[start:], requests[:start])) {
		if len(claimed) >= limit {
			break
		}
		for _, r := range call {
			r.int(limit - len(claimed))
		}
		if err = s.run(ctx, claimScript, call); err != nil {
			break
		}
		for _, r := range call {
			claimed = append(claimed, messages(r.shard, r.reply)...)
		}
	}
	if len(claimed) > 0 {
		return claimed, nil
	}
	return nil, err
}

// Settle implements store.Outbox.
func (s *Store) Settle(ctx context.Context, done, again []store.Message) error {
	requests := make([]request, 0, len(done)+len(again))
	for _, m := range done {
		r := s.newRequest(m.Shard, 2)
		requests = append(requests, *r.int(int(m.Ordinal)).int(int(m.Seq)))
	}
	for _, m := range again {
		r := s.newRequest(m.Shard, 3)
		r.int(int(m.Ordinal)).int(int(m.Seq)).message(m)
		requests = append(requests, r)
	}
	_, err := s.ask(ctx, settleScript, requests...)
	return err
}

// Peek implements store.Outbox.
func (s *Store) Peek(ctx context.Context, queue string, shard, offset, limit int) ([]store.Message, error) {
	if limit < 1 {
		return nil, nil
	}
	r := s.newRequest(shard, 3)
	err := s.run(ctx, peekScript, []*request{r.text(queue).int(offset).int(limit)})
	return messages(shard, r.reply), err
}

// Queues implements store.Outbox.
func (s *Store) Queues(ctx context.Context) (map[string]int, error) {
	requests, err := s.ask(ctx, queuesScript, s.everyShard(0, func(*request) {})...)
	if err != nil {
		return nil, err
	}
	lengths := map[string]int{}
	for _, r := range requests {
		for pair := range slices.Chunk(list(r.reply), 2) {
			if length := integer(pair[1]); length > 0 {
				lengths[text(pair[0])] += length
			}
		}
	}
	return lengths, nil
}
