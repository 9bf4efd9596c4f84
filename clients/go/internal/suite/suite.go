package suite

import (
	"context"
	"encoding/json"
	"errors"
	"math/big"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"warpside"
)

var ctx = context.Background()

// Run tests every operation. It leaves exchanges in the file NAME.out, for highctidh to check.
func Run(t *testing.T, name string, e warpside.Evaluator) {
	for name, test := range map[string]func(*testing.T, warpside.Evaluator){
		"known answers":           knownAnswers,
		"a single value":          singleValue,
		"no items":                noItems,
		"a bad item fails alone":  badItems,
		"a bad call fails":        badCalls,
		"wide exponents":          wideExponents,
		"twists":                  twists,
		"chains and duals":        chains,
		"compression":             compression,
		"a context ends the call": contexts,
	} {
		test := test
		t.Run(name, func(t *testing.T) { test(t, e) })
	}
	t.Run("highctidh", func(t *testing.T) { exchangeWithHighctidh(t, e, name+".out") })
}

func knownAnswers(t *testing.T, e warpside.Evaluator) {
	cases := Known(t).Exchanges[:3]
	keys, peers, shared := Columns(cases, 3)
	Gives(t, Must(e.Derive(ctx, Set, keys, peers)), shared...)
	Gives(t, Must(e.PublicKeys(ctx, Set, keys)), cases[0].Public, cases[1].Public, cases[2].Public)
}

func singleValue(t *testing.T, e warpside.Evaluator) {
	c := Known(t).Exchanges[0]
	Gives(t, Must(e.Derive(ctx, Set, List(c.Private), List(c.Peer, c.Peer))), c.Shared, c.Shared)
	Gives(t, Must(e.Derive(ctx, Set, List(c.Private, c.Private), List(c.Peer))), c.Shared, c.Shared)
}

func noItems(t *testing.T, e warpside.Evaluator) {
	c := Known(t).Exchanges[0]
	Gives(t, Must(e.Derive(ctx, Set, List(c.Private), nil)))
	Gives(t, Must(e.Act(ctx, Set, nil, List(c.Peer), 1)))
	Gives(t, Must(e.Twist(ctx, Set, nil)))
	Gives(t, Must(e.Compress(ctx, "p434", "2^216", nil)))
	Check(t, ErrorOf(e.Generate(ctx, Set, 0)))
	Fails(t, ErrorOf(e.PublicKeys(ctx, "none", nil)), warpside.UnknownSet)
}

func causeOf(note string, otherwise warpside.Code) warpside.Code {
	for words, code := range map[string]warpside.Code{
		"one byte": warpside.WrongLength, "singular": warpside.SingularCurve,
		"encoding": warpside.NonCanonicalCurve, "all bits": warpside.NonCanonicalCurve,
	} {
		if strings.Contains(note, words) {
			return code
		}
	}
	return otherwise
}

func badItems(t *testing.T, e warpside.Evaluator) {
	known := Known(t)
	good := known.Exchanges[0]
	var keys, peers [][]byte
	var causes []warpside.Code
	add := func(key, peer []byte, cause warpside.Code) {
		keys, peers, causes = append(keys, key), append(peers, peer), append(causes, cause)
	}
	add(good.Private, good.Peer, 0)
	for _, c := range known.InvalidPublic {
		if !strings.Contains(c.Note, "big-endian") { // Whether that is below p is a matter of chance.
			add(good.Private, c.Public, causeOf(c.Note, warpside.OrdinaryCurve))
		}
	}
	add(good.Private, nil, warpside.WrongLength)
	add(good.Private, make([]byte, 10<<20), warpside.WrongLength)
	badCurves := len(peers)
	add(good.Private, make([]byte, len(good.Peer)), warpside.BaseCurveAsPeer)
	for _, c := range known.InvalidPrivate {
		add(c.Private, good.Peer, causeOf(c.Note, warpside.OutsideKeySpace))
	}
	add(make([]byte, len(good.Private)), good.Peer, warpside.ZeroPrivateKey)
	add(good.Private, good.Peer, 0)

	verdicts := Must(e.Validate(ctx, Set, peers))
	for i, result := range Must(e.Derive(ctx, Set, keys, peers)) {
		if causes[i] == 0 {
			Gives(t, []warpside.Result{result}, good.Shared)
		} else if Fails(t, result.Err, causes[i]); result.Value != nil || !causes[i].BlamesInput() {
			t.Errorf("item %d has a value, or its input is not blamed", i)
		}
		if 0 < i && i < badCurves {
			Fails(t, verdicts[i], causes[i])
		} else {
			Check(t, verdicts[i])
		}
	}
	if len(peers[badCurves-1]) != 10<<20 {
		t.Error("the caller's list has changed")
	}
	for _, result := range Must(e.Derive(ctx, Set, List(make([]byte, 1<<20)), List(good.Peer, good.Peer))) {
		Fails(t, result.Err, warpside.WrongLength)
	}
}

