// Runs both sides of a key exchange in this process. With Warpside installed, in this folder:
//
//	go run .
package main

import (
	"bytes"
	"fmt"
	"log"

	"warpside/engine"
	"warpside/nike"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	e := must(engine.New(engine.Options{}))
	defer e.Close()
	scheme := must(nike.New(e, "ctidh-1024"))

	// Each side keeps its private key, and sends the bytes of its public one.
	party := func() (nike.PrivateKey, []byte) {
		public, private, err := scheme.GenerateKeyPair()
		return must(private, err), public.Bytes()
	}
	alice, fromAlice := party()
	defer alice.Reset()
	bob, fromBob := party()
	defer bob.Reset()

	// Loading a peer's key validates it.
	hers := must(scheme.Derive(alice, must(scheme.UnmarshalBinaryPublicKey(fromBob))))
	his := must(scheme.Derive(bob, must(scheme.UnmarshalBinaryPublicKey(fromAlice))))
	if !bytes.Equal(hers, his) {
		log.Fatal("the two sides disagree")
	}
	fmt.Printf("both sides share %d bytes\n", len(hers))
}
