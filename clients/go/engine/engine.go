// Package engine computes in this process, through Warpside's C API. It needs cgo, and pkg-config must find
// the package "warpside".
package engine

// #cgo pkg-config: warpside
// #include <warpside.h>
import "C"

import (
	"context"
	"math"
	"runtime"
	"sync"
	"time"

	"warpside"
)

const (
	// A call holds a thread while it waits, and Go ends a program that has 10,000. Further calls wait as
	// goroutines. So many calls of one item each give every worker several full packs.
	callsPerThread = 64
	maxCalls       = 4096
	// How soon a call finds that it was cancelled. Each look also wakes Go's scheduler, so that 100 a second
	// would take 1% of a core. A call that is done returns at once.
	pollMilliseconds = 50
	maxPointsPerItem = 6
)

// Options are those of an Engine. Zero is always the default.
type Options struct {
	// "auto", "cuda", "avx512", "avx2" or "portable". With "auto", a GPU is started once there is enough work.
	Backend    string
	Threads    int // Zero means one for each CPU that the process may use.
	RequireGPU bool
}

// An Engine computes on threads of its own, and merges the items of concurrent calls into batches, so a
// program should share one.
type Engine struct {
	warpside.Evaluator

	backend string
	threads int
	calls   chan struct{}
	inUse   sync.RWMutex
	handle  *C.warpside_engine // nil once it is closed
}

// New starts an engine.
func New(options Options) (*Engine, error) {
	var memory arena
	defer memory.free()
	settings := C.warpside_engine_options{threads: C.int(options.Threads), require_gpu: C.bool(options.RequireGPU)}
	if options.Threads < 0 || int(settings.threads) != options.Threads {
		return nil, &warpside.Error{Code: warpside.BadRequest, Message: "the number of threads is out of range"}
	}
	if options.Backend != "" {
		settings.backend = memory.text(options.Backend)
	}
	var status C.warpside_status
	handle := C.warpside_engine_new(&settings, &status)
	if handle == nil {
		return nil, errorOf(&status)
	}
	e := &Engine{handle: handle, backend: C.GoString(C.warpside_engine_backend(handle)), threads: options.Threads}
	if e.threads == 0 {
		e.threads = runtime.NumCPU()
	}
	calls := callsPerThread * e.threads
	if calls > maxCalls {
		calls = maxCalls
	}
	e.calls = make(chan struct{}, calls)
	e.Evaluator = e.run
	return e, nil
}

// Close waits for the calls that are being computed, and stops the engine's threads. Later calls fail as
// Unavailable. It always returns nil.
func (e *Engine) Close() error {
	e.inUse.Lock()
	defer e.inUse.Unlock()
	C.warpside_engine_free(e.handle)
	e.handle = nil
	return nil
}

// Backend says what the engine computes on, such as "avx512 (2 threads)".
func (e *Engine) Backend() string { return e.backend }

// Threads gives the number in the engine's Options, or else that of the CPUs.
func (e *Engine) Threads() int { return e.threads }

func (e *Engine) run(ctx context.Context, request warpside.Request) (warpside.Response, error) {
	if request.HeldKey != "" {
		return warpside.Response{}, &warpside.Error{Code: warpside.BadRequest, Message: "only a server holds keys"}
	}
	select {
	case e.calls <- struct{}{}:
		defer func() { <-e.calls }()
	case <-ctx.Done():
		return warpside.Response{}, warpside.ContextError(ctx)
	}
	e.inUse.RLock()
	defer e.inUse.RUnlock()
	if e.handle == nil {
		return warpside.Response{}, &warpside.Error{Code: warpside.Unavailable, Message: "the engine is closed"}
	}

	var memory arena
	defer memory.free()
	input := memory.request(request)
	output := memory.results(input)
	if memory.isExhausted {
		return warpside.Response{}, errNoMemory
	}
	if deadline, hasOne := ctx.Deadline(); hasOne {
		input.timeout_ms = 1 // Zero would mean none.
		if left := time.Until(deadline); left > 0 {
			input.timeout_ms += C.uint64_t(left.Milliseconds())
		}
	}

	call := C.warpside_start(e.handle, input, output)
	if call == nil {
		return warpside.Response{}, errNoMemory
	}
	wait := C.uint32_t(pollMilliseconds)
	if ctx.Done() == nil {
		wait = math.MaxUint32
	}
	for !C.warpside_wait(call, wait, nil) {
		if err := warpside.ContextError(ctx); err != nil {
			C.warpside_end(call)
			return warpside.Response{}, err
		}
	}
	C.warpside_end(call)
	if err := errorOf(output.call_status); err != nil {
		return warpside.Response{}, err
	}
	return warpside.Response{Outcomes: outcomes(request, output)}, nil
}

