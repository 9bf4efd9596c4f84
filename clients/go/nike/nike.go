// Package nike gives an engine the methods of a non-interactive key exchange, for one key at a time, and
// merges the calls of concurrent goroutines into batches.
//
// With hpqc's interfaces as its type arguments, a Scheme is one of hpqc's, with no adapter:
//
//	import hpqc "github.com/katzenpost/hpqc/nike"
//
//	var scheme hpqc.Scheme
//	scheme, err = nike.For[hpqc.PublicKey, hpqc.PrivateKey](e, "ctidh-1024")
//
// A method that has no error among its results panics with one if it fails. Keys are checked when they are
// loaded, so no bytes from a peer can cause that.
package nike

import (
	"crypto/subtle"
	"fmt"
	"io"
	"strings"

	"warpside"
	"warpside/engine"
)

// A Scheme is a key exchange in one parameter set. It is safe for concurrent use, and only the calls of the
// same Scheme are merged. Public and Private are the interfaces through which its keys are handled.
type Scheme[Public, Private any] struct {
	set warpside.Set

	generating, publishing, validating, deriving *merger
}

// New gives a scheme whose keys have this package's interfaces.
func New(e *engine.Engine, set string) (*Scheme[PublicKey, PrivateKey], error) {
	return For[PublicKey, PrivateKey](e, set)
}

// For gives a scheme whose keys have another package's interfaces. Those may have any of the methods of
// PublicKey and PrivateKey, with themselves in place of these two.
func For[Public, Private any](e *engine.Engine, set string) (*Scheme[Public, Private], error) {
	details, err := engine.FindSet(set)
	if err != nil {
		return nil, err
	}
	_, publicFits := any(&publicKey[Public, Private]{}).(Public)
	_, privateFits := any(&privateKey[Public, Private]{}).(Private)
	if !publicFits || !privateFits {
		return nil, badRequest("the type arguments are not a public and a private key's interfaces, in that order")
	}
	// An item waits only while there is a call for each of the engine's threads, and one more to go on with.
	merging := func(operation warpside.Operation) *merger {
		return &merger{evaluator: e.Evaluator, set: set, operation: operation, freeSlots: e.Threads() + 1}
	}
	return &Scheme[Public, Private]{
		set:        details,
		generating: merging(warpside.OpGenerate),
		publishing: merging(warpside.OpPublicKeys),
		validating: merging(warpside.OpValidate),
		deriving:   merging(warpside.OpDerive),
	}, nil
}

// Name gives the set's. That of a ctidh set has no hyphen, as in hpqc, whose key files have it in their type.
func (s *Scheme[Public, Private]) Name() string {
	return strings.Replace(s.set.Name, "ctidh-", "ctidh", 1)
}

// PublicKeySize gives the bytes of a public key, and of a shared secret.
func (s *Scheme[Public, Private]) PublicKeySize() int { return s.set.PublicKeyBytes }

// PrivateKeySize gives the bytes of a private key.
func (s *Scheme[Public, Private]) PrivateKeySize() int { return s.set.PrivateKeyBytes }

// GenerateKeyPair uses the operating system's randomness.
func (s *Scheme[Public, Private]) GenerateKeyPair() (public Public, private Private, err error) {
	pair := s.generating.evaluate(nil, nil)
	if pair.Err != nil {
		return public, private, pair.Err
	}
	return s.public(pair.Curve), s.private(pair.PrivateKey), nil
}

// GenerateKeyPairFromEntropy draws the private key as engine.PrivateKeysFrom does.
func (s *Scheme[Public, Private]) GenerateKeyPairFromEntropy(
	stream io.Reader,
) (public Public, private Private, err error) {
	keys, err := engine.PrivateKeysFrom(s.set.Name, stream, 1)
	if err != nil {
		return public, private, err
	}
	published := s.publishing.evaluate(keys[0], nil)
	if published.Err != nil {
		warpside.Wipe(keys...)
		return public, private, published.Err
	}
	return s.public(published.Curve), s.private(keys[0]), nil
}

// GeneratePrivateKey draws a key as engine.PrivateKeysFrom does. It panics if the stream fails.
func (s *Scheme[Public, Private]) GeneratePrivateKey(stream io.Reader) Private {
	return s.private(must(engine.PrivateKeysFrom(s.set.Name, stream, 1))[0])
}

