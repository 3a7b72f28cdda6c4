package ordinals

import "math/bits"

// CountBoth returns the number of ordinals that are in both sets. It is fastest for two Buffers of
// one pool, or if either is a sparse Set.
func CountBoth(a, b Source) (count int) {
	x, y := a.layout(), b.layout()
	if x.dense && y.dense {
		return countDense(a, b, min(len(x.bits), len(y.bits)))
	}
	if x.dense || !y.dense && len(y.at) < len(x.at) {
		x, y = y, x
	}
	if !y.dense {
		for i, n := range x.at {
			count += bits.OnesCount64(x.bits[i] & y.word(n))
		}
		return count
	}
	at := x.below(len(y.bits))
	if len(at) > 0 && int(at[len(at)-1]-at[0]) == len(at)-1 { // as with users who arrived together
		return countWords(x.bits[:len(at)], y.bits[at[0]:])
	}
	few, many := x.bits[:len(at)], y.bits
	for i, n := range at {
		count += bits.OnesCount64(few[i] & many[n])
	}
	return count
}

func countDense(a, b Source, length int) (count int) {
	x, _ := a.(*Buffer)
	y, _ := b.(*Buffer)
	done := 0
	for ; x != nil && y != nil && length-done >= minVectorWords; done += containerWords {
		count += int(x.containers[done/containerWords].AndCardinality(y.containers[done/containerWords]))
	}
	done = min(done, length)
	return count + countWords(a.layout().bits[done:length], b.layout().bits[done:])
}

// countWords counts the bits that x shares with the start of y.
func countWords(x, y []uint64) (count int) {
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		count += bits.OnesCount64(x[0]&y[0]) + bits.OnesCount64(x[1]&y[1]) + bits.OnesCount64(x[2]&y[2]) + bits.OnesCount64(x[3]&y[3])
	}
	for i, word := range x {
		count += bits.OnesCount64(word & y[i])
	}
	return count
}
