// Package suite has the tests that an engine and a client must both pass, and their expected values.
package suite

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"warpside"
)

// Set is the one that most tests use, since it is the fastest.
const Set = "ctidh-511"

// Hex is bytes that JSON has in hex.
type Hex []byte

func (h *Hex) UnmarshalText(text []byte) (err error) {
	*h, err = hex.DecodeString(string(text))
	return err
}

func (h Hex) MarshalText() ([]byte, error) { return []byte(hex.EncodeToString(h)), nil }

// A Case is one of tests/data/vectors.json, or one that highctidh computed.
type Case struct {
	Note                                  string
	Private, Public, Peer, Shared, Hashed Hex
}

// Vectors are the cases of one set.
type Vectors struct {
	Exchanges      []Case
	InvalidPublic  []Case `json:"invalid_public"`
	InvalidPrivate []Case `json:"invalid_private"`
}

// Path gives that of a file in the folder that tests/python/test_go.py fills.
func Path(t *testing.T, name string) string {
	folder := os.Getenv("WARPSIDE_GO_FIXTURES")
	if folder == "" {
		t.Skip("this test needs the fixtures of tests/python/test_go.py")
	}
	return filepath.Join(folder, name)
}

// Load reads a JSON file of that folder.
func Load[T any](t *testing.T, name string) (value T) {
	t.Helper()
	text, err := os.ReadFile(Path(t, name))
	Check(t, err)
	Check(t, json.Unmarshal(text, &value))
	return value
}

// Known gives the vectors of Set. Its first four exchanges are random ones.
func Known(t *testing.T) Vectors { return Load[map[string]Vectors](t, "vectors.json")[Set] }

// Must panics with an error that a test does not expect.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Check ends a test that has an error.
func Check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal compares bytes.
func Equal(t *testing.T, got, want []byte) {
	t.Helper()
	if !bytes.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}

// Fails requires an Error with that code, and a message.
func Fails(t *testing.T, err error, code warpside.Code) {
	t.Helper()
	var typed *warpside.Error
	if !errors.Is(err, code) || !errors.As(err, &typed) || typed.Code != code || typed.Message == "" {
		t.Errorf("got %#v, want %v", err, code)
	}
}

// Gives requires that every item has succeeded, with these values.
func Gives(t *testing.T, results []warpside.Result, want ...[]byte) {
	t.Helper()
	if len(results) != len(want) {
		t.Fatalf("got %d results, want %d", len(results), len(want))
	}
	for i, result := range results {
		Check(t, result.Err)
		Equal(t, result.Value, want[i])
	}
}

// Columns gives the lists of so many exchanges, going round the cases.
func Columns(cases []Case, count int) (keys, peers, shared [][]byte) {
	for i := 0; i < count; i++ {
		c := cases[i%len(cases)]
		keys, peers, shared = append(keys, c.Private), append(peers, c.Peer), append(shared, c.Shared)
	}
	return keys, peers, shared
}

// List makes one of a call's lists.
func List(values ...[]byte) [][]byte { return values }

// ErrorOf drops a call's results.
func ErrorOf[T any](_ T, err error) error { return err }
