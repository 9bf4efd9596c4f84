package client

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"time"

	"google.golang.org/grpc/resolver"
)

const (
	scheme = "warpside"
	// A rollout changes every replica's address, and gRPC's own resolver would keep the old ones for 30 s.
	timeBetweenLookups = time.Second
)

// A target is a socket's path, a list of addresses, or a name to look up.
type target struct {
	path      string
	addresses []netip.AddrPort
	host      string // the name for the server's certificate, if there is one
	port      string

	lookUpHost func(context.Context, string) ([]string, error)
}

func parseTarget(text string) (t target, err error) {
	kind, rest, _ := strings.Cut(text, ":")
	switch kind {
	case "unix":
		if t = (target{path: strings.TrimPrefix(rest, "//"), host: "localhost"}); t.path != "" {
			return t, nil
		}
	case "ipv4", "ipv6":
		for _, entry := range strings.Split(rest, ",") {
			address, err := netip.ParseAddrPort(entry)
			if err != nil {
				return t, badRequest(fmt.Sprintf("%q is not ADDRESS:PORT", entry))
			}
			t.addresses = append(t.addresses, address)
		}
		if len(t.addresses) == 1 {
			t.host = t.addresses[0].Addr().String()
		}
		return t, nil
	default:
		t.lookUpHost = net.DefaultResolver.LookupHost
		t.host, t.port, err = net.SplitHostPort(strings.TrimPrefix(text, "dns:///"))
		if err == nil && t.host != "" && t.port != "" && !strings.Contains(t.port, "/") {
			return t, nil
		}
	}
	return t, badRequest(fmt.Sprintf("the target %q is not HOST:PORT, unix:PATH or ipv4:ADDRESS:PORT,...", text))
}

func (t target) isLocal() bool {
	for _, address := range t.addresses {
		if !address.Addr().IsLoopback() {
			return false
		}
	}
	return len(t.addresses) > 0 || t.host == "localhost" || net.ParseIP(t.host).IsLoopback()
}

func authority(name string) string {
	switch {
	case name == "":
		return scheme
	case strings.Contains(name, ":"):
		return "[" + name + "]:443" // Without a port, gRPC would look for the brackets in the certificate.
	}
	return name
}

func (t target) lookUp(ctx context.Context) (addresses []string, err error) {
	if t.path != "" {
		return []string{t.host}, nil
	}
	for _, address := range t.addresses {
		addresses = append(addresses, address.String())
	}
	if len(addresses) > 0 {
		return addresses, nil
	}
	hosts, err := t.lookUpHost(ctx, t.host)
	for _, host := range hosts {
		addresses = append(addresses, net.JoinHostPort(host, t.port))
	}
	return addresses, err
}

// gRPC's own dialer would use a proxy named in the environment, which would see plaintext keys.
func (t target) dialer(faults *tlsFaults) func(context.Context, string) (net.Conn, error) {
	return func(ctx context.Context, address string) (net.Conn, error) {
		network, place := "tcp", address
		if t.path != "" {
			network, place = "unix", t.path
		}
		connection, err := new(net.Dialer).DialContext(ctx, network, place)
		if err != nil {
			faults.clear(address)
			return nil, err
		}
		return dialed{connection, address}, nil
	}
}

// dialed keeps the resolver's name for the address, under which faults are recorded.
type dialed struct {
	net.Conn
	address string
}

// resolvers is a resolver.Builder.
type resolvers struct {
	target target
	faults *tlsFaults
}

func (*resolvers) Scheme() string { return scheme }

func (r *resolvers) Build(_ resolver.Target, to resolver.ClientConn, _ resolver.BuildOptions) (resolver.Resolver, error) {
	ctx, cancel := context.WithCancel(context.Background())
	watcher := &watcher{isWanted: make(chan struct{}, 1), cancel: cancel}
	go watcher.watch(ctx, r, to)
	return watcher, nil
}

// A watcher looks the target up whenever gRPC asks, which it does when a connection fails or is retired.
type watcher struct {
	isWanted chan struct{}
	cancel   context.CancelFunc
}

func (w *watcher) Close() { w.cancel() }

func (w *watcher) ResolveNow(resolver.ResolveNowOptions) {
	select {
	case w.isWanted <- struct{}{}:
	default:
	}
}

func (w *watcher) watch(ctx context.Context, r *resolvers, to resolver.ClientConn) {
	for {
		if addresses, err := r.target.lookUp(ctx); err != nil {
			to.ReportError(err)
			w.ResolveNow(resolver.ResolveNowOptions{})
		} else {
			r.faults.setAddresses(addresses)
			var state resolver.State
			for _, address := range addresses {
				state.Addresses = append(state.Addresses, resolver.Address{Addr: address})
			}
			to.UpdateState(state)
		}
		select {
		case <-time.After(timeBetweenLookups):
		case <-ctx.Done():
			return
		}
		select {
		case <-w.isWanted:
		case <-ctx.Done():
			return
		}
	}
}
