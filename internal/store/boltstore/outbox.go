package boltstore

import (
	"bytes"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"punchcard/internal/store"
	"punchcard/internal/wire"
)

func (t *txn) nextSeq() uint64 {
	seq, err := t.bucket(messagesBucket).NextSequence()
	if err != nil {
		t.err = err
	}
	return seq
}

func (t *txn) enqueue(m store.Message) {
	stored := append(wire.AppendInt(wire.AppendBytes(nil, m.Queue), int(m.Due.UnixMilli())), m.Body...)
	t.put(messagesBucket, messageKey(m.Ref, m.Seq), stored)
	t.put(dueBucket, dueKey(m), number(m.Ordinal))
	t.put(queuesBucket, []byte(m.Queue), number(numberOf(t.get(queuesBucket, []byte(m.Queue)))+1))
}

// dequeue removes a message, which must be as it is stored.
func (t *txn) dequeue(m store.Message) {
	t.put(messagesBucket, messageKey(m.Ref, m.Seq), nil)
	t.put(dueBucket, dueKey(m), nil)
	var length []byte
	if left := numberOf(t.get(queuesBucket, []byte(m.Queue))) - 1; left > 0 {
		length = number(left)
	}
	t.put(queuesBucket, []byte(m.Queue), length)
}

func decodeMessage(ref store.Ref, seq uint64, stored []byte) store.Message {
	r := wire.Reader{Rest: stored}
	m := store.Message{Ref: ref, Seq: seq, Queue: r.Text(), Due: time.UnixMilli(int64(r.Int()))}
	m.Body = bytes.Clone(r.Rest)
	return m
}

func (t *txn) messagesOf(ref store.Ref) (messages []store.Message) {
	prefix := refKey(ref)
	for key, stored := range t.scan(messagesBucket, prefix, prefix) {
		messages = append(messages, decodeMessage(ref, order.Uint64(key[len(prefix):]), stored))
	}
	return messages
}

// queued returns part of a shard's queue, up to the messages that are due at the given time.
func (t *txn) queued(queue string, shard, offset, limit int, dueBy uint64) (messages []store.Message) {
	prefix := queueKey(queue, shard)
	for key, ordinal := range t.scan(dueBucket, prefix, prefix) {
		if len(messages) >= limit || order.Uint64(key[len(prefix):]) > dueBy {
			break
		}
		if offset--; offset < 0 {
			ref, seq := store.Ref{Shard: shard, Ordinal: numberOf(ordinal)}, order.Uint64(key[len(prefix)+8:])
			messages = append(messages, decodeMessage(ref, seq, t.get(messagesBucket, messageKey(ref, seq))))
		}
	}
	return messages
}

// Claim implements store.Outbox.
func (s *Store) Claim(ctx context.Context, queue string, now, until time.Time, limit int) (claimed []store.Message, err error) {
	err = s.update(ctx, func(t *txn) error {
		start := rand.IntN(s.shards) // so that no shard always comes last
		for i := 0; i < s.shards && len(claimed) < limit; i++ {
			for _, m := range t.queued(queue, (start+i)%s.shards, 0, limit-len(claimed), uint64(now.UnixMilli())) {
				t.dequeue(m)
				m.Due = until
				t.enqueue(m)
				claimed = append(claimed, m)
			}
		}
		return nil
	})
	return claimed, err
}

// Settle implements store.Outbox.
func (s *Store) Settle(ctx context.Context, done, again []store.Message) error {
	return s.update(ctx, func(t *txn) error {
		for i, m := range slices.Concat(done, again) {
			if stored := t.get(messagesBucket, messageKey(m.Ref, m.Seq)); stored != nil {
				t.dequeue(decodeMessage(m.Ref, m.Seq, stored))
				if i >= len(done) {
					t.enqueue(m)
				}
			}
		}
		return nil
	})
}

// Peek implements store.Outbox.
func (s *Store) Peek(ctx context.Context, queue string, shard, offset, limit int) (messages []store.Message, err error) {
	err = s.view(ctx, func(t *txn) { messages = t.queued(queue, shard, offset, limit, ^uint64(0)) })
	return messages, err
}

// Queues implements store.Outbox.
func (s *Store) Queues(ctx context.Context) (map[string]int, error) {
	lengths := map[string]int{}
	return lengths, s.view(ctx, func(t *txn) {
		for queue, length := range t.scan(queuesBucket, nil, nil) {
			lengths[string(queue)] = int(numberOf(length))
		}
	})
}
