// Package warpside has what the two ways to use Warpside share: the calls, their results and their errors.
// It needs neither cgo nor gRPC.
//
// Package warpside/engine computes in this process, warpside/nike gives an engine the methods of a
// non-interactive key exchange, and warpside/client calls servers.
package warpside

import (
	"math/big"
	"runtime"
)

// A Set is a parameter set of CSIDH.
type Set struct {
	Name            string
	PrimeBits       int
	PrivateKeyBytes int
	PublicKeyBytes  int // of shared secrets and of all curves too
	Log2Keys        float64
	CompatibleWith  string
	Security        string // where the set stands against quantum attacks

	// A curve y^2 = x^3 + Ax^2 + x is little-endian: A itself if this is set, and otherwise
	// A * 2^(8 * PublicKeyBytes) mod P.
	HasPlainCurves bool
	P              *big.Int
	Primes         []uint32 // the odd ones of P + 1, ascending; a vector has an exponent for each

	// Runs of consecutive primes. In a private key, the |exponents| of a run sum to its bound at most.
	GroupSizes  []uint32
	GroupBounds []uint32
}

// A Field is one over which isogeny chains are computed. p + 1 is the product of its two degrees,
// except in p257, where the even one is p + 1 and the odd one is (p - 1) / 2.
type Field struct {
	Name            string
	PrimeBits       int
	ElementBytes    int
	CompressedBytes int // zero if the field has no compression
	EvenDegree      string
	OddDegree       string
	EvenBasis       []byte // three elements, like the next
	OddBasis        []byte
}

// Integer reads little-endian bytes, in variable time.
func Integer(littleEndian []byte) *big.Int {
	reversed := make([]byte, len(littleEndian))
	for i, b := range littleEndian {
		reversed[len(reversed)-1-i] = b
	}
	defer Wipe(reversed)
	return new(big.Int).SetBytes(reversed)
}

// Wipe overwrites secrets with zeros, which the garbage collector does not do.
func Wipe(secrets ...[]byte) {
	for _, secret := range secrets {
		for i := range secret {
			secret[i] = 0
		}
	}
	runtime.KeepAlive(secrets)
}
