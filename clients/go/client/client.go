// Package client calls Warpside's servers over gRPC. It needs neither cgo nor the library.
//
// A method divides its items into calls of the server's batch size, and spreads those over all the addresses
// of the target. If a server is busy or gone, it sends the call again, which is always safe.
package client

import (
	"context"
	"crypto/tls"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"

	"warpside"
	pb "warpside/client/warpsidev1"
)

const maxMessageBytes = 16 << 20

// Options are those of a Client. Zero is always the default.
type Options struct {
	// For mutual TLS; see LoadTLS. Its ServerName defaults to the target's host.
	TLS *tls.Config
	// Allows plaintext to other machines.
	InsecureNoTLS bool
	// How long to go on trying while no server can be reached: 30 s by default, and not at all if it is
	// negative. Only the context limits the wait for a server that is busy.
	Patience time.Duration
	// The calls in flight for each method: 8 by default.
	Concurrency int
	// Applied after the client's own, for interceptors and the like.
	DialOptions []grpc.DialOption
}

// A Client is safe for concurrent use, and a program should share one.
type Client struct {
	warpside.Evaluator

	connection  *grpc.ClientConn
	actions     pb.WarpsideClient
	chains      pb.ChainsClient
	faults      *tlsFaults
	patience    time.Duration
	concurrency int

	itemsPerCall atomic.Int64 // zero until a server has told
	closed       chan struct{}
	closing      sync.Once
}

// New does not wait for a connection. The target is HOST:PORT, unix:PATH, or ipv4:ADDRESS:PORT,... for a list,
// or the same with ipv6.
func New(target string, options Options) (*Client, error) {
	place, err := parseTarget(target)
	if err != nil {
		return nil, err
	}
	return newClient(place, options)
}

func newClient(place target, options Options) (c *Client, err error) {
	c = &Client{
		faults:      &tlsFaults{},
		patience:    options.Patience,
		concurrency: options.Concurrency,
		closed:      make(chan struct{}),
	}
	if c.patience == 0 {
		c.patience = 30 * time.Second
	}
	if c.concurrency <= 0 {
		c.concurrency = 8
	}
	c.Evaluator = c.run

	name := place.host
	security := grpc.WithInsecure() // Debian 12's gRPC has no package insecure.
	if options.TLS != nil {
		if options.TLS.ServerName != "" {
			name = options.TLS.ServerName
		} else if name == "" {
			return nil, badRequest("a list of addresses has no name for the server's certificate: set TLS.ServerName")
		}
		security = grpc.WithTransportCredentials(watchedTLS{credentials.NewTLS(options.TLS), c.faults})
	} else if !options.InsecureNoTLS && !place.isLocal() {
		return nil, badRequest("the target is not local, and calls carry secrets: set TLS, or InsecureNoTLS")
	}

	// Older releases of gRPC offer only Dial.
	c.connection, err = grpc.Dial(scheme+":///"+authority(name), append([]grpc.DialOption{
		security,
		grpc.WithResolvers(&resolvers{place, c.faults}),
		grpc.WithContextDialer(place.dialer(c.faults)),
		grpc.WithDefaultServiceConfig(`{"loadBalancingConfig": [{"round_robin": {}}]}`),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessageBytes)),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: 100 * time.Millisecond, Multiplier: 2, Jitter: 0.2, MaxDelay: maxPause},
			MinConnectTimeout: 20 * time.Second,
		}),
		// These find a replica that has vanished without closing its connection.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 20 * time.Second, Timeout: 10 * time.Second}),
	}, options.DialOptions...)...)
	if err != nil {
		return nil, badRequest(err.Error())
	}
	c.actions, c.chains = pb.NewWarpsideClient(c.connection), pb.NewChainsClient(c.connection)
	return c, nil
}

// Close ends the connections. Calls in flight and later ones fail as Unavailable.
func (c *Client) Close() (err error) {
	c.closing.Do(func() {
		close(c.closed)
		err = c.connection.Close()
	})
	return err
}

// A Server is what one replica says of itself.
type Server struct {
	Sets       []warpside.Set
	Backend    string // what it computes on, for people
	BatchItems int    // With fewer items in flight, it is not saturated.
	MaxQueue   int    // the most items that may wait
}

// Server asks one replica what it offers.
func (c *Client) Server(ctx context.Context) (Server, error) {
	answer, err := retrying(ctx, c, c.actions.ListSets, &pb.ListSetsRequest{})
	if err != nil {
		return Server{}, err
	}
	server := Server{Backend: answer.Backend, BatchItems: int(answer.BatchItems), MaxQueue: int(answer.MaxQueue)}
	for _, set := range answer.Sets {
		server.Sets = append(server.Sets, warpside.Set{
			Name:            set.Name,
			PrimeBits:       int(set.PrimeBits),
			PrivateKeyBytes: int(set.PrivateKeyBytes),
			PublicKeyBytes:  int(set.PublicKeyBytes),
			Log2Keys:        set.Log2Keys,
			CompatibleWith:  set.CompatibleWith,
			Security:        set.Security,
			HasPlainCurves:  set.HasPlainCurves,
			P:               warpside.Integer(set.P),
			Primes:          set.OddPrimes,
			GroupSizes:      set.GroupSizes,
			GroupBounds:     set.GroupBounds,
		})
	}
	return server, nil
}

// Fields lists those in which one replica computes isogeny chains.
func (c *Client) Fields(ctx context.Context) (fields []warpside.Field, err error) {
	answer, err := retrying(ctx, c, c.chains.ListFields, &pb.ListFieldsRequest{})
	for _, field := range answer.GetFields() {
		fields = append(fields, warpside.Field{
			Name:            field.Name,
			PrimeBits:       int(field.PrimeBits),
			ElementBytes:    int(field.ElementBytes),
			CompressedBytes: int(field.CompressedBytes),
			EvenDegree:      field.EvenDegree,
			OddDegree:       field.OddDegree,
			EvenBasis:       field.EvenBasis,
			OddBasis:        field.OddBasis,
		})
	}
	return fields, err
}

func badRequest(message string) error {
	return &warpside.Error{Code: warpside.BadRequest, Message: message}
}
