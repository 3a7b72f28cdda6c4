package store

import "context"

// BoardCount is the number of boards in each shard, and BoardSize the most users that one holds.
const (
	BoardCount = 5
	BoardSize  = 120
)

// Boards keeps, in each shard, the users with the highest of the Scores that commits carried.
// A kept score may be higher than the user's latest, never lower.
type Boards interface {
	// Leaders returns up to limit of each shard's best, indexed by shard.
	Leaders(ctx context.Context, board, limit int) ([]Board, error)
	Revise(ctx context.Context, revision Revision) error
}

// Board is one shard's leaders, best first. No other user of the shard scores more than Floor.
type Board struct {
	Leaders []Leader
	Floor   int
}

// Cut returns the board with at most limit leaders, and a Floor that covers the others.
func (b Board) Cut(limit int) Board {
	if len(b.Leaders) <= limit {
		return b
	}
	return Board{b.Leaders[:limit], max(b.Floor, b.Leaders[limit].Score)}
}

// Leader is a user's score on a board.
type Leader struct {
	Ordinal uint32
	Score   int
}

// Revision corrects one shard's board, in the order of its fields.
type Revision struct {
	Shard, Board int
	// Lower takes scores down, for users whose card is still the one they were worked out from.
	Lower []Lowering
	// Open, unless 0, starts a refill under that token: from now on the board admits any score.
	Open uint32
	// Offer holds the best BoardSize+1 scores of the shard's cards, all read after Open.
	Offer []Leader
	// Close, if it is the token of the latest Open, lowers Floor to what the refill found.
	Close uint32
}

// Lowering is a score worked out from Card.
type Lowering struct {
	Leader
	Card []byte
}
