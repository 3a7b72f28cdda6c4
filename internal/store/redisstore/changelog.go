package redisstore

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"punchcard/internal/store"
)

// A log is a string of entries: a bitmap's id, an ordinal and a store.ChangeKind, or else a random
// mark and markKind. A position is the end of a mark, so none recurs after a failover or a restore.
const (
	entryBytes = 9
	markKind   = 0xff
)

var little = binary.LittleEndian

func markEntry(mark uint64) []byte {
	return append(little.AppendUint64(make([]byte, 0, entryBytes), mark), markKind)
}

func newMark() []byte { return markEntry(rand.Uint64() | 1) } // it only tells commits apart

func appendRewritten(log []byte, id store.BitmapID) []byte {
	return append(little.AppendUint64(log, uint64(id)), byte(store.Rewritten))
}

// readLog returns the changes in part of a log, and the mark that it ends with.
func readLog(log []byte) (changes []store.Change, mark uint64) {
	for entry := range slices.Chunk(log, entryBytes) {
		if entry[8] == markKind {
			mark = little.Uint64(entry)
			continue
		}
		changes = append(changes, store.Change{
			Bitmap: store.BitmapID(little.Uint32(entry)), Ordinal: little.Uint32(entry[4:]), Kind: store.ChangeKind(entry[8]),
		})
	}
	return changes, mark
}
