package engine_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"warpside"
	"warpside/engine"
	. "warpside/internal/suite"
)

var ctx = context.Background()

func start(t *testing.T) *engine.Engine {
	e := Must(engine.New(engine.Options{Threads: 1}))
	t.Cleanup(func() { e.Close() })
	return e
}

func TestEveryOperation(t *testing.T) { Run(t, "engine", start(t).Evaluator) }

func TestTheDetailsOfSetsAndFields(t *testing.T) {
	CheckSet(t, engine.Sets())
	CheckSet(t, []warpside.Set{Must(engine.FindSet(Set))})
	CheckFields(t, engine.Fields())
	Fails(t, ErrorOf(engine.FindSet("none")), warpside.UnknownSet)
}

func TestALoadedSet(t *testing.T) {
	e := start(t)
	set := Must(engine.LoadSet([]byte(`{"name": "tiny", "primes": [3, 5, 7], "group_bounds": 2}`)))
	if set.P.Int64() != 419 || set.PublicKeyBytes != 8 {
		t.Errorf("the set is %v", set)
	}
	if pairs := Must(e.Generate(ctx, "tiny", 1)); pairs[0].Err != nil {
		t.Error(pairs[0].Err)
	}
	Fails(t, ErrorOf(engine.LoadSet([]byte(`{"name": "odd", "primes": [3, 5, 9], "group_bounds": 2}`))), warpside.BadRequest)
	Fails(t, ErrorOf(engine.LoadSet(nil)), warpside.BadRequest)
}

func TestOptions(t *testing.T) {
	e := Must(engine.New(engine.Options{Backend: "portable", Threads: 3}))
	defer e.Close()
	if !strings.HasPrefix(e.Backend(), "portable (3 ") {
		t.Errorf("the back end is %q", e.Backend())
	}
	Fails(t, ErrorOf(engine.New(engine.Options{Backend: "abacus"})), warpside.BadRequest)
	Fails(t, ErrorOf(engine.New(engine.Options{Threads: -1})), warpside.BadRequest)
}

func TestClosingEndsNoCallHalfway(t *testing.T) {
	e, c := start(t), Known(t).Exchanges[0]
	var callers, started sync.WaitGroup
	for i := 0; i < 4; i++ {
		callers.Add(1)
		started.Add(1)
		go func() {
			defer callers.Done()
			for once := new(sync.Once); ; {
				results, err := e.Derive(ctx, Set, List(c.Private), List(c.Peer))
				once.Do(started.Done)
				if err != nil {
					Fails(t, err, warpside.Unavailable)
					return
				}
				Equal(t, results[0].Value, c.Shared)
			}
		}()
	}
	started.Wait()
	Check(t, e.Close())
	callers.Wait()
}

func TestACallThatFitsNoMemoryFails(t *testing.T) {
	Fails(t, ErrorOf(start(t).Generate(ctx, Set, 1<<60)), warpside.Overloaded)
}

type drawn struct {
	Stream Hex
	Used   int
	Keys   []Hex
}

func TestKeysFromAStreamEqualHighctidhs(t *testing.T) {
	sets := Load[map[string]drawn](t, "streams.json")
	if len(sets) != 4 {
		t.Fatalf("there are %d streams", len(sets))
	}
	for set, known := range sets {
		stream := bytes.NewReader(known.Stream)
		keys := Must(engine.PrivateKeysFrom(set, iotest.HalfReader(stream), len(known.Keys)))
		for i, want := range known.Keys {
			Equal(t, keys[i], want)
		}
		if used := len(known.Stream) - stream.Len(); used != known.Used {
			t.Errorf("%s read %d bytes, and highctidh %d", set, used, known.Used)
		}
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(bytes []byte) (int, error) { return f(bytes) }

func TestAStreamThatFails(t *testing.T) {
	err := ErrorOf(engine.PrivateKeysFrom(Set, strings.NewReader("short"), 2))
	if Fails(t, err, warpside.RandomFailure); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("%v lacks the reader's error", err)
	}
	zeros := readerFunc(func(bytes []byte) (int, error) {
		warpside.Wipe(bytes)
		return len(bytes), nil
	})
	Fails(t, ErrorOf(engine.PrivateKeysFrom(Set, zeros, 1)), warpside.RandomFailure)

	defer func() {
		if value := recover(); value != "the reader's" {
			t.Errorf("the panic is %v", value)
		}
	}()
	engine.PrivateKeysFrom(Set, readerFunc(func([]byte) (int, error) { panic("the reader's") }), 1)
}

func TestConversions(t *testing.T) {
	// The reference code packs two signed exponents into a byte, the first in the high half.
	key, exponents := make([]byte, 37), make([]byte, 74)
	key[0], exponents[0], exponents[1] = 0x5f, 5, 0xff
	results := Must(engine.Convert("csidh-512", engine.PrivateKeyToExponents, List(key, key[1:])))
	Gives(t, results[:1], exponents)
	Fails(t, results[1].Err, warpside.WrongLength)
	Gives(t, Must(engine.Convert("csidh-512", engine.PrivateKeyFromExponents, List(exponents))), key)

	two := append([]byte{2}, make([]byte, 63)...)
	singular := Known(t).InvalidPublic[0].Public
	Gives(t, Must(engine.Convert(Set, engine.CurveToInteger, List(singular))), two)
	Gives(t, Must(engine.Convert(Set, engine.CurveFromInteger, List(two))), singular)
	Gives(t, Must(engine.Convert(Set, engine.CurveFromInteger, nil)))
	Fails(t, ErrorOf(engine.Convert("none", engine.CurveFromInteger, nil)), warpside.UnknownSet)
}