func badCalls(t *testing.T, e warpside.Evaluator) {
	keys, peers, _ := Columns(Known(t).Exchanges, 3)
	for _, name := range []string{"", "none", Set + "\x00", "\xff", "p434"} {
		Fails(t, ErrorOf(e.Derive(ctx, name, keys, peers)), warpside.UnknownSet)
	}
	Fails(t, ErrorOf(e.Compress(ctx, Set, "2", List([]byte{1}))), warpside.UnknownSet)
	Fails(t, ErrorOf(e.Compress(ctx, "p434", "5", List([]byte{1}))), warpside.BadRequest)
	Fails(t, ErrorOf(e.Derive(ctx, Set, keys[:2], peers)), warpside.BadRequest)
	Fails(t, ErrorOf(e.Derive(ctx, Set, keys, nil)), warpside.BadRequest)
	Fails(t, ErrorOf(e.Generate(ctx, Set, -1)), warpside.BadRequest)
	for _, bounds := range [][]uint32{nil, {1, 1}, {32768}} {
		Fails(t, ErrorOf(e.Act(ctx, Set, [][]int16{make([]int16, 74)}, nil, bounds...)), warpside.BadRequest)
	}
}

func wideExponents(t *testing.T, e warpside.Evaluator) {
	known := Load[struct {
		Set    string
		Vector []int16
		Curve  Hex
	}](t, "wide.json")
	vectors := [][]int16{known.Vector, known.Vector[1:], append([]int16{-32768}, known.Vector[1:]...)}
	bounds := make([]uint32, len(known.Vector))
	bounds[0], bounds[1] = 130, 130
	for _, results := range [][]warpside.Result{
		Must(e.Act(ctx, known.Set, vectors, nil, bounds...)), Must(e.ActPublicVartime(ctx, known.Set, vectors, nil)),
	} {
		Gives(t, results[:1], known.Curve)
		Fails(t, results[1].Err, warpside.WrongLength)
		Fails(t, results[2].Err, warpside.OutsideKeySpace)
	}
	Fails(t, Must(e.Act(ctx, known.Set, vectors[:1], nil, 1))[0].Err, warpside.OutsideKeySpace)

	// A private key of a ctidh set is its vector.
	c := Known(t).Exchanges[0]
	var vector []int16
	for _, exponent := range c.Private {
		vector = append(vector, int16(int8(exponent)))
	}
	Gives(t, Must(e.ActPublicVartime(ctx, Set, [][]int16{vector}, List(c.Peer))), c.Shared)
}

// P gives the prime of Set.
func P(t *testing.T) *big.Int {
	for _, c := range Known(t).InvalidPublic {
		if c.Note == "encoding equal to p" {
			return warpside.Integer(c.Public)
		}
	}
	panic("the vectors lack p")
}

func twists(t *testing.T, e warpside.Evaluator) {
	known := Known(t)
	curve := known.Exchanges[0].Public
	results := Must(e.Twist(ctx, Set, List(curve, known.InvalidPublic[0].Public)))
	if sum := new(big.Int).Add(warpside.Integer(curve), warpside.Integer(results[0].Value)); sum.Cmp(P(t)) != 0 {
		t.Errorf("the twist is %x", results[0].Value)
	}
	Fails(t, results[1].Err, warpside.SingularCurve)
}

// CheckSet compares the details of Set with the vectors, and with each other.
func CheckSet(t *testing.T, sets []warpside.Set) {
	var set warpside.Set
	for _, candidate := range sets {
		if candidate.Name == Set {
			set = candidate
		}
	}
	order, grouped := big.NewInt(4), 0
	for _, prime := range set.Primes {
		order.Mul(order, big.NewInt(int64(prime)))
	}
	for _, size := range set.GroupSizes {
		grouped += int(size)
	}
	got := []any{set.P.String(), order.Sub(order, big.NewInt(1)).String(), set.PrimeBits, set.PrivateKeyBytes,
		set.PublicKeyBytes, grouped, set.HasPlainCurves, set.GroupSizes[:3], set.GroupBounds[:3]}
	// The groups are the first of highctidh's primes511.c.
	want := []any{P(t).String(), P(t).String(), 511, 74, 64, 74, false, []uint32{2, 3, 4}, []uint32{6, 9, 11}}
	if !reflect.DeepEqual(got, want) || set.Log2Keys < 200 || set.CompatibleWith == "" || set.Security == "" {
		t.Errorf("got %+v", set)
	}
}

