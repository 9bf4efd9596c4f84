package engine

// #include <stdlib.h>
// #include <warpside.h>
import "C"

import (
	"fmt"

	"warpside"
)

// Version gives the library's, such as "0.2.0".
func Version() string { return C.GoString(C.warpside_version()) }

// Sets lists the library's parameter sets.
func Sets() (sets []warpside.Set) {
	for {
		set := C.warpside_set_at(C.size_t(len(sets)))
		if set == nil {
			return sets
		}
		sets = append(sets, setOf(set))
	}
}

// FindSet gives the set of that name, or the error UnknownSet.
func FindSet(name string) (warpside.Set, error) {
	var memory arena
	defer memory.free()
	set, err := findSet(&memory, name)
	if err != nil {
		return warpside.Set{}, err
	}
	return setOf(set), nil
}

// LoadSet adds a set for every engine of this process, from the contents of its JSON file. Loading the same set
// again changes nothing.
func LoadSet(json []byte) (warpside.Set, error) {
	var status C.warpside_status
	text := C.CBytes(json)
	defer C.free(text)
	set := C.warpside_load_set((*C.char)(text), C.size_t(len(json)), &status)
	if set == nil {
		return warpside.Set{}, errorOf(&status)
	}
	return setOf(set), nil
}

// Fields lists those in which the library computes isogeny chains.
func Fields() (fields []warpside.Field) {
	for {
		field := C.warpside_field_at(C.size_t(len(fields)))
		if field == nil {
			return fields
		}
		fields = append(fields, warpside.Field{
			Name:            C.GoString(field.name),
			PrimeBits:       int(field.prime_bits),
			ElementBytes:    int(field.element_bytes),
			CompressedBytes: int(field.compressed_bytes),
			EvenDegree:      C.GoString(field.even_degree),
			OddDegree:       C.GoString(field.odd_degree),
			EvenBasis:       clone(bytesAt(field.even_basis, 3*field.element_bytes)),
			OddBasis:        clone(bytesAt(field.odd_basis, 3*field.element_bytes)),
		})
	}
}

func findSet(memory *arena, name string) (*C.warpside_set, error) {
	text := memory.text(name)
	if memory.isExhausted {
		return nil, errNoMemory
	}
	if set := C.warpside_find_set(text); set != nil {
		return set, nil
	}
	return nil, &warpside.Error{Code: warpside.UnknownSet, Message: fmt.Sprintf("there is no parameter set %q", name)}
}

func setOf(set *C.warpside_set) warpside.Set {
	return warpside.Set{
		Name:            C.GoString(set.name),
		PrimeBits:       int(set.prime_bits),
		PrivateKeyBytes: int(set.private_key_bytes),
		PublicKeyBytes:  int(set.public_key_bytes),
		Log2Keys:        float64(set.log2_keys),
		CompatibleWith:  C.GoString(set.compatible_with),
		Security:        C.GoString(set.security),
		HasPlainCurves:  bool(set.has_plain_curves),
		P:               warpside.Integer(bytesAt(set.p, set.public_key_bytes)),
		Primes:          numbers(set.primes, set.prime_count),
		GroupSizes:      numbers(set.group_sizes, set.group_count),
		GroupBounds:     numbers(set.group_bounds, set.group_count),
	}
}

func numbers(start *C.uint32_t, count C.size_t) []uint32 {
	return clone(view((*uint32)(start), int(count)))
}
