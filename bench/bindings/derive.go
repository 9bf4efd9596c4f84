// Prints the seconds of each of REPEATS derive calls of JOBS items, on an engine of one thread.
//
//	derive SET JOBS REPEATS [goroutines]
//
// With "goroutines", each job is a goroutine's own call of the NIKE scheme.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strconv"
	"sync"
	"time"

	"warpside/engine"
	"warpside/nike"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func inOneCall(e *engine.Engine, set string, jobs int) func() {
	ctx := context.Background()
	pairs := must(e.Generate(ctx, set, jobs))
	keys, peers := make([][]byte, jobs), make([][]byte, jobs)
	for i, pair := range pairs {
		keys[i], peers[i] = must(pair.Private, pair.Err), pairs[(i+1)%jobs].Public
	}
	return func() {
		for _, secret := range must(e.Derive(ctx, set, keys, peers)) {
			must(secret.Value, secret.Err)
		}
	}
}

func inGoroutines(e *engine.Engine, set string, jobs int) func() {
	eachJob := func(do func(int)) {
		var group sync.WaitGroup
		group.Add(jobs)
		for i := 0; i < jobs; i++ {
			go func(i int) {
				defer group.Done()
				do(i)
			}(i)
		}
		group.Wait()
	}
	scheme := must(nike.New(e, set))
	keys, peers := make([]nike.PrivateKey, jobs), make([]nike.PublicKey, jobs)
	eachJob(func(i int) {
		public, private, err := scheme.GenerateKeyPair()
		keys[i], peers[i] = must(private, err), public
	})
	return func() { eachJob(func(i int) { scheme.DeriveSecret(keys[i], peers[(i+1)%jobs]) }) }
}

func main() {
	prepare := inOneCall
	if len(os.Args) == 5 && os.Args[4] == "goroutines" {
		prepare = inGoroutines
	} else if len(os.Args) != 4 {
		log.Fatal("usage: derive SET JOBS REPEATS [goroutines]")
	}
	jobs, repeats := must(strconv.ParseUint(os.Args[2], 10, 31)), must(strconv.Atoi(os.Args[3]))
	e := must(engine.New(engine.Options{Threads: 1}))
	defer e.Close()
	derive := prepare(e, os.Args[1], int(jobs))
	derive()
	for i := 0; i < repeats; i++ {
		start := time.Now()
		derive()
		fmt.Printf("%.9f\n", time.Since(start).Seconds())
	}
}
