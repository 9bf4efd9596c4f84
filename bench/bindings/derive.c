// derive SET JOBS REPEATS: prints the seconds of each of REPEATS calls through the C API, on one thread.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <warpside.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int argc, char** argv) {
  const warpside_set* set = argc == 4 ? warpside_find_set(argv[1]) : NULL;
  if (set == NULL) return fputs("usage: derive SET JOBS REPEATS\n", stderr), 2;
  const size_t jobs = strtoul(argv[2], NULL, 10), key = set->private_key_bytes, curve = set->public_key_bytes;
  uint8_t *keys = calloc(jobs, key), *peers = calloc(jobs + 1, curve), *secrets = calloc(jobs, curve);
  warpside_status* statuses = calloc(jobs, sizeof *statuses);
  warpside_engine* engine = warpside_engine_new(&(warpside_engine_options){.threads = 1}, NULL);

  warpside_code code = warpside_generate(engine, set->name, (warpside_buffer){keys, jobs, key},
                                         (warpside_buffer){peers, jobs, curve}, statuses);
  memcpy(peers + jobs * curve, peers, curve);
  for (long i = 0; i <= strtol(argv[3], NULL, 10) && code == WARPSIDE_OK; i++) {
    const double start = now();
    code = warpside_derive(engine, set->name, (warpside_list){keys, jobs, key, NULL},
                           (warpside_list){peers + curve, jobs, curve, NULL},
                           (warpside_buffer){secrets, jobs, curve}, statuses);
    if (i > 0) printf("%.9f\n", now() - start);
  }
  warpside_engine_free(engine);
  return code == WARPSIDE_OK ? 0 : 1;
}
