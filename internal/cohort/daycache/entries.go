package daycache

import (
	"math"
	"sync/atomic"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"punchcard/internal/cohort/ordinals"
	"punchcard/internal/date"
	"punchcard/internal/store"
)

// entryBytes is what an entry costs beside its words.
const entryBytes = 256

type kind uint16

const (
	stored    kind = iota // a bitmap of the store
	anyDay                // the users active on any day of a range
	firstTime             // the users whose first day ever is in a range
)

// key names a set. It fills one word, for which maps have a fast path.
type key struct {
	kind     kind
	series   store.Series
	from, to uint16
}

func keyOf(kind kind, series store.Series, r date.Range) key {
	r = r.Within(date.Always)
	return key{kind, series, uint16(r.From), uint16(r.To)}
}

func storedKey(id store.BitmapID) key {
	return key{stored, id.Series(), uint16(id.Date()), uint16(id.Date())}
}

func (k key) days() date.Range { return date.Range{From: date.Date(k.from), To: date.Date(k.to)} }

// dependsOn reports whether a change of that bitmap can change a derived set.
func (k key) dependsOn(id store.BitmapID) bool {
	return k.series == id.Series() && id.Date() <= k.days().To && (k.kind == firstTime || id.Date() >= k.days().From)
}

type entry struct {
	set   *ordinals.Set
	bytes int
	visit int // the last that used it
}

// entries holds one shard's sets within a budget, dropping those used longest ago.
type entries struct {
	all     *simplelru.LRU[key, *entry]
	derived map[key]*entry
	// visit numbers the jobs. One never pushes out what it used itself: a scan longer than the
	// budget would otherwise miss every time.
	visit         int
	bytes, budget int
	total         *atomic.Int64
}

func newEntries(budget int, total *atomic.Int64) *entries {
	es := &entries{derived: map[key]*entry{}, budget: budget, total: total}
	es.all, _ = simplelru.NewLRU(math.MaxInt, func(k key, e *entry) { // it refuses only a size below 1
		delete(es.derived, k)
		es.charge(e, 0)
	})
	return es
}

// get returns nil for a set that is not held.
func (es *entries) get(k key) *ordinals.Set {
	e, ok := es.all.Get(k)
	if !ok {
		return nil
	}
	e.visit = es.visit
	return e.set
}

// add reports whether there was room for the set.
func (es *entries) add(k key, set *ordinals.Set) bool {
	es.all.Remove(k)
	size := entryBytes + set.Bytes()
	for es.bytes+size > es.budget {
		if _, oldest, ok := es.all.GetOldest(); !ok || oldest.visit == es.visit {
			return false
		}
		es.all.RemoveOldest()
	}
	e := &entry{set: set, visit: es.visit}
	es.charge(e, size)
	es.all.Add(k, e)
	if k.kind != stored {
		es.derived[k] = e
	}
	return true
}

// put changes one ordinal of an entry, which may take the shard past its budget until trim.
func (es *entries) put(e *entry, ordinal uint32, member bool) {
	e.set.Put(ordinal, member)
	es.charge(e, entryBytes+e.set.Bytes())
}

func (es *entries) trim() {
	for es.bytes > es.budget {
		es.all.RemoveOldest()
	}
}

func (es *entries) charge(e *entry, size int) {
	if more := size - e.bytes; more != 0 {
		e.bytes, es.bytes = size, es.bytes+more
		es.total.Add(int64(more))
	}
}