// CheckFields compares p434 with the SIKE specification and the paper on compression.
func CheckFields(t *testing.T, fields []warpside.Field) {
	for _, f := range fields {
		got := []any{f.Name, f.PrimeBits, f.ElementBytes, f.EvenDegree, f.OddDegree, len(f.EvenBasis), len(f.OddBasis)}
		if reflect.DeepEqual(got, []any{"p434", 434, 110, "2^216", "3^137", 330, 330}) && f.CompressedBytes > 110 {
			return
		}
	}
	t.Errorf("got %+v", fields)
}

func joined(parts []Hex) (whole []byte) {
	for _, part := range parts {
		whole = append(whole, part...)
	}
	return whole
}

func scalarOf(text string) (littleEndian []byte) {
	number, _ := new(big.Int).SetString(text, 0)
	for _, b := range number.Bytes() {
		littleEndian = append([]byte{b}, littleEndian...)
	}
	return littleEndian
}

func chains(t *testing.T, e warpside.Evaluator) {
	walk := Load[struct {
		Walks []struct {
			Field, Degree, Scalar    string
			Basis, Points, Multiples []Hex
			JInvariant               Hex `json:"j_invariant"`
		}
	}](t, "chains.json").Walks[0]
	input := warpside.ChainInput{Field: walk.Field, Degree: walk.Degree, Scalars: List(scalarOf(walk.Scalar)),
		Bases: List(joined(walk.Basis)), Points: List(joined(walk.Points), walk.Points[0], nil, []byte{1})}
	images := Must(e.Chain(ctx, input))
	for _, image := range images[:3] {
		Check(t, image.Err)
		Equal(t, image.JInvariant, walk.JInvariant)
	}
	Fails(t, images[3].Err, warpside.WrongLength)

	input.Points, input.SplitPrime = List(images[0].Points, images[1].Points, images[2].Points), true
	for i, want := range List(joined(walk.Multiples), walk.Multiples[0], nil) {
		Equal(t, Must(e.Dual(ctx, input))[i].Points, want)
	}
}

func compression(t *testing.T, e warpside.Evaluator) {
	known := Load[[]struct {
		Degree, Scalar    string
		Compressed, Basis Hex
	}](t, "compressed.json")[1]
	scalars := List(scalarOf(known.Scalar))
	Gives(t, Must(e.Compress(ctx, "p434", known.Degree, scalars)), known.Compressed)
	Gives(t, Must(e.Decompress(ctx, "p434", known.Degree, List(known.Compressed))), known.Basis)
	// A compressed basis starts with the codomain's A.
	images := Must(e.Chain(ctx, warpside.ChainInput{Field: "p434", Degree: known.Degree, Scalars: scalars}))
	Equal(t, images[0].Coefficient, known.Compressed[:110])
}

// Each call would take minutes if it were not ended.
func contexts(t *testing.T, e warpside.Evaluator) {
	const count = 100_000
	cancelled, cancel := context.WithCancel(ctx)
	time.AfterFunc(20*time.Millisecond, cancel)
	late, stop := context.WithTimeout(ctx, -time.Second)
	defer stop()
	for _, c := range []struct {
		ctx   context.Context
		code  warpside.Code
		cause error
	}{{cancelled, warpside.Cancelled, context.Canceled}, {late, warpside.DeadlineExceeded, context.DeadlineExceeded}} {
		err := ErrorOf(e.Generate(c.ctx, Set, count))
		if Fails(t, err, c.code); !errors.Is(err, c.cause) {
			t.Errorf("%v does not match %v", err, c.cause)
		}
	}
	soon, stop := context.WithTimeout(ctx, 20*time.Millisecond)
	defer stop()
	// A server may first say that it is too busy.
	if err := ErrorOf(e.Generate(soon, Set, count)); !errors.Is(err, warpside.Overloaded) {
		Fails(t, err, warpside.DeadlineExceeded)
	}
}

func exchangeWithHighctidh(t *testing.T, e warpside.Evaluator, file string) {
	theirs := Load[Case](t, "highctidh.json")
	pair := Must(e.Generate(ctx, Set, 1))[0]
	Check(t, pair.Err)
	ours := Case{
		Private: pair.Private,
		Public:  pair.Public,
		Hashed:  Must(e.DeriveSHAKE256(ctx, Set, List(pair.Private), List(theirs.Public)))[0].Value,
	}
	Check(t, os.WriteFile(Path(t, file), Must(json.Marshal(ours)), 0o600))
}
