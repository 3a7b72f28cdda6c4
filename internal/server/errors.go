package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync/atomic"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"golang.org/x/time/rate"

	"punchcard/internal/fault"
)

const (
	// MaxErrors bounds a response's errors: gqlgen searches all earlier ones for each.
	MaxErrors = 100
	// Libraries quote the value that they refuse, whatever its length.
	maxQuotedRunes = 300
	// A store that is down fails every request, and must not fill the disk with saying so.
	failureLinesPerSecond = 5
)

// presenter decides what a client is told of an error, and logs what it holds back.
type presenter struct {
	log   *slog.Logger
	lines *rate.Limiter
}

func newPresenter(log *slog.Logger) *presenter {
	return &presenter{log, rate.NewLimiter(failureLinesPerSecond, 4*failureLinesPerSecond)}
}

type errorCountKey struct{}

func countingErrors(ctx context.Context) context.Context {
	return context.WithValue(ctx, errorCountKey{}, new(atomic.Int32))
}

// presentField is gqlgen's error presenter, for errors during execution.
func (p *presenter) presentField(ctx context.Context, err error) *gqlerror.Error {
	if count, ok := ctx.Value(errorCountKey{}).(*atomic.Int32); ok && count.Add(1) > MaxErrors {
		return nil
	}
	at := graphql.DefaultErrorPresenter(ctx, err)
	if fault.CodeOf(err) == fault.Internal && len(at.Path) > len(graphql.GetPath(ctx)) {
		// Only the decoding of an argument has a path that goes on below its field.
		err = fault.New(fault.BadInput, "%.*s", maxQuotedRunes, at.Message)
	}
	shown := p.present(ctx, err)
	shown.Path, shown.Locations = at.Path, at.Locations
	return shown
}

// presentRefusal is for errors before execution. gqlgen's own are all about the request.
func (p *presenter) presentRefusal(ctx context.Context, err error) *gqlerror.Error {
	own, ok := errors.AsType[*gqlerror.Error](err)
	if _, coded := errors.AsType[*fault.Error](err); coded || !ok {
		return p.present(ctx, err)
	}
	message := own.Message
	if len(own.Path) > 0 {
		message = own.Path.String() + ": " + message
	}
	shown := withCode(fault.BadInput, fmt.Sprintf("%.*s", maxQuotedRunes, message))
	if shown.Locations = own.Locations; own.Extensions["code"] != nil {
		shown.Extensions["code"] = own.Extensions["code"]
	}
	return shown
}

func (p *presenter) present(ctx context.Context, err error) *gqlerror.Error {
	known, ok := errors.AsType[*fault.Error](err)
	switch {
	case ok && known.Code != fault.Internal && known.Code != fault.Unavailable:
		return withCode(known.Code, known.Message)
	case errors.Is(ctx.Err(), context.Canceled):
		return withCode(fault.Unavailable, "the request was cancelled")
	case ctx.Err() != nil:
		known = &fault.Error{Code: fault.Unavailable, Message: "the request took too long"}
	case !ok || known.Code == fault.Internal:
		known = &fault.Error{Code: fault.Internal, Message: "internal error; the server's log has the cause"}
	}
	if p.lines.Allow() {
		p.log.Error("request failed", "code", known.Code, "error", err.Error())
	}
	return withCode(known.Code, known.Message)
}

func withCode(code fault.Code, message string) *gqlerror.Error {
	return &gqlerror.Error{Message: message, Extensions: map[string]any{"code": string(code)}}
}

// recovered turns a resolver's panic into an error.
func recovered(_ context.Context, cause any) error {
	return fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
}
