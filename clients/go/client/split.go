package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"

	"warpside"
)

const (
	maxItemsPerCall  = 16384
	maxChainsPerCall = 4096
	// gRPC refuses a message that is too large as it does when busy, and it would be sent again for ever. Run
	// keeps an item within 4 KiB, and each of its three values has a header of 3 bytes at most.
	maxValueBytesPerCall = 8 << 20
	maxOtherBytesPerCall = 1 << 16
)

// A part is the items from first to before end.
type part struct{ first, end int }

func (c *Client) run(ctx context.Context, request warpside.Request) (warpside.Response, error) {
	if len(request.Set)+len(request.HeldKey)+len(request.Degree)+len(request.Bounds) > maxOtherBytesPerCall {
		return warpside.Response{}, &warpside.Error{Code: warpside.TooLarge,
			Message: "the call's names, degree or bounds are far too long"}
	}
	size, err := c.partSize(ctx, request)
	if err != nil {
		return warpside.Response{}, err
	}
	parts := split(request, size)
	response, err := c.sendAll(ctx, request, parts)
	if errors.Is(err, warpside.BadRequest) {
		c.itemsPerCall.Store(0) // The servers may have been restarted with a shorter queue.
	}
	return response, err
}

func (c *Client) partSize(ctx context.Context, request warpside.Request) (int, error) {
	if request.Items <= 1 {
		return 1, nil
	}
	size := int(c.itemsPerCall.Load())
	if size == 0 {
		server, err := c.Server(ctx)
		if err != nil {
			return 0, err
		}
		size = least(maxItemsPerCall, server.BatchItems, server.MaxQueue)
		c.itemsPerCall.Store(int64(size))
	}
	if request.Operation.IsAboutChains() {
		return least(maxChainsPerCall, size), nil
	}
	return size, nil
}

// least ignores the limits that are not positive.
func least(limit int, others ...int) int {
	for _, other := range others {
		if 0 < other && other < limit {
			limit = other
		}
	}
	return limit
}

// With no items there is still one part, so that a wrong set or key is reported.
func split(request warpside.Request, size int) []part {
	parts, valueBytes := []part{{}}, 0
	for i := 0; i < request.Items; i++ {
		itemBytes := 0
		for _, list := range [][][]byte{request.Secrets, request.Curves, request.Points} {
			if len(list) > 1 {
				itemBytes += len(list[i])
			}
		}
		if last := parts[len(parts)-1]; i-last.first == size || valueBytes+itemBytes > maxValueBytesPerCall {
			parts, valueBytes = append(parts, part{first: i}), 0
		}
		parts[len(parts)-1].end = i + 1
		valueBytes += itemBytes
	}
	return parts
}

func (p part) of(request warpside.Request) warpside.Request {
	request.Items = p.end - p.first
	for _, list := range []*[][]byte{&request.Secrets, &request.Curves, &request.Points} {
		if len(*list) > 1 {
			*list = (*list)[p.first:p.end]
		}
	}
	return request
}

// The first part that fails cancels the others.
func (c *Client) sendAll(ctx context.Context, request warpside.Request, parts []part) (warpside.Response, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var (
		mutex   sync.Mutex
		whole   = warpside.Response{Outcomes: make([]warpside.Outcome, request.Items)}
		failure error
	)
	record := func(p part, response warpside.Response, err error) {
		mutex.Lock()
		defer mutex.Unlock()
		copy(whole.Outcomes[p.first:p.end], response.Outcomes)
		if err == nil {
			err = checkPart(p, response, whole.HeldPublicKey)
			whole.HeldPublicKey = response.HeldPublicKey
		}
		if err != nil && failure == nil {
			failure = err
			cancel()
		}
	}

	var senders sync.WaitGroup
	inFlight := make(chan struct{}, c.concurrency)
	for _, p := range parts {
		inFlight <- struct{}{}
		if err := warpside.ContextError(ctx); err != nil {
			record(p, warpside.Response{}, err)
			break
		}
		senders.Add(1)
		go func(p part) {
			defer senders.Done()
			response, err := c.send(ctx, p.of(request))
			record(p, response, err)
			<-inFlight
		}(p)
	}
	senders.Wait()

	if failure != nil {
		for _, outcome := range whole.Outcomes {
			outcome.Wipe()
		}
		return warpside.Response{}, failure
	}
	return whole, nil
}

func checkPart(p part, response warpside.Response, heldPublicKey []byte) error {
	if len(response.Outcomes) != p.end-p.first {
		return &warpside.Error{Code: warpside.Unavailable,
			Message: fmt.Sprintf("the server gave %d results for %d items", len(response.Outcomes), p.end-p.first)}
	}
	if len(heldPublicKey) > 0 && !bytes.Equal(heldPublicKey, response.HeldPublicKey) {
		return &warpside.Error{Code: warpside.KeyRotated, Message: "the held key was rotated while the secrets were derived"}
	}
	return nil
}
