package client

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"syscall"

	"google.golang.org/grpc/credentials"
)

// LoadTLS reads the client's certificate, its key, and the authorities that vouch for servers, all in PEM.
// They are read once. To follow renewals, set the result's GetClientCertificate.
func LoadTLS(certFile, keyFile, caFile string) (*tls.Config, error) {
	certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, fmt.Errorf("warpside: the certificate %s and the key %s: %w", certFile, keyFile, err)
	}
	text, err := os.ReadFile(caFile)
	if err != nil {
		return nil, fmt.Errorf("warpside: the authorities: %w", err)
	}
	authorities := x509.NewCertPool()
	if !authorities.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("warpside: %s holds no certificate", caFile)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, RootCAs: authorities, MinVersion: tls.VersionTLS12}, nil
}

// tlsFaults tells a fault of TLS, which waiting will not mend, from a server that is away or full. gRPC
// reports both as UNAVAILABLE.
type tlsFaults struct {
	mutex     sync.Mutex
	ofAddress map[string]*tlsFault // for each of the target's addresses
}

type tlsFault struct {
	cause string
	// A replica that dies just after a handshake looks as if it had refused the client, so it takes two in a row.
	count int
}

func (f *tlsFaults) setAddresses(addresses []string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	before := f.ofAddress
	f.ofAddress = map[string]*tlsFault{}
	for _, address := range addresses {
		if f.ofAddress[address] = before[address]; before[address] == nil {
			f.ofAddress[address] = &tlsFault{}
		}
	}
}

func (f *tlsFaults) clear(address string) { f.record(address, "") }

func (f *tlsFaults) record(address, cause string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if fault := f.ofAddress[address]; fault != nil && cause == "" {
		*fault = tlsFault{}
	} else if fault != nil {
		*fault = tlsFault{cause, fault.count + 1}
	}
}

// ofAll gives a cause if all the IPv4 addresses have one, or all the IPv6 ones: a server need not listen on
// both, and a replica that is only away may return and serve.
func (f *tlsFaults) ofAll() string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	causes, hasHope := map[bool]string{}, map[bool]bool{}
	for address, fault := range f.ofAddress {
		if isIPv6 := strings.HasPrefix(address, "["); fault.count >= 2 {
			causes[isIPv6] = fault.cause
		} else {
			hasHope[isIPv6] = true
		}
	}
	for isIPv6, cause := range causes {
		if !hasHope[isIPv6] {
			return cause
		}
	}
	return ""
}

// watchedTLS records how far each connection gets.
type watchedTLS struct {
	credentials.TransportCredentials
	faults *tlsFaults
}

func (w watchedTLS) Clone() credentials.TransportCredentials {
	return watchedTLS{w.TransportCredentials.Clone(), w.faults}
}

func (w watchedTLS) ClientHandshake(
	ctx context.Context, name string, raw net.Conn,
) (net.Conn, credentials.AuthInfo, error) {
	ours, _ := raw.(dialed) // With a dialer from DialOptions, nothing is recorded.
	connection, info, err := w.TransportCredentials.ClientHandshake(ctx, name, raw)
	if err != nil {
		w.faults.record(ours.address, handshakeFault(err))
		return nil, nil, err
	}
	return &watchedConn{Conn: connection, address: ours.address, faults: w.faults}, info, nil
}

// A server with too many connections closes new ones before the handshake, which is no fault.
func handshakeFault(err error) string {
	var network *net.OpError
	switch {
	case errors.As(err, new(tls.RecordHeaderError)):
		return "the server does not use TLS"
	case errors.As(err, new(x509.HostnameError)):
		return "the server's certificate lacks its name; mend the target, or set TLS.ServerName: " + err.Error()
	case errors.As(err, new(x509.UnknownAuthorityError)), errors.As(err, new(x509.CertificateInvalidError)):
		return "the server's certificate is not trusted: " + err.Error()
	case errors.As(err, &network) && network.Op == "remote error":
		return "the server refuses the handshake: " + err.Error()
	}
	return ""
}

// In TLS 1.3 a client ends its handshake before the server has judged its certificate, so a refusal shows
// only as a connection that ends before the server's first byte.
type watchedConn struct {
	net.Conn
	address string
	faults  *tlsFaults
	verdict sync.Once
}

func (c *watchedConn) Read(bytes []byte) (int, error) {
	count, err := c.Conn.Read(bytes)
	if count > 0 {
		c.verdict.Do(func() { c.faults.clear(c.address) })
	}
	c.check(err)
	return count, err
}

func (c *watchedConn) Write(bytes []byte) (int, error) {
	count, err := c.Conn.Write(bytes)
	c.check(err)
	return count, err
}

func (c *watchedConn) check(err error) {
	if err == nil {
		return
	}
	var network *net.OpError
	if errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE) ||
		errors.As(err, &network) && network.Op == "remote error" {
		c.verdict.Do(func() {
			c.faults.record(c.address, "the server does not accept the client certificate: "+
				"it must be in date, fit for clients, and from an authority in the server's --tls-ca")
		})
	}
}
