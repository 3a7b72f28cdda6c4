package importer

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"punchcard/internal/progress"
	"punchcard/internal/store"
	"punchcard/internal/wire"
)

const (
	// With fewer shards than this, each is split, so that a part stays a small share of the input.
	minParts = 64
	// spillMemory is how much of the rows stays in memory. A small import never touches the disk.
	spillMemory = 16 << 20
)

// spill sets rows aside in parts. All of a user's rows are in one part, and all of a part's users
// in one shard.
type spill struct {
	parts []part
	rows  int
	file  *os.File
	size  int64
	err   error
}

type part struct {
	blocks []block
	tail   []byte
}

type block struct {
	offset int64
	size   int
}

func newSpill(shards int) *spill {
	return &spill{parts: make([]part, (minParts+shards-1)/shards*shards)}
}

// add keeps a failure for gather to return.
func (s *spill) add(id string, data []byte) {
	p := &s.parts[store.ShardOf(id, len(s.parts))]
	p.tail = wire.AppendBytes(wire.AppendBytes(p.tail, id), data)
	s.rows++
	if len(p.tail)*len(s.parts) >= spillMemory {
		if s.err == nil {
			s.err = spillFailed(s.flush(p))
		}
		p.tail = p.tail[:0]
	}
}

func (s *spill) flush(p *part) (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "punchcard-import-"); err != nil {
			return err
		}
		// Where an open file can be removed, even a killed import leaves no ids behind.
		_ = os.Remove(s.file.Name())
	}
	p.blocks = append(p.blocks, block{s.size, len(p.tail)})
	s.size += int64(len(p.tail))
	_, err = s.file.Write(p.tail)
	return err
}

func spillFailed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("setting rows aside (TMPDIR chooses where): %w", err)
}

func (s *spill) discard() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

// user is what was made of one user's rows.
type user[T any] struct {
	id    string
	value T
}

// gather folds each user's rows, in the order they were added, and passes each part's users to use
// in order of id. It works on a few parts at once, so that the store is never idle.
func gather[T any](ctx context.Context, s *spill, bar progress.Bar, fold func(*user[T], []byte), use func(context.Context, []user[T]) error) error {
	defer bar.Done()
	if s.err != nil {
		return s.err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(2*runtime.GOMAXPROCS(0), 8))
	var lastSize atomic.Int64 // parts are of much the same size
	for i := range s.parts {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			users, rows, err := gatherPart(s.file, &s.parts[i], int(lastSize.Load()), fold)
			if err != nil || len(users) == 0 {
				return err
			}
			lastSize.Store(int64(len(users)))
			defer bar.Add(rows)
			return use(ctx, users)
		})
	}
	return group.Wait()
}

func gatherPart[T any](file *os.File, p *part, expected int, fold func(*user[T], []byte)) (users []user[T], rows int, err error) {
	users = make([]user[T], 0, expected+expected/16)
	places, place := make(map[string]int, cap(users)), 0
	foldAll := func(data []byte) {
		for r := (wire.Reader{Rest: data}); r.More(); rows++ {
			if id := r.Bytes(); len(users) == 0 || users[place].id != string(id) {
				var known bool
				if place, known = places[string(id)]; !known {
					place = len(users)
					users = append(users, user[T]{id: string(id)})
					places[users[place].id] = place
				}
			}
			fold(&users[place], r.Bytes())
		}
	}
	var buffer []byte
	for _, b := range p.blocks {
		buffer = slices.Grow(buffer[:0], b.size)[:b.size]
		if _, err := file.ReadAt(buffer, b.offset); err != nil {
			return nil, 0, spillFailed(err)
		}
		foldAll(buffer)
	}
	foldAll(p.tail)
	return sortedByID(users), rows, nil
}

// sortedByID sorts small keys that hold the start of each id, so that it seldom follows a pointer.
func sortedByID[T any](users []user[T]) []user[T] {
	type key struct {
		start uint64
		place int
	}
	keys := make([]key, len(users))
	for place := range users {
		var start [8]byte
		copy(start[:], users[place].id)
		keys[place] = key{binary.BigEndian.Uint64(start[:]), place}
	}
	slices.SortFunc(keys, func(a, b key) int {
		if a.start != b.start {
			return cmp.Compare(a.start, b.start)
		}
		return strings.Compare(users[a.place].id, users[b.place].id)
	})
	sorted := make([]user[T], len(users))
	for i, key := range keys {
		sorted[i] = users[key.place]
	}
	return sorted
}
