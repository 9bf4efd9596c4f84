package warpside

import (
	"context"
	"errors"
	"strconv"
)

// A Code says why an item or a call failed. Test for one with errors.Is(err, warpside.OrdinaryCurve).
// docs/api.md says what each means, and the numbers are those of warpside.h.
type Code int

// An item's input is at fault. The other items of its call are not affected.
const (
	WrongLength         Code = 1
	OutsideKeySpace     Code = 2
	NonCanonicalCurve   Code = 3
	SingularCurve       Code = 4
	OrdinaryCurve       Code = 5
	BaseCurveAsPeer     Code = 6
	NonCanonicalElement Code = 19
	WrongOrder          Code = 20
	DependentBasis      Code = 21
	CorruptBasis        Code = 22
	ZeroPrivateKey      Code = 23
	CurveOnSurface      Code = 25
)

// An item could not be computed, and may be tried again.
const (
	RandomFailure Code = 7
	DeviceFailure Code = 8
	OutOfRounds   Code = 9
)

// A call failed as a whole.
const (
	UnknownSet       Code = 10
	BadRequest       Code = 11
	TooLarge         Code = 12
	DeadlineExceeded Code = 14
	Cancelled        Code = 15
	Unavailable      Code = 16
	Overloaded       Code = 17
)

// A call to a server failed as a whole.
const (
	KeyRefused         Code = 18
	CertificateExpired Code = 24
	KeyRotated         Code = 256 // Only a client finds this, so it lies beyond the library's numbers.
)

var codeNames = map[Code]string{
	WrongLength:         "WRONG_LENGTH",
	OutsideKeySpace:     "OUTSIDE_KEY_SPACE",
	NonCanonicalCurve:   "NON_CANONICAL_CURVE",
	SingularCurve:       "SINGULAR_CURVE",
	OrdinaryCurve:       "ORDINARY_CURVE",
	BaseCurveAsPeer:     "BASE_CURVE_AS_PEER",
	NonCanonicalElement: "NON_CANONICAL_ELEMENT",
	WrongOrder:          "WRONG_ORDER",
	DependentBasis:      "DEPENDENT_BASIS",
	CorruptBasis:        "CORRUPT_BASIS",
	ZeroPrivateKey:      "ZERO_PRIVATE_KEY",
	CurveOnSurface:      "CURVE_ON_SURFACE",
	RandomFailure:       "RANDOM_FAILURE",
	DeviceFailure:       "DEVICE_FAILURE",
	OutOfRounds:         "OUT_OF_ROUNDS",
	UnknownSet:          "UNKNOWN_SET",
	BadRequest:          "BAD_REQUEST",
	TooLarge:            "TOO_LARGE",
	DeadlineExceeded:    "DEADLINE_EXCEEDED",
	Cancelled:           "CANCELLED",
	Unavailable:         "UNAVAILABLE",
	Overloaded:          "OVERLOADED",
	KeyRefused:          "KEY_REFUSED",
	CertificateExpired:  "CERTIFICATE_EXPIRED",
	KeyRotated:          "KEY_ROTATED",
}

// Error gives the code's name, such as "ORDINARY_CURVE".
func (c Code) Error() string {
	if name, isKnown := codeNames[c]; isKnown {
		return name
	}
	return "code " + strconv.Itoa(int(c))
}

// BlamesInput reports whether one item's input is at fault, so that the item would fail again.
func (c Code) BlamesInput() bool {
	switch c {
	case WrongLength, OutsideKeySpace, NonCanonicalCurve, SingularCurve, OrdinaryCurve, BaseCurveAsPeer,
		NonCanonicalElement, WrongOrder, DependentBasis, CorruptBasis, ZeroPrivateKey, CurveOnSurface:
		return true
	}
	return false
}

// An Error is the failure of an item or of a call.
type Error struct {
	Code    Code
	Message string // for people; it never depends on a secret, beyond whether that was well formed
}

func (e *Error) Error() string { return "warpside: " + e.Message }

// Unwrap gives the Code.
func (e *Error) Unwrap() error { return e.Code }

// Is lets the errors of package context match their codes.
func (e *Error) Is(target error) bool {
	return e.Code == Cancelled && target == context.Canceled ||
		e.Code == DeadlineExceeded && target == context.DeadlineExceeded
}

// ContextError gives the Error for a context that has ended, and nil for any other.
func ContextError(ctx context.Context) error {
	switch err := ctx.Err(); {
	case err == nil:
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{DeadlineExceeded, "the deadline has passed"}
	default:
		return &Error{Cancelled, "the call was cancelled"}
	}
}
