package nike

import (
	"context"
	"sync"

	"warpside"
)

// A merger turns the single items of concurrent goroutines into calls of one operation.
//
// An item that finds a free slot starts at once, on its own goroutine. The others wait without a thread, and
// all leave together when the next call ends. No timer is involved.
type merger struct {
	evaluator warpside.Evaluator
	set       string
	operation warpside.Operation

	mutex     sync.Mutex
	freeSlots int
	waiting   []*item // empty unless every slot is taken
}

type item struct {
	secret, curve []byte // nil if the operation takes none
	outcome       warpside.Outcome
	done          chan struct{}
}

func (m *merger) evaluate(secret, curve []byte) warpside.Outcome {
	mine := &item{secret: secret, curve: curve, done: make(chan struct{})}
	m.mutex.Lock()
	if m.freeSlots == 0 {
		m.waiting = append(m.waiting, mine)
		m.mutex.Unlock()
		<-mine.done
		return mine.outcome
	}
	m.freeSlots--
	m.mutex.Unlock()
	m.call([]*item{mine})
	return mine.outcome
}

// call requires a slot, which it frees or hands on.
func (m *merger) call(items []*item) {
	request := warpside.Request{Set: m.set, Operation: m.operation, Items: len(items)}
	for _, item := range items {
		if item.secret != nil {
			request.Secrets = append(request.Secrets, item.secret)
		}
		if item.curve != nil {
			request.Curves = append(request.Curves, item.curve)
		}
	}
	response, err := m.evaluator.Run(context.Background(), request)

	m.mutex.Lock()
	if len(m.waiting) == 0 {
		m.freeSlots++
	} else {
		go m.call(m.waiting)
		m.waiting = nil
	}
	m.mutex.Unlock()

	for i, item := range items {
		if item.outcome.Err = err; err == nil {
			item.outcome = response.Outcomes[i]
		}
		close(item.done)
	}
}
