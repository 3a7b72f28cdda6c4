// Package fault holds the errors that callers are meant to see, each with its API code.
package fault

import (
	"errors"
	"fmt"
)

// Code is an error's `extensions.code` in the API.
type Code string

// The codes. An error that carries none is Internal, and its text is shown to no client.
const (
	BadInput        Code = "BAD_INPUT"
	Unauthenticated Code = "UNAUTHENTICATED"
	Forbidden       Code = "FORBIDDEN"
	LimitExceeded   Code = "LIMIT_EXCEEDED"
	Unavailable     Code = "UNAVAILABLE"
	Internal        Code = "INTERNAL"
)

// Error has a Message fit for clients. Its Cause is for logs and the command line only.
type Error struct {
	Code    Code
	Message string
	Cause   error
}

func (e *Error) Error() string {
	if e.Cause == nil {
		return e.Message
	}
	return e.Message + ": " + e.Cause.Error()
}

func (e *Error) Unwrap() error { return e.Cause }

// New returns an error with a formatted message.
func New(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Wrap hides cause from clients behind message. It returns nil for a nil cause.
func Wrap(code Code, message string, cause error) error {
	if cause == nil {
		return nil
	}
	return &Error{Code: code, Message: message, Cause: cause}
}

// CodeOf returns the code that err carries.
func CodeOf(err error) Code {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Code
	}
	return Internal
}

// CheckCount refuses a count that is negative, or past its limit.
func CheckCount(what string, count, limit int) error {
	switch {
	case count < 0:
		return New(BadInput, "%s is %d; it must not be negative", what, count)
	case count > limit:
		return New(LimitExceeded, "%s is %d; the most is %d", what, count, limit)
	}
	return nil
}
