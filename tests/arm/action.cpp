// One action on the portable kernels with no library, so that a cross compiler alone can build it.
//
//   action FIRST_EXPONENT ... LAST_EXPONENT     prints the csidh-512 public key
#include <cstdio>
#include <string>

#include "kernels/fp_cpu/portable.h"
#include "kernels/isogeny/executor.h"
#include "params/embedded.h"

int main(int argc, char** argv) {
  using namespace warpside;
  const Plan& plan = *kCatalog.fields[0].plan;
  using Backend = Portable<Width<512>>;
  const PreparedModulus<Backend::Constants> prepared(plan.modulus);
  modulus_of_thread = &prepared;
  ActionJob job{};
  job.c = plan.modulus.encoded_one;
  for (int i = 0; i + 1 < argc; i++) {
    const int exponent = std::stoi(argv[i + 1]);
    job.debt[i] = std::abs(exponent);
    job.exponents[i] = job.debt[i] | (exponent < 0 ? 1 << kSignBit : 0);
    job.total_debt += job.debt[i];
  }
  job.stage = Stage::kValidating;
  job.validation_rounds_left = plan.validation.max_rounds;
  job.action_rounds_left = 200;
  UnbrokenPieces pieces;
  while (is_running(job)) Executor<Fp<Backend>>::advance(plan, {{&job}}, pieces);
  for (int i = 0; i < 4 * Backend::Field::kWords; i++)
    std::printf("%02x", (job.a[i / 4] >> (8 * (i % 4))) & 0xff);
  return 0;
}
