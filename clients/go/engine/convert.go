package engine

// #include <warpside.h>
import "C"

import "warpside"

// A Conversion is what Convert does.
type Conversion int

// Exponents are a signed byte for each prime. An integer is A itself, little-endian, in as many bytes as a
// curve has.
const (
	PrivateKeyToExponents   Conversion = C.WARPSIDE_PRIVATE_KEY_TO_EXPONENTS
	PrivateKeyFromExponents Conversion = C.WARPSIDE_PRIVATE_KEY_FROM_EXPONENTS
	CurveToInteger          Conversion = C.WARPSIDE_CURVE_TO_INTEGER
	CurveFromInteger        Conversion = C.WARPSIDE_CURVE_FROM_INTEGER
)

// Convert changes the encoding of each value. It takes constant time, and does not validate curves.
func Convert(set string, conversion Conversion, values [][]byte) ([]warpside.Result, error) {
	var memory arena
	defer memory.free()
	details, err := findSet(&memory, set)
	if err != nil {
		return nil, err
	}
	var size C.size_t
	switch conversion {
	case PrivateKeyToExponents:
		size = details.prime_count
	case PrivateKeyFromExponents:
		size = details.private_key_bytes
	case CurveToInteger, CurveFromInteger:
		size = details.public_key_bytes
	default:
		return nil, &warpside.Error{Code: warpside.BadRequest, Message: "there is no such conversion"}
	}
	input, output := memory.list(values), memory.buffer(len(values), size)
	statuses := allocate[C.warpside_status](&memory, len(values))
	if memory.isExhausted {
		return nil, errNoMemory
	}
	C.warpside_convert(details.name, C.warpside_conversion(conversion), input, output, first(statuses))
	results := make([]warpside.Result, len(values))
	for i := range results {
		if results[i].Err = errorOf(&statuses[i]); results[i].Err == nil {
			results[i].Value = clone(entry(output, i))
		}
	}
	return results, nil
}
