package batch_test

import (
	"errors"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"punchcard/internal/batch"
)

func TestThoseWhoWaitGoTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sizes []int
		release, failure := make(chan struct{}), errors.New("disk full")
		group := batch.NewGroup(4, func(items []int) error {
			<-release
			sizes = append(sizes, len(items))
			return failure
		})
		var callers sync.WaitGroup
		for i := range 10 {
			callers.Go(func() { assert.ErrorIs(t, group.Do(i), failure) })
			synctest.Wait()
		}
		close(release)
		callers.Wait()
		require.Equal(t, []int{1, 4, 4, 1}, sizes)
	})
}

func TestAPanicLeavesTheGroupWorking(t *testing.T) {
	group := batch.NewGroup(4, func(items []int) error {
		_ = 1 / items[0]
		return nil
	})
	require.Panics(t, func() { _ = group.Do(0) })
	require.NoError(t, group.Do(1))
}
