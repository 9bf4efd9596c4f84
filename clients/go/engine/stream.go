package engine

// #include <warpside.h>
//
// extern bool warpsideGoReadStream(void* context, uint8_t* bytes, size_t size);
import "C"

import (
	"errors"
	"io"
	"runtime/cgo"
	"unsafe"

	"warpside"
)

type stream struct {
	reader   io.Reader
	err      error
	panicked any
}

// readError is both a RandomFailure and the reader's own error.
type readError struct {
	ours  *warpside.Error
	cause error
}

func (e readError) Error() string        { return e.ours.Error() }
func (e readError) Unwrap() error        { return e.ours }
func (e readError) Is(target error) bool { return errors.Is(e.cause, target) }

// PrivateKeysFrom draws private keys, one after another, from a stream of randomness. In the ctidh sets they
// equal those of highctidh's GeneratePrivateKey for the same stream, of which they read as much as it does.
//
// If the reader fails, the error matches both warpside.RandomFailure and the reader's own.
func PrivateKeysFrom(set string, reader io.Reader, count int) ([][]byte, error) {
	if count < 0 {
		return nil, &warpside.Error{Code: warpside.BadRequest, Message: "the count is negative"}
	}
	var memory arena
	defer memory.free()
	details, err := findSet(&memory, set)
	if err != nil {
		return nil, err
	}
	source := &stream{reader: reader}
	handle := cgo.NewHandle(source)
	defer handle.Delete()
	context, output := place(&memory, handle), memory.buffer(count, details.private_key_bytes)
	statuses := allocate[C.warpside_status](&memory, count)
	if memory.isExhausted {
		return nil, errNoMemory
	}

	C.warpside_private_keys_from_stream(details.name, C.warpside_read_stream(C.warpsideGoReadStream),
		unsafe.Pointer(context), output, first(statuses))
	if source.panicked != nil {
		panic(source.panicked)
	}
	if source.err != nil {
		message := "the stream of randomness failed: " + source.err.Error()
		return nil, readError{&warpside.Error{Code: warpside.RandomFailure, Message: message}, source.err}
	}
	for i := range statuses {
		if err := errorOf(&statuses[i]); err != nil {
			return nil, err
		}
	}
	keys := make([][]byte, count)
	for i := range keys {
		keys[i] = clone(entry(output, i))
	}
	return keys, nil
}

//export warpsideGoReadStream
func warpsideGoReadStream(context unsafe.Pointer, bytes *C.uint8_t, size C.size_t) C.bool {
	source := (*cgo.Handle)(context).Value().(*stream)
	if source.err != nil || source.panicked != nil {
		return false
	}
	// A panic that went through the library's frames would skip the wiping of its secrets.
	defer func() { source.panicked = recover() }()
	_, source.err = io.ReadFull(source.reader, bytesAt(bytes, size))
	return source.err == nil
}
