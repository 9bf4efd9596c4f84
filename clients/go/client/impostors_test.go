package client

// Against servers that fail on cue.

import (
	"context"
	"net"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"warpside"
	pb "warpside/client/warpsidev1"
	. "warpside/internal/suite"
)

// An impostor gives each peer's key as its secret.
type impostor struct {
	pb.UnimplementedWarpsideServer
	batchItems uint64
	// Sees each call's number, from 1, and may change its response or fail it.
	meddle func(int64, *pb.DeriveSharedSecretsResponse) error

	calls   atomic.Int64
	address string
	server  *grpc.Server
}

func (i *impostor) ListSets(context.Context, *pb.ListSetsRequest) (*pb.ListSetsResponse, error) {
	return &pb.ListSetsResponse{BatchItems: i.batchItems, MaxQueue: 1 << 20}, nil
}

func (i *impostor) DeriveSharedSecrets(
	_ context.Context, request *pb.DeriveSharedSecretsRequest,
) (*pb.DeriveSharedSecretsResponse, error) {
	response := &pb.DeriveSharedSecretsResponse{}
	for _, peer := range request.PublicKeys {
		response.Results = append(response.Results, &pb.DeriveSharedSecretsResponse_Result{
			Status: &pb.ItemStatus{Code: pb.ItemCode_ITEM_CODE_OK}, SharedSecret: peer})
	}
	if call := i.calls.Add(1); i.meddle != nil {
		return response, i.meddle(call, response)
	}
	return response, nil
}

func serve(t *testing.T, network, address string, i *impostor) *impostor {
	listener := Must(net.Listen(network, address))
	i.address, i.server = listener.Addr().String(), grpc.NewServer(grpc.MaxRecvMsgSize(9<<20))
	pb.RegisterWarpsideServer(i.server, i)
	go i.server.Serve(listener)
	t.Cleanup(i.server.Stop)
	return i
}

func connectTo(t *testing.T, i *impostor, options Options) *Client {
	return connect(t, serve(t, "tcp", "127.0.0.1:0", i).address, options)
}

func failing(code codes.Code, calls int64) *impostor {
	return &impostor{meddle: func(call int64, _ *pb.DeriveSharedSecretsResponse) error {
		if call <= calls {
			return status.Error(code, "on cue")
		}
		return nil
	}}
}

func numbered(count, size int) (values [][]byte) {
	for i := 0; i < count; i++ {
		values = append(values, append(make([]byte, size-2), byte(i), byte(i>>8)))
	}
	return values
}

func echo(ctx context.Context, c *Client, peers [][]byte) ([]warpside.Result, error) {
	return c.Derive(ctx, Set, List([]byte{1}), peers)
}

var one = numbered(1, 2)

func TestWhatABusyOrStoppingServerTurnsAwayIsSentAgain(t *testing.T) {
	for _, code := range []codes.Code{codes.ResourceExhausted, codes.Unavailable, codes.Canceled} {
		Gives(t, Must(echo(ctx, connectTo(t, failing(code, 3), Options{}), one)), one...)
	}
}

func TestNothingElseIsSentAgain(t *testing.T) {
	for code, cause := range map[codes.Code]warpside.Code{
		codes.NotFound: warpside.UnknownSet, codes.InvalidArgument: warpside.BadRequest,
		codes.PermissionDenied: warpside.KeyRefused, codes.Unauthenticated: warpside.CertificateExpired,
		codes.DeadlineExceeded: warpside.DeadlineExceeded, codes.Internal: warpside.Unavailable,
	} {
		Fails(t, ErrorOf(echo(ctx, connectTo(t, failing(code, 1), Options{}), one)), cause)
	}
}

func TestPatienceLimitsOnlyTheWaitForAServerThatIsGone(t *testing.T) {
	options := Options{Patience: time.Millisecond}
	Fails(t, ErrorOf(echo(ctx, connectTo(t, failing(codes.Unavailable, 3), options), one)), warpside.Unavailable)
	c := connectTo(t, failing(codes.ResourceExhausted, 3), options)
	Gives(t, Must(echo(ctx, c, one)), one...)
}

func TestCancellingOrClosingEndsTheRetries(t *testing.T) {
	for _, cause := range []warpside.Code{warpside.Cancelled, warpside.Unavailable} {
		busy := failing(codes.ResourceExhausted, 1<<60)
		c := connectTo(t, busy, Options{})
		ctx, end := context.WithCancel(ctx)
		defer end()
		if cause == warpside.Unavailable {
			end = func() { c.Close() }
		}
		go func() {
			for busy.calls.Load() < 2 {
				time.Sleep(time.Millisecond)
			}
			end()
		}()
		Fails(t, ErrorOf(echo(ctx, c, one)), cause)
	}
}

