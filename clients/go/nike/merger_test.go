package nike

import (
	"context"
	"reflect"
	"runtime"
	"sync"
	"testing"

	"warpside"
	"warpside/internal/suite"
)

func TestItemsThatFindNoSlotLeaveTogether(t *testing.T) {
	const items = 200
	sizes, release := make(chan int, items), make(chan struct{})
	echo := func(_ context.Context, request warpside.Request) (response warpside.Response, err error) {
		sizes <- request.Items
		<-release
		for _, curve := range request.Curves {
			response.Outcomes = append(response.Outcomes, warpside.Outcome{Curve: curve})
		}
		return response, nil
	}
	m := &merger{evaluator: echo, operation: warpside.OpTwist, freeSlots: 2}
	var callers sync.WaitGroup
	for i := 0; i < items; i++ {
		callers.Add(1)
		go func(mine []byte) {
			defer callers.Done()
			suite.Equal(t, m.evaluate(nil, mine).Curve, mine)
		}([]byte{byte(i)})
	}
	got := []int{<-sizes, <-sizes}
	for waiting := 0; waiting < items-2; runtime.Gosched() {
		m.mutex.Lock()
		waiting = len(m.waiting)
		m.mutex.Unlock()
	}
	close(release)
	callers.Wait()
	if got = append(got, <-sizes); !reflect.DeepEqual(got, []int{1, 1, items - 2}) || m.freeSlots != 2 {
		t.Errorf("the calls had %v items, and left %d slots", got, m.freeSlots)
	}
}
