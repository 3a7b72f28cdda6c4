package ordinals

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/kelindar/bitmap"
)

// Buffer is a dense set of a fixed width, changed in place. Ordinals past its width are ignored.
// Each change returns the buffer.
type Buffer struct {
	words
	// counter shares the memory of a wide buffer; see newBuffer.
	counter *roaring.Bitmap
}

// Clear empties the buffer.
func (b *Buffer) Clear() *Buffer {
	clear(b.bits)
	return b
}

// Copy makes the buffer equal to from.
func (b *Buffer) Copy(from Source) *Buffer {
	w := from.layout()
	if !w.dense {
		return b.Clear().Or(from)
	}
	clear(b.bits[copy(b.bits, w.bits):])
	return b
}

// Or adds the ordinals of other.
func (b *Buffer) Or(other Source) *Buffer {
	w := other.layout()
	if dst, src := b.overlap(w); len(src) > 0 {
		dst.Or(src)
	}
	for n, word := range w.within(len(b.bits)) {
		b.bits[n] |= word
	}
	return b
}

// AndNot removes the ordinals of other.
func (b *Buffer) AndNot(other Source) *Buffer {
	w := other.layout()
	if dst, src := b.overlap(w); len(src) > 0 {
		dst.AndNot(src)
	}
	for n, word := range w.within(len(b.bits)) {
		b.bits[n] &^= word
	}
	return b
}

// And keeps only the ordinals of other.
func (b *Buffer) And(other Source) *Buffer {
	w := other.layout()
	dst, src := b.overlap(w)
	dst.And(src)
	done := len(src)
	for n, word := range w.within(len(b.bits)) {
		clear(b.bits[done:n])
		b.bits[n] &= word
		done = int(n) + 1
	}
	clear(b.bits[done:])
	return b
}

func (b *Buffer) xor(other *Buffer) {
	if dst, src := b.overlap(&other.words); len(src) > 0 {
		dst.Xor(src)
	}
}

// overlap returns the words that b shares with a dense operand, and none for a sparse one.
func (b *Buffer) overlap(w *words) (dst, src bitmap.Bitmap) {
	if !w.dense {
		return nil, nil
	}
	n := min(len(b.bits), len(w.bits))
	return b.bits[:n], w.bits[:n]
}

// Count returns the number of ordinals.
func (b *Buffer) Count() int { return CountBoth(b, b) }

// Set returns a compact copy.
func (b *Buffer) Set() *Set { return pack(slices.Clone(b.bits)) }

// From yields the ordinals from first on, rising.
func (b *Buffer) From(first uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for n := first / 64; int(n) < len(b.bits); n++ {
			for word := b.bits[n]; word != 0; word &= word - 1 {
				if ordinal := 64*n + uint32(bits.TrailingZeros64(word)); ordinal >= first && !yield(ordinal) {
					return
				}
			}
		}
	}
}

// CountBoth returns the number of ordinals that are in both sets. It is fastest for two Buffers, or
// if either is a sparse Set.
func CountBoth(a, b Source) int {
	if x, ok := a.(*Buffer); ok && x.counter != nil {
		if y, ok := b.(*Buffer); ok && y.counter != nil {
			return int(x.counter.AndCardinality(y.counter))
		}
	}
	x, y, count := a.layout(), b.layout(), 0
	if x.dense && y.dense {
		n := min(len(x.bits), len(y.bits))
		others := y.bits[:n]
		for i, word := range x.bits[:n] {
			count += bits.OnesCount64(word & others[i])
		}
		return count
	}
	if x.dense || !y.dense && len(y.at) < len(x.at) {
		x, y = y, x
	}
	for i, n := range x.at {
		count += bits.OnesCount64(x.bits[i] & y.word(n))
	}
	return count
}