func TestLargeInputsAreSplitAndComeBackInOrder(t *testing.T) {
	for _, test := range []struct{ batchItems, items, bytes, calls int }{
		{7, 100, 2, 15}, {1 << 20, 16385, 2, 2}, {1 << 20, 5000, 2000, 2},
	} {
		server, peers := &impostor{batchItems: uint64(test.batchItems)}, numbered(test.items, test.bytes)
		Gives(t, Must(echo(ctx, connectTo(t, server, Options{}), peers)), peers...)
		if calls := server.calls.Load(); calls != int64(test.calls) {
			t.Errorf("%+v took %d calls", test, calls)
		}
	}
}

func TestAFailedPartEndsTheMethod(t *testing.T) {
	server := failing(codes.PermissionDenied, 1)
	server.batchItems = 1
	Fails(t, ErrorOf(echo(ctx, connectTo(t, server, Options{Concurrency: 1}), numbered(9, 2))), warpside.KeyRefused)
	if calls := server.calls.Load(); calls != 1 {
		t.Errorf("there were %d calls", calls)
	}
}

func TestSecretsComeFromOneVersionOfAHeldKey(t *testing.T) {
	c := connectTo(t, &impostor{batchItems: 1, meddle: func(call int64, response *pb.DeriveSharedSecretsResponse) error {
		response.HeldPublicKey = []byte{byte(call / 3)}
		return nil
	}}, Options{})
	Fails(t, ErrorOf(c.DeriveHeld(ctx, "main", numbered(3, 2))), warpside.KeyRotated)
	Equal(t, Must(c.DeriveHeld(ctx, "main", numbered(2, 2))).PublicKey, []byte{1})
}

func TestAWrongResponseIsNoSuccess(t *testing.T) {
	c := connectTo(t, &impostor{meddle: func(call int64, response *pb.DeriveSharedSecretsResponse) error {
		if response.Results[0].Status = (&pb.ItemStatus{Message: "new"}); call == 1 {
			response.Results = nil
		}
		return nil
	}}, Options{})
	Fails(t, ErrorOf(echo(ctx, c, one)), warpside.Unavailable)
	Fails(t, Must(echo(ctx, c, one))[0].Err, warpside.DeviceFailure)
}

func TestEveryItemCodeHasItsName(t *testing.T) {
	for number, name := range pb.ItemCode_name {
		if code := pb.ItemCode(number); code > pb.ItemCode_ITEM_CODE_OK && "ITEM_CODE_"+itemCodes[code].Error() != name {
			t.Errorf("%s is %v", name, itemCodes[code])
		}
	}
}

func TestCallsGoRoundANamesAddressesAndFollowThem(t *testing.T) {
	first := serve(t, "tcp", "127.0.0.2:0", &impostor{})
	_, port, _ := net.SplitHostPort(first.address)
	second, third := serve(t, "tcp", "127.0.0.3:"+port, &impostor{}), serve(t, "tcp", "127.0.0.4:"+port, &impostor{})
	var hosts atomic.Value
	hosts.Store([]string{"127.0.0.2", "127.0.0.3"})
	place := Must(parseTarget("dns:///replicas.test:" + port))
	place.lookUpHost = func(context.Context, string) ([]string, error) { return hosts.Load().([]string), nil }
	c := Must(newClient(place, Options{InsecureNoTLS: true}))
	defer c.Close()

	for first.calls.Load() == 0 || second.calls.Load() == 0 {
		Gives(t, Must(echo(ctx, c, one)), one...)
	}
	hosts.Store([]string{"127.0.0.4"})
	for _, server := range []*impostor{first, second} {
		server.server.Stop()
		Gives(t, Must(echo(ctx, c, one)), one...)
	}
	if third.calls.Load() == 0 {
		t.Error("the new address got no call")
	}
}

func TestTargets(t *testing.T) {
	path := serve(t, "unix", filepath.Join(t.TempDir(), "socket"), &impostor{}).address
	address := serve(t, "tcp", "127.0.0.1:0", &impostor{}).address
	for _, target := range []string{"unix:" + path, "unix://" + path, "ipv4:" + address, "dns:///" + address} {
		Gives(t, Must(echo(ctx, connect(t, target, Options{}), one)), one...)
	}
	for _, target := range []string{"", "localhost", "localhost:", ":1", "unix:", "ipv4:localhost:1", "http://localhost"} {
		Fails(t, ErrorOf(parseTarget(target)), warpside.BadRequest)
	}
	for target, want := range map[string]bool{
		"localhost:1": true, "[::1]:1": true, "ipv4:127.0.0.1:1,127.0.0.2:1": true,
		"localhost.test:1": false, "192.0.2.1:1": false, "ipv4:127.0.0.1:1,192.0.2.1:1": false,
	} {
		if Must(parseTarget(target)).isLocal() != want {
			t.Errorf("%s is misjudged", target)
		}
	}
}

func TestPlaintextStaysOnThisMachine(t *testing.T) {
	place := Must(parseTarget("replicas.test:1"))
	place.lookUpHost = func(context.Context, string) ([]string, error) { return nil, nil }
	Fails(t, ErrorOf(newClient(place, Options{})), warpside.BadRequest)
}
