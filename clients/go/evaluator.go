package warpside

import (
	"context"
	"encoding/binary"
)

// An Evaluator has the calls that an engine and a client both offer. It is safe for concurrent use.
//
// Each call takes any number of items, and gives one result for each, in order. A bad item has only its own
// Err. If the call fails as a whole, it returns an error and no results. Where it takes several lists, either
// they are equally long, or one with a single entry serves every item. Curves are always validated.
//
// The function itself is given only requests that Run has checked and counted.
type Evaluator func(context.Context, Request) (Response, error)

// A Result is a public key, a secret, a curve or a basis, or else the reason why there is none.
type Result struct {
	Value []byte
	Err   error
}

// A KeyPair is a result of Generate.
type KeyPair struct {
	Private []byte
	Public  []byte
	Err     error
}

// A ChainInput names isogenies whose kernels are P + [scalar]Q.
type ChainInput struct {
	Field      string
	Degree     string   // a divisor of p + 1, or in p257 of (p - 1) / 2, such as "3^73*5^45"
	Scalars    [][]byte // little-endian, and below the degree
	Bases      [][]byte // x(P), x(Q), x(P - Q). None, or an empty one, means the field's own.
	Points     [][]byte // Each entry has up to six abscissas, end to end.
	SplitPrime bool     // Walks from a given basis one prime at a time, to the same result.
}

// A ChainImage is a result of Chain or Dual.
type ChainImage struct {
	Coefficient []byte // the A of the codomain y^2 = x^3 + Ax^2 + x
	JInvariant  []byte // of the codomain
	Points      []byte // the images, end to end
	Err         error
}

// Generate makes key pairs from the operating system's randomness.
func (e Evaluator) Generate(ctx context.Context, set string, count int) ([]KeyPair, error) {
	return results(ctx, e, Request{Set: set, Operation: OpGenerate, Items: count},
		func(o Outcome) KeyPair { return KeyPair{o.PrivateKey, o.Curve, o.Err} })
}

// PublicKeys gives the public key of each private one.
func (e Evaluator) PublicKeys(ctx context.Context, set string, privateKeys [][]byte) ([]Result, error) {
	return results(ctx, e, Request{Set: set, Operation: OpPublicKeys, Secrets: privateKeys}, curveOf)
}

// Validate gives nil for each key that is valid. A = 0 is, though it is refused as a peer.
func (e Evaluator) Validate(ctx context.Context, set string, publicKeys [][]byte) ([]error, error) {
	return results(ctx, e, Request{Set: set, Operation: OpValidate, Curves: publicKeys},
		func(o Outcome) error { return o.Err })
}

// Derive gives the secret that each private key shares with its peer, unhashed, as highctidh's Go binding does.
func (e Evaluator) Derive(ctx context.Context, set string, privateKeys, peers [][]byte) ([]Result, error) {
	return results(ctx, e, Request{Set: set, Operation: OpDerive, Secrets: privateKeys, Curves: peers}, curveOf)
}

// DeriveSHAKE256 gives the SHAKE256 of each secret, at the same length, as highctidh's Python dh() does.
func (e Evaluator) DeriveSHAKE256(ctx context.Context, set string, privateKeys, peers [][]byte) ([]Result, error) {
	request := Request{Set: set, Operation: OpDerive, Secrets: privateKeys, Curves: peers, SHAKE256: true}
	return results(ctx, e, request, curveOf)
}

// Act applies secret vectors, with an exponent for each of the set's primes, to curves, or to A = 0 if there
// are none. The bounds on |exponent| go up to 32767: one for all primes, or one for each. The time depends on
// them, so they must not be computed from secret vectors.
func (e Evaluator) Act(
	ctx context.Context, set string, vectors [][]int16, curves [][]byte, bounds ...uint32,
) ([]Result, error) {
	encoded := encodeVectors(vectors)
	defer Wipe(encoded...)
	request := Request{Set: set, Operation: OpAct, Secrets: encoded, Curves: curves, Bounds: bounds}
	return results(ctx, e, request, curveOf)
}

// ActPublicVartime is Act without bounds or dummy steps. THE TIME REVEALS THE EXPONENTS, which must be public.
func (e Evaluator) ActPublicVartime(
	ctx context.Context, set string, vectors [][]int16, curves [][]byte,
) ([]Result, error) {
	request := Request{Set: set, Operation: OpActPublicVartime, Secrets: encodeVectors(vectors), Curves: curves}
	return results(ctx, e, request, curveOf)
}

// Twist gives the curves with the coefficient -A. The twist of a vector's action on A = 0 is the action of its
// negative.
func (e Evaluator) Twist(ctx context.Context, set string, curves [][]byte) ([]Result, error) {
	return results(ctx, e, Request{Set: set, Operation: OpTwist, Curves: curves}, curveOf)
}

// Chain walks isogeny chains over F_p^2. THEY ARE NO WAY TO AGREE ON A SECRET.
func (e Evaluator) Chain(ctx context.Context, input ChainInput) ([]ChainImage, error) {
	return results(ctx, e, input.request(OpChain), imageOf)
}

// Dual is the same walk as Chain, but the points lie on its codomain, and go through its dual.
func (e Evaluator) Dual(ctx context.Context, input ChainInput) ([]ChainImage, error) {
	return results(ctx, e, input.request(OpDual), imageOf)
}

// Compress walks from the field's own basis of its whole even or odd degree, and compresses the image of the
// other.
func (e Evaluator) Compress(ctx context.Context, field, degree string, scalars [][]byte) ([]Result, error) {
	return results(ctx, e, Request{Set: field, Operation: OpCompress, Degree: degree, Secrets: scalars}, curveOf)
}

// Decompress gives that image, times a number that is prime to its order. The degree is that of the walk.
func (e Evaluator) Decompress(ctx context.Context, field, degree string, compressed [][]byte) ([]Result, error) {
	return results(ctx, e, Request{Set: field, Operation: OpDecompress, Degree: degree, Curves: compressed},
		func(o Outcome) Result { return Result{o.Points, o.Err} })
}

func (c ChainInput) request(operation Operation) Request {
	return Request{Set: c.Field, Operation: operation, Degree: c.Degree, SplitPrime: c.SplitPrime,
		Secrets: c.Scalars, Curves: c.Bases, Points: c.Points}
}

func curveOf(o Outcome) Result     { return Result{o.Curve, o.Err} }
func imageOf(o Outcome) ChainImage { return ChainImage{o.Curve, o.JInvariant, o.Points, o.Err} }

func results[T any](ctx context.Context, e Evaluator, request Request, convert func(Outcome) T) ([]T, error) {
	response, err := e.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	converted := make([]T, len(response.Outcomes))
	for i, outcome := range response.Outcomes {
		converted[i] = convert(outcome)
	}
	return converted, nil
}

// Every exponent gets two bytes, since a width that was chosen to fit them would reveal their size.
func encodeVectors(vectors [][]int16) [][]byte {
	encoded := make([][]byte, len(vectors))
	for i, vector := range vectors {
		encoded[i] = make([]byte, 2*len(vector))
		for j, exponent := range vector {
			binary.LittleEndian.PutUint16(encoded[i][2*j:], uint16(exponent))
		}
	}
	return encoded
}
