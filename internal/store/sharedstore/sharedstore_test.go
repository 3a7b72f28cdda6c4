package sharedstore_test

import (
	"context"
	"net"
	"net/rpc"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"punchcard/internal/fault"
	"punchcard/internal/store"
	"punchcard/internal/store/sharedstore"
	"punchcard/internal/store/storetest"
)

func hold(t *testing.T) (dir string, holder store.Store) {
	t.Helper()
	dir = t.TempDir()
	holder, err := sharedstore.Hold(t.Context(), dir, storetest.Shards)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, holder.Close()) })
	return dir, holder
}

func TestSuiteThroughAnotherHolder(t *testing.T) {
	storetest.Suite(t, func(t *testing.T) store.Store {
		dir, _ := hold(t)
		guest, err := sharedstore.Open(t.Context(), dir, 1)
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, guest.Close()) })
		return guest
	})
}

func TestSecondServerIsRefused(t *testing.T) {
	dir, _ := hold(t)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	_, err := sharedstore.Hold(ctx, dir, 1)
	require.ErrorContains(t, err, "another process holds the store")
}

func TestGuestOfAClosedHolderIsUnavailable(t *testing.T) {
	dir, holder := hold(t)
	guest, err := sharedstore.Open(t.Context(), dir, 1)
	require.NoError(t, err)
	require.NoError(t, holder.Close())
	require.Equal(t, fault.Unavailable, fault.CodeOf(guest.Ping(t.Context())))
}

func TestWrongSecretIsHungUpOn(t *testing.T) {
	dir, _ := hold(t)
	line, err := os.ReadFile(filepath.Join(dir, "holder"))
	require.NoError(t, err)
	address, secret, _ := strings.Cut(string(line), " ")
	conn, err := (&net.Dialer{}).DialContext(t.Context(), "tcp", address)
	require.NoError(t, err)
	_, err = conn.Write([]byte(strings.Repeat("x", len(secret))))
	require.NoError(t, err)
	require.Error(t, rpc.NewClient(conn).Call("Store.Do", sharedstore.Call{Method: "Ping"}, &sharedstore.Result{}))
}

func TestMissingStoreIsNotCreated(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "typo")
	_, err := sharedstore.Open(t.Context(), dir, 0)
	require.ErrorIs(t, err, store.ErrMissing)
	require.NoDirExists(t, dir)
}
