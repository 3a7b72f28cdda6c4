package redislink

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

// Sentinel promotes a replica without telling the master, which goes on taking writes, and another
// replica goes on acknowledging them. So a write waits for all the replicas that were following, and
// for fewer only once the Sentinels say that the missing one did not leave to be promoted.

const recountEvery = time.Second

var (
	errFailingOver = errors.New("the Sentinels are replacing the master")
	errReplicaLeft = errors.New("a replica has left")
)

// A replica that is frozen stays online for a minute, but its lag in seconds grows.
var liveReplica = regexp.MustCompile(`state=online,offset=\d+,lag=[01]\b`)

// followers is how many replicas a master under Sentinel has.
type followers struct {
	count     atomic.Int32
	countedAt atomic.Int64
}

// current returns the count, and now and then raises it by the replicas that have joined.
func (f *followers) current(ctx context.Context, node *redis.Client) int {
	if now, last := time.Now().UnixNano(), f.countedAt.Load(); time.Duration(now-last).Abs() > recountEvery {
		info := node.Info(ctx, "replication").Val()
		if live := int32(len(liveReplica.FindAllString(info, -1))); live > f.count.Load() {
			f.count.Store(live)
		}
		f.countedAt.Store(now)
	}
	return int(f.count.Load())
}

// lower settles for fewer followers if it is safe. It always returns an error, so that the write is
// sent again: a failover may have ended since it ran.
func (l *Link) lower(ctx context.Context, f *followers, count int) error {
	if err := l.checkNoFailover(ctx); err != nil {
		return err
	}
	f.count.Store(int32(count))
	f.countedAt.Store(time.Now().UnixNano())
	return errReplicaLeft
}

// checkNoFailover asks every Sentinel, since only the one that leads a failover knows of it.
func (l *Link) checkNoFailover(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, replicaWait)
	defer cancel()
	var asking sync.WaitGroup
	replies := make([]*redis.MapStringStringCmd, len(l.options.Addrs))
	for i, addr := range l.options.Addrs {
		asking.Go(func() {
			options := l.options.Simple()
			options.Addr, options.DB = addr, 0
			options.Username, options.Password = l.options.SentinelUsername, l.options.SentinelPassword
			client := redis.NewSentinelClient(options)
			defer client.Close()
			replies[i] = client.Master(ctx, l.options.MasterName)
		})
	}
	asking.Wait()

	err := fmt.Errorf("%w, and no Sentinel says why: %w", errReplicaLeft, replies[0].Err())
	for _, reply := range replies {
		if strings.Contains(reply.Val()["flags"], "failover_in_progress") {
			return errFailingOver
		}
		if reply.Err() == nil {
			err = nil
		}
	}
	return err
}
