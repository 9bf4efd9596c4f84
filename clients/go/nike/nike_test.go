package nike_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"

	"warpside"
	"warpside/engine"
	. "warpside/internal/suite"
	"warpside/nike"
)

type scheme = nike.Scheme[nike.PublicKey, nike.PrivateKey]

func start(t *testing.T) (*engine.Engine, *scheme) {
	e := Must(engine.New(engine.Options{Threads: 1}))
	t.Cleanup(func() { e.Close() })
	return e, Must(nike.New(e, Set))
}

func panicOf(call func()) (err error) {
	defer func() { err, _ = recover().(error) }()
	call()
	return nil
}

func TestKnownAnswers(t *testing.T) {
	_, s := start(t)
	c := Known(t).Exchanges[0]
	private, peer := Must(s.UnmarshalBinaryPrivateKey(c.Private)), Must(s.UnmarshalBinaryPublicKey(c.Peer))
	Equal(t, private.Public().Bytes(), c.Public)
	Equal(t, s.DeriveSecret(private, peer), c.Shared)
	Equal(t, s.Blind(peer, private).Bytes(), c.Shared)
	Equal(t, peer.Bytes(), c.Peer)
	Check(t, peer.Blind(private))
	Equal(t, peer.Bytes(), c.Shared)
	if got := fmt.Sprint(s.Name(), " ", s.PrivateKeySize(), s.PublicKeySize()); got != "ctidh511 74 64" {
		t.Error(got)
	}
}

func TestGeneratedKeys(t *testing.T) {
	_, s := start(t)
	known := Load[map[string]struct {
		Stream Hex
		Keys   []Hex
	}](t, "streams.json")[Set]
	stream := bytes.NewReader(known.Stream)
	Equal(t, s.GeneratePrivateKey(stream).Bytes(), known.Keys[0])
	public, private, err := s.GenerateKeyPairFromEntropy(stream)
	Check(t, err)
	Equal(t, private.Bytes(), known.Keys[1])

	otherPublic, otherPrivate, err := s.GenerateKeyPair()
	Check(t, err)
	Equal(t, s.DeriveSecret(private, otherPublic), s.DeriveSecret(otherPrivate, public))

	_, _, err = s.GenerateKeyPairFromEntropy(strings.NewReader(""))
	Fails(t, err, warpside.RandomFailure)
	Fails(t, panicOf(func() { s.GeneratePrivateKey(strings.NewReader("")) }), warpside.RandomFailure)
}

func TestKeysAreCheckedCopiedAndWiped(t *testing.T) {
	_, s := start(t)
	known := Known(t)
	c := known.Exchanges[0]
	for _, test := range []struct {
		key   nike.Key
		good  []byte
		bad   []byte
		cause warpside.Code
	}{
		{s.NewEmptyPublicKey(), c.Public, known.InvalidPublic[5].Public, warpside.OrdinaryCurve},
		{s.NewEmptyPublicKey(), c.Public, make([]byte, 64), warpside.BaseCurveAsPeer},
		{s.NewEmptyPrivateKey(), c.Private, known.InvalidPrivate[0].Private, warpside.OutsideKeySpace},
	} {
		text := []byte(base64.StdEncoding.EncodeToString(test.good))
		Check(t, test.key.UnmarshalText(text))
		Fails(t, test.key.FromBytes(test.bad), test.cause)
		Fails(t, test.key.UnmarshalBinary(nil), warpside.WrongLength)
		Fails(t, test.key.UnmarshalText([]byte("?")), warpside.BadRequest)
		warpside.Wipe(test.key.Bytes())
		Equal(t, Must(test.key.MarshalBinary()), test.good)
		Equal(t, Must(test.key.MarshalText()), text)
		test.key.Reset()
		Equal(t, test.key.Bytes(), make([]byte, len(test.good)))
	}
	Fails(t, ErrorOf(s.UnmarshalBinaryPublicKey(known.InvalidPublic[0].Public)), warpside.SingularCurve)
	Fails(t, ErrorOf(s.UnmarshalBinaryPrivateKey(c.Private[1:])), warpside.WrongLength)

	private := Must(s.UnmarshalBinaryPrivateKey(c.Private))
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%x", "%d"} {
		Equal(t, []byte(fmt.Sprintf(verb, private)), []byte("ctidh511 private key"))
	}
}

func TestMisuseHasACause(t *testing.T) {
	e, s := start(t)
	c := Known(t).Exchanges[0]
	private, peer := Must(s.UnmarshalBinaryPrivateKey(c.Private)), Must(s.UnmarshalBinaryPublicKey(c.Peer))
	other := Must(nike.New(e, "ctidh-512")) // Its keys have the same lengths.
	Fails(t, ErrorOf(other.Derive(private, other.NewEmptyPublicKey())), warpside.BadRequest)
	Fails(t, ErrorOf(other.Derive(other.NewEmptyPrivateKey(), peer)), warpside.BadRequest)
	Fails(t, ErrorOf(s.Derive(nil, nil)), warpside.BadRequest)
	Fails(t, panicOf(func() { s.DeriveSecret(private, s.NewEmptyPublicKey()) }), warpside.BaseCurveAsPeer)
	Fails(t, peer.Blind(s.NewEmptyPrivateKey()), warpside.ZeroPrivateKey)
	Equal(t, peer.Bytes(), c.Peer)
	Fails(t, ErrorOf(nike.New(e, "none")), warpside.UnknownSet)
	Fails(t, ErrorOf(nike.For[nike.PrivateKey, nike.PublicKey](e, Set)), warpside.BadRequest)
	e.Close()
	Fails(t, ErrorOf(s.Derive(private, peer)), warpside.Unavailable)
}

// These stand for another package's interfaces, which name each other.
type (
	theirPublic  interface{ Blind(theirPrivate) error }
	theirPrivate interface{ Public() theirPublic }
	theirScheme  interface {
		GenerateKeyPair() (theirPublic, theirPrivate, error)
		DeriveSecret(theirPrivate, theirPublic) []byte
	}
)

func TestASchemeFitsAnotherPackagesInterfaces(t *testing.T) {
	e, _ := start(t)
	var s theirScheme = Must(nike.For[theirPublic, theirPrivate](e, Set))
	public, private, err := s.GenerateKeyPair()
	Check(t, err)
	Equal(t, s.DeriveSecret(private, private.Public()), s.DeriveSecret(private, public))
}

func TestGoroutinesGetTheirOwnResultsAndNoThreads(t *testing.T) {
	const goroutines = 120
	_, s := start(t)
	var calls []func()
	for _, c := range Known(t).Exchanges[:4] {
		private, peer, want := Must(s.UnmarshalBinaryPrivateKey(c.Private)), Must(s.UnmarshalBinaryPublicKey(c.Peer)), c.Shared
		calls = append(calls, func() { Equal(t, s.DeriveSecret(private, peer), want) },
			func() { Fails(t, ErrorOf(s.Derive(private, s.NewEmptyPublicKey())), warpside.BaseCurveAsPeer) })
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2)) // Go may start a thread for each.
	threads := pprof.Lookup("threadcreate")
	before := threads.Count()
	var callers sync.WaitGroup
	for i := 0; i < goroutines; i++ {
		callers.Add(1)
		go func(call func()) {
			defer callers.Done()
			call()
		}(calls[i%len(calls)])
	}
	callers.Wait()
	if started := threads.Count() - before; started > 12 {
		t.Errorf("%d threads were started", started)
	}
}
