package store

import (
	"context"
	"iter"
)

const recordsPerPage = 512

// Pages yields all of a shard's records, a page at a time, and ends after an error.
func Pages(ctx context.Context, users Users, shard int, detail Detail) iter.Seq2[[]Record, error] {
	return func(yield func([]Record, error) bool) {
		for from := (Ref{Shard: shard}); ; from.Ordinal += recordsPerPage {
			page, err := users.Scan(ctx, from, recordsPerPage, detail)
			if !yield(page, err) || err != nil || len(page) < recordsPerPage {
				return
			}
		}
	}
}
