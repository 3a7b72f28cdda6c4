package daycache

import (
	"os"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGivingWayLetsWaitingInputBeRead(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	in, out, err := os.Pipe()
	require.NoError(t, err)
	defer in.Close()
	defer out.Close()
	var read atomic.Int64
	go func() {
		for request := make([]byte, 1); ; read.Add(1) {
			if _, err := in.Read(request); err != nil {
				return
			}
		}
	}()

	var w Worker
	for sent := range int64(100) {
		_, err := out.Write([]byte{0})
		require.NoError(t, err)
		// One poll may wake both goroutines, in either order.
		require.NoError(t, w.giveWay())
		require.NoError(t, w.giveWay())
		require.GreaterOrEqual(t, read.Load(), sent, "input waited for more than a few turns")
	}
}