// DerivePublicKey gives the public key of a private one.
func (s *Scheme[Public, Private]) DerivePublicKey(private Private) Public {
	published := s.publishing.evaluate(must(s.privateBytes(private)), nil)
	return s.public(must(published.Curve, published.Err))
}

// Derive gives the shared secret, unhashed. It refuses a key that is empty or has been reset.
func (s *Scheme[Public, Private]) Derive(private Private, peer Public) ([]byte, error) {
	secret, err := s.privateBytes(private)
	if err != nil {
		return nil, err
	}
	curve, isOurs := any(peer).(*publicKey[Public, Private])
	if !isOurs || curve.scheme.set.Name != s.set.Name {
		return nil, s.foreignKey("public")
	}
	shared := s.deriving.evaluate(secret, curve.bytes)
	return shared.Curve, shared.Err
}

// DeriveSecret is Derive, but panics with its error.
func (s *Scheme[Public, Private]) DeriveSecret(private Private, peer Public) []byte {
	return must(s.Derive(private, peer))
}

// Blind gives a new public key: the action of the factor on that one. It panics where Derive would fail.
func (s *Scheme[Public, Private]) Blind(public Public, factor Private) Public {
	return s.public(s.DeriveSecret(factor, public))
}

// NewEmptyPublicKey gives a key of zeros, for FromBytes to fill.
func (s *Scheme[Public, Private]) NewEmptyPublicKey() Public {
	return s.public(make([]byte, s.PublicKeySize()))
}

// NewEmptyPrivateKey gives a key of zeros, for FromBytes to fill.
func (s *Scheme[Public, Private]) NewEmptyPrivateKey() Private {
	return s.private(make([]byte, s.PrivateKeySize()))
}

// UnmarshalBinaryPublicKey validates a key, and copies it.
func (s *Scheme[Public, Private]) UnmarshalBinaryPublicKey(bytes []byte) (public Public, err error) {
	if err := s.checkPublic(bytes); err != nil {
		return public, err
	}
	return s.public(clone(bytes)), nil
}

// UnmarshalBinaryPrivateKey checks that a key lies in the set's key space, and copies it.
func (s *Scheme[Public, Private]) UnmarshalBinaryPrivateKey(bytes []byte) (private Private, err error) {
	if err := s.checkPrivate(bytes); err != nil {
		return private, err
	}
	return s.private(clone(bytes)), nil
}

// A = 0 is valid, but is refused here, since DeriveSecret could refuse it only by panicking.
func (s *Scheme[Public, Private]) checkPublic(bytes []byte) error {
	if bytes == nil {
		bytes = []byte{} // To a merger, nil is no value at all.
	}
	if err := s.validating.evaluate(nil, bytes).Err; err != nil {
		return err
	}
	if subtle.ConstantTimeCompare(bytes, make([]byte, len(bytes))) == 1 {
		return &warpside.Error{Code: warpside.BaseCurveAsPeer, Message: "the public key is the base curve, A = 0"}
	}
	return nil
}

func (s *Scheme[Public, Private]) checkPrivate(bytes []byte) error {
	exponents, err := engine.Convert(s.set.Name, engine.PrivateKeyToExponents, [][]byte{bytes})
	if err != nil {
		return err
	}
	warpside.Wipe(exponents[0].Value)
	return exponents[0].Err
}

func (s *Scheme[Public, Private]) public(bytes []byte) Public {
	return any(&publicKey[Public, Private]{key{bytes, s.checkPublic}, s}).(Public)
}

func (s *Scheme[Public, Private]) private(bytes []byte) Private {
	return any(&privateKey[Public, Private]{key{bytes, s.checkPrivate}, s}).(Private)
}

func (s *Scheme[Public, Private]) privateBytes(private Private) ([]byte, error) {
	secret, isOurs := any(private).(*privateKey[Public, Private])
	if !isOurs || secret.scheme.set.Name != s.set.Name {
		return nil, s.foreignKey("private")
	}
	return secret.bytes, nil
}

func (s *Scheme[Public, Private]) foreignKey(kind string) error {
	return badRequest(fmt.Sprintf("the %s key was not made by Warpside's scheme %s", kind, s.Name()))
}

func badRequest(message string) error {
	return &warpside.Error{Code: warpside.BadRequest, Message: message}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
