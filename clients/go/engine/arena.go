package engine

// #include <stdlib.h>
// #include <string.h>
// #include <warpside.h>
import "C"

import (
	"strings"
	"unsafe"

	"warpside"
)

var errNoMemory = &warpside.Error{Code: warpside.Overloaded, Message: "there is no memory for the call"}

// An arena owns the C memory of one call, and wipes it. cgo lets C neither keep a pointer to Go's memory
// between two functions, nor find one inside a struct, so all that the library sees is a copy in here.
//
// Once an allocation has failed, the arena's values are incomplete, and must not be passed on.
type arena struct {
	blocks      [][]byte
	isExhausted bool
}

func (a *arena) free() {
	for _, block := range a.blocks {
		C.explicit_bzero(unsafe.Pointer(&block[0]), C.size_t(len(block)))
		C.free(unsafe.Pointer(&block[0]))
	}
	a.blocks = nil
}

// block gives count * size zero bytes. calloc refuses a product that overflows.
func (a *arena) block(count int, size C.size_t) []byte {
	if count == 0 || size == 0 || a.isExhausted {
		return nil
	}
	start := C.calloc(C.size_t(count), size)
	if start == nil {
		a.isExhausted = true
		return nil
	}
	block := unsafe.Slice((*byte)(start), count*int(size))
	a.blocks = append(a.blocks, block)
	return block
}

func allocate[T any](a *arena, count int) []T {
	var value T
	return view((*T)(unsafe.Pointer(first(a.block(count, C.size_t(unsafe.Sizeof(value)))))), count)
}

func place[T any](a *arena, value T) *T {
	room := allocate[T](a, 1)
	copy(room, []T{value})
	return first(room)
}

// A zero byte is spelt out, since C would take the part before it for the whole.
func (a *arena) text(text string) *C.char {
	text = strings.ReplaceAll(text, "\x00", `\0`)
	block := a.block(len(text)+1, 1)
	copy(block, text)
	return (*C.char)(unsafe.Pointer(first(block)))
}

func (a *arena) list(values [][]byte) C.warpside_list {
	sizes, total := allocate[C.size_t](a, len(values)), 0
	for i := range sizes {
		sizes[i] = C.size_t(len(values[i]))
		total += len(values[i])
	}
	if len(sizes) == 0 {
		return C.warpside_list{}
	}
	data := a.block(total+1, 1) // Not NULL, even if every value is empty.
	rest := data
	for _, value := range values {
		rest = rest[copy(rest, value):]
	}
	return C.warpside_list{data: (*C.uint8_t)(first(data)), count: C.size_t(len(values)), sizes: first(sizes)}
}

func (a *arena) buffer(count int, size C.size_t) C.warpside_buffer {
	return C.warpside_buffer{data: (*C.uint8_t)(first(a.block(count, size))), count: C.size_t(count), size: size}
}

// entry gives a view of one item's result.
func entry(buffer C.warpside_buffer, index int) []byte {
	if buffer.data == nil {
		return nil
	}
	return bytesAt(buffer.data, buffer.count*buffer.size)[index*int(buffer.size):][:buffer.size]
}

func bytesAt(start *C.uint8_t, size C.size_t) []byte { return view((*byte)(start), int(size)) }

func view[T any](start *T, count int) []T {
	if start == nil {
		return nil
	}
	return unsafe.Slice(start, count)
}

func first[T any](values []T) *T {
	if len(values) == 0 {
		return nil
	}
	return &values[0]
}

// Each result gets memory of its own, so that one that is kept does not keep the secrets of other callers.
func clone[T any](values []T) []T { return append([]T(nil), values...) }
