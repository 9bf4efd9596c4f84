package warpside

import (
	"context"
	"fmt"
)

// An Operation is what a Request asks for. The numbers are those of warpside.h.
type Operation int

// Each is named for a method of Evaluator.
const (
	OpGenerate Operation = iota
	OpPublicKeys
	OpValidate
	OpDerive
	OpAct
	OpActPublicVartime
	OpChain
	OpDual
	OpCompress
	OpDecompress
	OpTwist
)

// IsAboutChains reports whether the operation takes a Field, rather than a Set.
func (o Operation) IsAboutChains() bool { return OpChain <= o && o <= OpDecompress }

// A Request is the general call beneath the typed ones. Its members mean what those of warpside_request do,
// in warpside.h.
type Request struct {
	Set       string // or the field of a chain
	Operation Operation
	Items     int // for OpGenerate; for the others, Run counts them

	Secrets [][]byte // private keys, scalars, or vectors with a little-endian int16 for each prime
	Curves  [][]byte // or bases
	Points  [][]byte

	SHAKE256   bool
	Bounds     []uint32
	HeldKey    string // the name of a server's key, in place of Secrets
	Degree     string
	SplitPrime bool
}

// An Outcome is the result of one item. Unless Err is nil, the other members are.
type Outcome struct {
	PrivateKey []byte
	Curve      []byte // a public key, a shared secret, a codomain or a compressed basis
	JInvariant []byte
	Points     []byte
	Err        error
}

// Wipe overwrites all of the outcome's values with zeros.
func (o Outcome) Wipe() { Wipe(o.PrivateKey, o.Curve, o.JInvariant, o.Points) }

// A Response has one outcome for each item, in order.
type Response struct {
	Outcomes      []Outcome
	HeldPublicKey []byte
}

// The library and the server refuse a whole call whose values have more bytes than this for each item.
const maxBytesPerItem = 4096

// Run evaluates any request.
func (e Evaluator) Run(ctx context.Context, request Request) (Response, error) {
	if err := request.countItems(); err != nil {
		return Response{}, err
	}
	if err := ContextError(ctx); err != nil {
		return Response{}, err
	}
	refused := request.dropLongValues()
	response, err := e(ctx, request)
	if err != nil {
		return Response{}, err
	}
	for i, err := range refused {
		response.Outcomes[i].Wipe()
		response.Outcomes[i] = Outcome{Err: err}
	}
	return response, nil
}

// givenLists leaves out the lists that are empty, unless the operation cannot do without them.
func (r *Request) givenLists() (lists []*[][]byte) {
	onCurvesAlone := r.Operation == OpValidate || r.Operation == OpTwist || r.Operation == OpDecompress ||
		r.HeldKey != ""
	if len(r.Secrets) > 0 || !onCurvesAlone && r.Operation != OpGenerate {
		lists = append(lists, &r.Secrets)
	}
	if len(r.Curves) > 0 || onCurvesAlone || r.Operation == OpDerive {
		lists = append(lists, &r.Curves)
	}
	if len(r.Points) > 0 {
		lists = append(lists, &r.Points)
	}
	return lists
}

func (r *Request) countItems() error {
	if r.Operation == OpGenerate {
		if r.Items < 0 || len(r.givenLists()) > 0 {
			return &Error{BadRequest, "key generation takes a count that is not negative, and no keys"}
		}
		return nil
	}
	r.Items = 1
	for _, list := range r.givenLists() {
		if length := len(*list); r.Items == 1 {
			r.Items = length
		} else if length != 1 && length != r.Items {
			return &Error{BadRequest, fmt.Sprintf(
				"lists of %d and %d do not pair: give as many of each, or a single one", r.Items, length)}
		}
	}
	if r.Items == 0 {
		r.Secrets, r.Curves, r.Points = nil, nil, nil
	}
	return nil
}

// dropLongValues empties the values that could cost other items their results, and gives the errors of the
// items that had them. It leaves the caller's lists as they are.
func (r *Request) dropLongValues() map[int]error {
	refused := map[int]error{}
	lists := r.givenLists()
	for _, list := range lists {
		limit := maxBytesPerItem / len(lists)
		given, isCopied := *list, false
		for i := 0; i < r.Items; i++ {
			at := i % len(given)
			if len(given[at]) <= limit {
				continue
			}
			if !isCopied {
				*list, isCopied = append([][]byte(nil), given...), true
			}
			(*list)[at] = nil
			refused[i] = &Error{WrongLength, fmt.Sprintf("a value has %d bytes, which is too many", len(given[at]))}
		}
	}
	return refused
}
