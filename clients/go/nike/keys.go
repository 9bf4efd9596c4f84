package nike

import (
	"encoding"
	"encoding/base64"
	"fmt"

	"warpside"
)

// Key has what both kinds of key can do. Goroutines may share a key while none of them changes it.
type Key interface {
	// Bytes gives a copy of the key.
	Bytes() []byte
	// FromBytes checks the bytes, and copies them. If they are refused, the key stays as it was.
	FromBytes([]byte) error
	// Reset overwrites the key with zeros.
	Reset()

	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
	// The text is standard base64, which Go does not code in constant time.
	encoding.TextMarshaler
	encoding.TextUnmarshaler
}

// A PublicKey is a curve that has been validated, unless it is empty or has been reset.
type PublicKey interface {
	Key
	// Blind replaces the key with the action of the factor on it.
	Blind(factor PrivateKey) error
}

// A PrivateKey lies in its set's key space.
type PrivateKey interface {
	Key
	// Public computes the public key.
	Public() PublicKey
}

type key struct {
	bytes []byte // always of the right length
	check func([]byte) error
}

func (k *key) Bytes() []byte { return clone(k.bytes) }
func (k *key) Reset()        { warpside.Wipe(k.bytes) }

func (k *key) FromBytes(bytes []byte) error {
	if err := k.check(bytes); err != nil {
		return err
	}
	copy(k.bytes, bytes)
	return nil
}

func (k *key) MarshalBinary() ([]byte, error)     { return k.Bytes(), nil }
func (k *key) UnmarshalBinary(bytes []byte) error { return k.FromBytes(bytes) }

// Neither direction goes through a string, which could not be wiped.
func (k *key) MarshalText() ([]byte, error) {
	text := make([]byte, base64.StdEncoding.EncodedLen(len(k.bytes)))
	base64.StdEncoding.Encode(text, k.bytes)
	return text, nil
}

func (k *key) UnmarshalText(text []byte) error {
	bytes := make([]byte, base64.StdEncoding.DecodedLen(len(text)))
	defer warpside.Wipe(bytes)
	size, err := base64.StdEncoding.Decode(bytes, text)
	if err != nil {
		return badRequest("the key is not base64")
	}
	return k.FromBytes(bytes[:size])
}

type publicKey[Public, Private any] struct {
	key
	scheme *Scheme[Public, Private]
}

func (k *publicKey[Public, Private]) Blind(factor Private) error {
	blinded, err := k.scheme.Derive(factor, any(k).(Public))
	copy(k.bytes, blinded)
	warpside.Wipe(blinded) // It is also the secret that the factor shares with the key's owner.
	return err
}

func (k *publicKey[Public, Private]) String() string {
	return fmt.Sprintf("%s public key %x", k.scheme.Name(), k.bytes)
}

type privateKey[Public, Private any] struct {
	key
	scheme *Scheme[Public, Private]
}

func (k *privateKey[Public, Private]) Public() Public {
	return k.scheme.DerivePublicKey(any(k).(Private))
}

// Format keeps the key out of whatever package fmt prints, with any verb.
func (k *privateKey[Public, Private]) Format(out fmt.State, _ rune) {
	fmt.Fprintf(out, "%s private key", k.scheme.Name())
}

func clone(bytes []byte) []byte { return append([]byte(nil), bytes...) }
