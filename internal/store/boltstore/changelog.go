package boltstore

import (
	"math/rand/v2"
	"slices"

	"punchcard/internal/store"
)

const changesKept = 4096

// changeLog is a shard's latest changes. It lives in memory, because every reader goes through the
// process that holds the file; its random mark keeps positions from repeating after a restart.
type changeLog struct {
	mark    uint64
	dropped int
	changes []store.Change
}

type shardChange struct {
	shard int
	store.Change
}

func newChangeLogs(shards int) []changeLog {
	logs := make([]changeLog, shards)
	for i := range logs {
		logs[i].mark = rand.Uint64() | 1 // it only tells logs apart
	}
	return logs
}

func (l *changeLog) add(change store.Change) {
	if len(l.changes) == 2*changesKept {
		l.dropped += changesKept
		l.changes = slices.Delete(l.changes, 0, changesKept)
	}
	l.changes = append(l.changes, change)
}

func (l *changeLog) since(position store.Position) store.Fetched {
	fetched := store.Fetched{Position: store.Position{Offset: l.dropped + len(l.changes), Mark: l.mark}}
	if position.Mark != l.mark || position.Offset < l.dropped {
		fetched.Lost = true
	} else {
		fetched.Changes = append(fetched.Changes, l.changes[position.Offset-l.dropped:]...)
	}
	return fetched
}
