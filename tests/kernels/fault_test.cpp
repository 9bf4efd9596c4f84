// An attacker who corrupts one isogeny, and sees the result unchanged, has found a dummy.
#include <numeric>

#include "host/devices/cpu/make_kernels.h"
#include "kernels/fp_cpu/portable.h"
#include "tests/support/backends.h"
#include "tests/support/direct.h"

namespace warpside::testing {
namespace {

int kernels_until_fault = 0;
bool fault_is_due = false;

// Arms the fault as the chosen isogeny begins. With one lane, every kernel that is found is counted.
struct Trigger {
  template <class Mask>
  static Mask succeeds(Mask found, Mask coin, Mask is_real) {
    if (found.bits != 0 && kernels_until_fault-- == 0) fault_is_due = true;
    return EvenFailures::succeeds(found, coin, is_real);
  }
};

struct Faulty : Portable<toy::Field> {
  static void multiply(Limbs& out, const Limbs& a, const Limbs& b) {
    Portable::multiply(out, a, b);
    if (std::exchange(fault_is_due, false)) out[0] ^= 2;
  }
};

// Corrupts each counted isogeny in turn, and returns how often the result was right all the same.
int harmless_faults(const std::string& name, const std::vector<int>& exponents) {
  const SetData& set = *find_set(toy::kCatalog, name);
  const Reference f(*set.field);
  const SecretBytes expected = f.encode_secret(f.act(0, exponents));
  SecretBytes key(exponents.begin(), exponents.end());
  if (set.format == KeyFormat::kInt4) {
    for (size_t i = 0; i < key.size() / 2; i++) key[i] = key[2 * i] << 4 | (key[2 * i + 1] & 15);
    key.resize(key.size() / 2);
  }
  const ActionTask task(toy::kCatalog, {.set = name, .operation = Operation::kPublicKey, .secrets = {key}});

  int isogenies = 0;
  const auto is_right_with_fault_at = [&](int isogeny) {
    ActionJob job{};
    Result result;
    EXPECT_TRUE(start_job(task, 0, seeded_random(9), job, result));
    isogenies = job.total_debt;
    kernels_until_fault = isogeny;
    for (ActionJob* const lane = &job; is_running(job);)
      advance_pack<CpuActions<Faulty, Trigger>>(*set.plan, &lane, nullptr, {});
    task.finish(job, result);
    return result.curve == expected;
  };
  EXPECT_TRUE(is_right_with_fault_at(-1));
  int harmless = 0;
  for (int i = 0; i < isogenies; i++) harmless += is_right_with_fault_at(i) ? 1 : 0;
  return harmless;
}

TEST(Faults, SpoilEveryIsogenyOfTheDummyFreeVariants) {
  EXPECT_EQ(harmless_faults("dummy-free-63", {1, 0, 0, -3, 2, -2, -1, 4, 0, 1, -2, 2, -1, 0}), 0);
  EXPECT_EQ(harmless_faults("derandomized-dummy-free-63", {1, 1, -1, 1, -1, -1, 1, 1, 1, -1, 1, -1, -1, 1}),
            0);
}

TEST(Faults, FindExactlyTheDummiesOfTheTwoPointVariant) {
  const std::vector<int> exponents{1, 0, 0, -3, 2, -2, -1, 3, 0, 1, -2, 2, -1, 0};
  const int real = std::accumulate(exponents.begin(), exponents.end(), 0,
                                   [](int sum, int e) { return sum + std::abs(e); });
  EXPECT_EQ(harmless_faults("csidh-63", exponents), 3 * 14 - real);
}

}  // namespace
}  // namespace warpside::testing
