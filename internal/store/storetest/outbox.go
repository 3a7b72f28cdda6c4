package storetest

import (
	"time"

	"github.com/stretchr/testify/require"

	"punchcard/internal/store"
)

func bodies(messages []store.Message) (texts []string) {
	for _, m := range messages {
		texts = append(texts, string(m.Body))
	}
	return texts
}

func messages(f fixture) {
	ctx, ids, now := f.Context(), f.ids(2), time.UnixMilli(1_800_000_000_123)
	message := func(queue, body string) store.Message {
		return store.Message{Queue: queue, Due: now, Body: []byte(body)}
	}
	claim := func(at time.Time, limit int) []store.Message {
		claimed, err := f.s.Claim(ctx, "hook", at, at.Add(time.Minute), limit)
		require.NoError(f, err)
		return claimed
	}
	queues := func() map[string]int {
		lengths, err := f.s.Queues(ctx)
		require.NoError(f, err)
		return lengths
	}
	f.put(store.Write{ID: ids[0], Card: []byte("a"), Messages: []store.Message{message("hook", "1"), message("sql", "2")}})
	f.put(store.Write{ID: ids[1], Card: []byte("b"), Messages: []store.Message{message("hook", "3"), message("hook", "4")}})
	require.Equal(f, map[string]int{"hook": 3, "sql": 1}, queues())
	require.Equal(f, []string{"1", "2"}, bodies(f.read(ids[0]).Messages))

	require.Empty(f, claim(now.Add(-time.Millisecond), 10))
	first := claim(now, 2)
	require.Equal(f, []string{"1", "3"}, bodies(first))
	require.Equal(f, []string{"4"}, bodies(claim(now, 10)))
	require.Empty(f, claim(now, 10))
	require.Len(f, claim(now.Add(time.Minute), 10), 3, "leases end")

	first[0].Queue, first[0].Body = "dead", []byte("1 again")
	require.NoError(f, f.s.Settle(ctx, first[1:], first[:1]))
	dead, err := f.s.Peek(ctx, "dead", 0, 0, 10)
	require.NoError(f, err)
	require.Equal(f, []string{"1 again"}, bodies(dead))
	require.True(f, dead[0].Due.Equal(now.Add(time.Minute)))

	f.put(store.Write{ID: ids[0], Messages: []store.Message{message("sql", "erased")}})
	f.put(store.Write{ID: ids[0], Messages: []store.Message{message("sql", "restored")}})
	require.NoError(f, f.s.Settle(ctx, nil, first))
	require.Equal(f, map[string]int{"hook": 1, "sql": 2}, queues(), "what is gone stays gone")
	records, err := f.s.Scan(ctx, store.Ref{}, 10, store.WithMessages)
	require.NoError(f, err)
	require.Len(f, records, 3)
	require.Equal(f, []string{"erased"}, bodies(records[0].Messages))
	require.Equal(f, []string{"restored"}, bodies(records[2].Messages))
}
