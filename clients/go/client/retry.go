package client

import (
	"context"
	"math/rand"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"warpside"
)

const (
	firstPause = 20 * time.Millisecond
	maxPause   = 2 * time.Second
)

// Any other status of a call is Unavailable.
var callCodes = map[codes.Code]warpside.Code{
	codes.NotFound:          warpside.UnknownSet,
	codes.InvalidArgument:   warpside.BadRequest,
	codes.PermissionDenied:  warpside.KeyRefused,
	codes.Unauthenticated:   warpside.CertificateExpired,
	codes.ResourceExhausted: warpside.Overloaded,
	codes.DeadlineExceeded:  warpside.DeadlineExceeded,
}

// retrying sends a request until it is answered, or another attempt could not succeed. gRPC's own retries end
// after five attempts, and are off by default in Debian 12's release.
func retrying[Request, Answer any](
	ctx context.Context, c *Client, method func(context.Context, Request, ...grpc.CallOption) (*Answer, error),
	request Request,
) (*Answer, error) {
	var goneSince time.Time
	for longestPause := firstPause; ; {
		answer, err := method(ctx, request)
		if err == nil {
			return answer, nil
		}
		if err := c.interruption(ctx); err != nil {
			return nil, err
		}
		failure := errorOf(err)
		switch status.Code(err) {
		case codes.ResourceExhausted:
			goneSince = time.Time{}
		// gRPC cancels a call that reaches a server just as it stops (grpc/grpc#41785).
		case codes.Unavailable, codes.Canceled:
			if fault := c.faults.ofAll(); fault != "" {
				return nil, &warpside.Error{Code: warpside.Unavailable, Message: fault}
			}
			if goneSince.IsZero() {
				goneSince = time.Now()
			}
			if time.Since(goneSince) >= c.patience {
				return nil, failure
			}
		default:
			return nil, failure
		}

		pause := longestPause/2 + time.Duration(rand.Int63n(int64(longestPause/2)))
		if longestPause *= 2; longestPause > maxPause {
			longestPause = maxPause
		}
		// The server's own cause tells more than that the deadline has passed.
		if deadline, hasOne := ctx.Deadline(); hasOne && time.Until(deadline) <= pause {
			return nil, failure
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		case <-c.closed:
		}
	}
}

func (c *Client) interruption(ctx context.Context) error {
	select {
	case <-c.closed:
		return &warpside.Error{Code: warpside.Unavailable, Message: "the client is closed"}
	default:
		return warpside.ContextError(ctx)
	}
}

func errorOf(err error) error {
	failure := status.Convert(err)
	code, isKnown := callCodes[failure.Code()]
	if !isKnown {
		code = warpside.Unavailable
	}
	return &warpside.Error{Code: code, Message: failure.Message()}
}
