// Package wire reads and writes the varints and length-prefixed bytes of stored records.
package wire

import (
	"encoding/binary"
	"errors"
)

// ErrDamaged says that stored bytes end too soon or hold an impossible value.
var ErrDamaged = errors.New("stored data is damaged")

// AppendCount appends a number that is not negative.
func AppendCount(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

// AppendInt appends a number of either sign.
func AppendInt(b []byte, n int) []byte { return binary.AppendVarint(b, int64(n)) }

// AppendBytes appends data after its length.
func AppendBytes[T string | []byte](b []byte, data T) []byte {
	return append(AppendCount(b, len(data)), data...)
}

// Reader reads what was appended. After a failure it returns zeros, so check Err once at the end.
type Reader struct {
	Rest []byte
	Err  error
}

// Fail marks the data as damaged.
func (r *Reader) Fail() { r.Rest, r.Err = nil, ErrDamaged }

// More reports whether anything is left to read.
func (r *Reader) More() bool { return len(r.Rest) > 0 }

// Count reads what AppendCount wrote.
func (r *Reader) Count() int {
	n, size := binary.Uvarint(r.Rest)
	if size <= 0 || int(n) < 0 {
		r.Fail()
		return 0
	}
	r.Rest = r.Rest[size:]
	return int(n)
}

// Int reads what AppendInt wrote.
func (r *Reader) Int() int {
	n, size := binary.Varint(r.Rest)
	if size <= 0 {
		r.Fail()
		return 0
	}
	r.Rest = r.Rest[size:]
	return int(n)
}

// Take reads n bytes, without copying them.
func (r *Reader) Take(n int) []byte {
	if n > len(r.Rest) {
		r.Fail()
		return nil
	}
	taken := r.Rest[:n:n]
	r.Rest = r.Rest[n:]
	return taken
}

// Bytes reads what AppendBytes wrote, without copying it.
func (r *Reader) Bytes() []byte { return r.Take(r.Count()) }

// Text reads what AppendBytes wrote, as a string.
func (r *Reader) Text() string { return string(r.Bytes()) }
