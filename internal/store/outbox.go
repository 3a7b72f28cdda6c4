package store

import (
	"context"
	"time"
)

// Message is something to be sent about a user, queued by the commit that caused it. Ref and Seq
// identify it; Seq rises within a shard.
type Message struct {
	Ref
	Seq   uint64
	Queue string
	Due   time.Time // kept to the millisecond
	Body  []byte
}

// Outbox keeps messages in named queues until they are removed or their user is erased.
type Outbox interface {
	// Claim returns up to limit messages of a queue that are due at now, and makes them due at until,
	// so that no other server takes them meanwhile. Within a shard the longest due come first.
	Claim(ctx context.Context, queue string, now, until time.Time, limit int) ([]Message, error)
	// Settle removes the messages in done, and stores the Queue, Due and Body of those in again.
	// A message that is gone stays gone.
	Settle(ctx context.Context, done, again []Message) error
	// Peek returns part of one shard's queue, earliest due first, and changes nothing.
	Peek(ctx context.Context, queue string, shard, offset, limit int) ([]Message, error)
	// Queues returns the length of every queue that is not empty.
	Queues(ctx context.Context) (map[string]int, error)
}
