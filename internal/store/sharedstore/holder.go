package sharedstore

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"io"
	"net"
	"net/rpc"
	"os"
	"sync"
	"time"

	"punchcard/internal/store"
)

// holder is the store in the process that has its file.
type holder struct {
	store.Store
	addressPath string
	listener    net.Listener
	dismiss     context.CancelFunc
	guests      sync.WaitGroup
}

func share(ctx context.Context, local store.Store, addressPath string) (store.Store, error) {
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(err, local.Close())
	}
	open, dismiss := context.WithCancel(context.WithoutCancel(ctx))
	h := &holder{Store: local, addressPath: addressPath, listener: listener, dismiss: dismiss}
	secret, server := rand.Text(), rpc.NewServer()
	err = errors.Join(
		server.RegisterName(serviceName, &service{local}),
		os.WriteFile(addressPath, []byte(listener.Addr().String()+" "+secret), 0o600))
	if err != nil {
		return nil, errors.Join(err, h.Close())
	}
	h.guests.Go(func() {
		for {
			conn, err := listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if err != nil {
				time.Sleep(retryWait)
				continue
			}
			h.guests.Go(func() { welcome(open, conn, secret, server) })
		}
	})
	return h, nil
}

func welcome(open context.Context, conn net.Conn, secret string, server *rpc.Server) {
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(open, hangUp)()
	slow := time.AfterFunc(patience, hangUp)
	offered := make([]byte, len(secret))
	_, err := io.ReadFull(conn, offered)
	if slow.Stop() && err == nil && subtle.ConstantTimeCompare(offered, []byte(secret)) == 1 {
		server.ServeConn(conn)
	}
}

// Close ends the sharing too. Other processes' calls then fail, and they can be run again.
func (h *holder) Close() error {
	_ = os.Remove(h.addressPath) // one that is left behind does no harm
	_ = h.listener.Close()
	h.dismiss()
	h.guests.Wait()
	return h.Store.Close()
}
