// Makes a key pair, has the server's held key derive a secret with it, and checks that from the other side.
//
//	main TARGET CERT KEY CA KEY_NAME
package main

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	pb "warpside/gen/warpside/v1"
)

// Spreads calls over the replicas, and repeats those that meet a busy or a stopping one.
const serviceConfig = `{
	"loadBalancingConfig": [{"round_robin": {}}],
	"methodConfig": [{"name": [{"service": "warpside.v1.Warpside"}], "retryPolicy": {
		"maxAttempts": 5, "initialBackoff": "0.05s", "maxBackoff": "2s", "backoffMultiplier": 3,
		"retryableStatusCodes": ["UNAVAILABLE", "CANCELLED", "RESOURCE_EXHAUSTED"]}}]}`

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A call can succeed while its items fail.
func check(status *pb.ItemStatus) {
	if status.GetCode() != pb.ItemCode_ITEM_CODE_OK {
		log.Fatal(status.GetMessage())
	}
}

// Without a scheme, Dial connects to only one of a name's addresses.
func withScheme(target string) string {
	if strings.Contains(target, "://") || strings.HasPrefix(target, "unix:") {
		return target
	}
	return "dns:///" + target
}

func connect(target, cert, key, ca string) *grpc.ClientConn {
	authorities := x509.NewCertPool()
	if !authorities.AppendCertsFromPEM(must(os.ReadFile(ca))) {
		log.Fatalf("%s holds no certificate", ca)
	}
	config := &tls.Config{Certificates: []tls.Certificate{must(tls.LoadX509KeyPair(cert, key))}, RootCAs: authorities}
	return must(grpc.Dial(withScheme(target),
		grpc.WithTransportCredentials(credentials.NewTLS(config)),
		grpc.WithDisableServiceConfig(), // A TXT record of the name would replace ours.
		grpc.WithDefaultServiceConfig(serviceConfig),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(9<<20))))
}

func main() {
	if len(os.Args) != 6 {
		log.Fatal("usage: main TARGET CERT KEY CA KEY_NAME")
	}
	connection := connect(os.Args[1], os.Args[2], os.Args[3], os.Args[4])
	defer connection.Close()
	client := pb.NewWarpsideClient(connection)
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()

	held := must(client.GetPublicKey(ctx, &pb.GetPublicKeyRequest{KeyName: os.Args[5]})).Key
	peer := must(client.GenerateKeyPairs(ctx, &pb.GenerateKeyPairsRequest{Set: held.Set, Count: 1})).Results[0]
	check(peer.Status)
	ours := must(client.DeriveSharedSecrets(ctx, &pb.DeriveSharedSecretsRequest{
		KeyName: held.Name, PublicKeys: [][]byte{peer.PublicKey}}))
	check(ours.Results[0].Status)
	theirs := must(client.DeriveSharedSecrets(ctx, &pb.DeriveSharedSecretsRequest{
		Set: held.Set, PrivateKeys: [][]byte{peer.PrivateKey}, PublicKeys: [][]byte{ours.HeldPublicKey}}))
	check(theirs.Results[0].Status)

	if !bytes.Equal(ours.Results[0].SharedSecret, theirs.Results[0].SharedSecret) {
		log.Fatal("the two sides disagree")
	}
	fmt.Printf("both sides share %d bytes\n", len(ours.Results[0].SharedSecret))
}
