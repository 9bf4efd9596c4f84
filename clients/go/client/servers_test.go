package client

// Against the real servers that tests/python/test_go.py starts.

import (
	"context"
	"crypto/tls"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"warpside"
	. "warpside/internal/suite"
)

var ctx = context.Background()

type files struct{ Cert, Key, CA string }

func (f files) load() *tls.Config { return Must(LoadTLS(f.Cert, f.Key, f.CA)) }

type servers struct {
	Roomy, Cramped string // The second has a queue of 8 items.
	// The server's authority vouches for the first and the last, but only the first may use the held key.
	Client, Stranger, Distrustful, Outsider files
}

func connect(t *testing.T, target string, options Options) *Client {
	c := Must(New(target, options))
	t.Cleanup(func() { c.Close() })
	return c
}

func connectToRoomy(t *testing.T) *Client {
	s := Load[servers](t, "servers.json")
	return connect(t, s.Roomy, Options{TLS: s.Client.load()})
}

func TestEveryOperation(t *testing.T) { Run(t, "client", connectToRoomy(t).Evaluator) }

func TestTheDetailsOfSetsAndFields(t *testing.T) {
	c := connectToRoomy(t)
	CheckSet(t, Must(c.Server(ctx)).Sets)
	CheckFields(t, Must(c.Fields(ctx)))
}

func TestHeldKeys(t *testing.T) {
	c, known := connectToRoomy(t), Load[Case](t, "highctidh.json")
	for _, key := range append(Must(c.HeldKeys(ctx))[:1], Must(c.HeldKey(ctx, "main"))) {
		if Equal(t, key.PublicKey, known.Public); key.Name != "main" || key.Set != Set {
			t.Errorf("got %+v", key)
		}
	}
	held := Must(c.DeriveHeld(ctx, "main", List(known.Peer, nil)))
	Equal(t, held.PublicKey, known.Public)
	Gives(t, held.Secrets[:1], known.Shared)
	Fails(t, held.Secrets[1].Err, warpside.WrongLength)
	Gives(t, Must(c.DeriveHeldSHAKE256(ctx, "main", List(known.Peer))).Secrets, known.Hashed)

	Fails(t, ErrorOf(c.HeldKey(ctx, "none")), warpside.KeyRefused)
	Fails(t, ErrorOf(c.DeriveHeld(ctx, "none", nil)), warpside.KeyRefused)
	s := Load[servers](t, "servers.json")
	outsider := connect(t, s.Roomy, Options{TLS: s.Outsider.load()})
	Fails(t, ErrorOf(outsider.DeriveHeld(ctx, "main", List(known.Peer))), warpside.KeyRefused)
}

func TestAFullQueueCostsNoItem(t *testing.T) {
	var refusals atomic.Int64
	count := grpc.WithUnaryInterceptor(func(ctx context.Context, method string, request, answer any,
		connection *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
		err := invoke(ctx, method, request, answer, connection, options...)
		if status.Code(err) == codes.ResourceExhausted {
			refusals.Add(1)
		}
		return err
	})
	s := Load[servers](t, "servers.json")
	c := connect(t, s.Cramped, Options{TLS: s.Client.load(), DialOptions: []grpc.DialOption{count}})
	keys, peers, shared := Columns(Known(t).Exchanges[:3], 50)
	for refusals.Load() == 0 {
		Gives(t, Must(c.Derive(ctx, Set, keys, peers)), shared...)
	}
}

func TestCallsGoRoundAListOfServers(t *testing.T) {
	s := Load[servers](t, "servers.json")
	config, target := s.Client.load(), "ipv4:"+s.Roomy+","+s.Cramped
	Fails(t, ErrorOf(New(target, Options{TLS: config})), warpside.BadRequest)
	config.ServerName = "localhost"
	c := connect(t, target, Options{TLS: config})
	for queues := map[int]bool{}; len(queues) < 2; {
		queues[Must(c.Server(ctx)).MaxQueue] = true
	}
}

func TestAFaultOfTLSDoesNotWaitForPatience(t *testing.T) {
	s := Load[servers](t, "servers.json")
	misnamed, anonymous := s.Client.load(), s.Client.load()
	misnamed.ServerName, anonymous.Certificates = "other.test", nil
	for _, test := range []struct {
		target string
		config *tls.Config
		cause  string
	}{
		{s.Roomy, s.Stranger.load(), "does not accept the client certificate"},
		{s.Roomy, anonymous, "does not accept the client certificate"},
		{s.Roomy, s.Distrustful.load(), "is not trusted"},
		{s.Roomy, misnamed, "lacks its name"},
		{strings.Replace(s.Roomy, "127.0.0.1", "localhost", 1), s.Distrustful.load(), "is not trusted"},
		{serve(t, "tcp", "127.0.0.1:0", &impostor{}).address, s.Client.load(), "does not use TLS"},
	} {
		err := ErrorOf(connect(t, test.target, Options{TLS: test.config, Patience: time.Hour}).Server(ctx))
		if Fails(t, err, warpside.Unavailable); !strings.Contains(err.Error(), test.cause) {
			t.Errorf("got %q, want %q", err, test.cause)
		}
	}
	for _, swapped := range []files{{s.Client.Key, s.Client.Cert, s.Client.CA}, {s.Client.Cert, s.Client.Key, s.Client.Key}} {
		if ErrorOf(LoadTLS(swapped.Cert, swapped.Key, swapped.CA)) == nil {
			t.Errorf("%v was loaded", swapped)
		}
	}
}