func (a *arena) request(r warpside.Request) *C.warpside_request {
	bounds := allocate[C.uint32_t](a, len(r.Bounds))
	for i := range bounds {
		bounds[i] = C.uint32_t(r.Bounds[i])
	}
	return place(a, C.warpside_request{
		set:            a.text(r.Set),
		operation:      C.warpside_operation(r.Operation),
		items:          C.size_t(r.Items),
		secrets:        a.list(r.Secrets),
		curves:         a.list(r.Curves),
		shake256:       C.bool(r.SHAKE256),
		wide_exponents: C.bool(r.Operation == warpside.OpAct || r.Operation == warpside.OpActPublicVartime),
		bounds:         first(bounds),
		bound_count:    C.size_t(len(bounds)),
		degree:         a.text(r.Degree),
		points:         a.list(r.Points),
		split_prime:    C.bool(r.SplitPrime),
	})
}

// A name that is unknown gets no buffers, and the library then says what is wrong with it.
func (a *arena) results(request *C.warpside_request) *C.warpside_results {
	if a.isExhausted {
		return nil
	}
	items := int(request.items)
	results := C.warpside_results{
		statuses:    first(allocate[C.warpside_status](a, items)),
		call_status: place(a, C.warpside_status{}),
	}
	operation := warpside.Operation(request.operation)
	if !operation.IsAboutChains() {
		if set := C.warpside_find_set(request.set); set != nil && operation != warpside.OpValidate {
			results.curves = a.buffer(items, set.public_key_bytes)
			if operation == warpside.OpGenerate {
				results.private_keys = a.buffer(items, set.private_key_bytes)
			}
		}
	} else if field := C.warpside_find_field(request.set); field != nil {
		switch operation {
		case warpside.OpCompress:
			results.curves = a.buffer(items, field.compressed_bytes)
		case warpside.OpDecompress:
			results.points = a.buffer(items, 3*field.element_bytes)
		default:
			results.curves = a.buffer(items, field.element_bytes)
			results.j_invariants = a.buffer(items, field.element_bytes)
			if request.points.count > 0 {
				results.points = a.buffer(items, maxPointsPerItem*field.element_bytes)
			}
		}
	}
	return place(a, results)
}

func outcomes(request warpside.Request, results *C.warpside_results) []warpside.Outcome {
	all := make([]warpside.Outcome, request.Items)
	statuses := view(results.statuses, request.Items)
	for i := range all {
		if all[i].Err = errorOf(&statuses[i]); all[i].Err != nil {
			continue
		}
		points := entry(results.points, i)
		if len(request.Points) > 0 {
			points = points[:len(request.Points[i%len(request.Points)])]
		}
		all[i] = warpside.Outcome{
			PrivateKey: clone(entry(results.private_keys, i)),
			Curve:      clone(entry(results.curves, i)),
			JInvariant: clone(entry(results.j_invariants, i)),
			Points:     clone(points),
		}
	}
	return all
}

func errorOf(status *C.warpside_status) error {
	if status.code == C.WARPSIDE_OK {
		return nil
	}
	return &warpside.Error{Code: warpside.Code(status.code), Message: C.GoString(&status.message[0])}
}
