// The inner loops of kernel_bench, apart from it so that only they are compiled for vector extensions.
#pragma once

#include <span>

#include "params/plan.h"

namespace warpside::bench {

// Each does its operation `times` times on a pack.
struct Loops {
  void (*choose_prime)(const Modulus& p);  // for the rest
  void (*multiply)(int times);
  void (*square)(int times);
  void (*add)(int times);
  void (*dot_of_eight)(int times);
  void (*character)(int times);
  void (*isogeny)(const Prime& degree, int images, IsogenyShape shape);
};

// By width.
extern const std::span<const Loops> kPortableLoops;
extern const std::span<const Loops> kAvx2Loops;
extern const std::span<const Loops> kIfmaLoops;
extern const std::span<const Loops> kIfmaLoneLoops;

// `times` IFMA instructions that wait for nothing.
void ifma_at_peak(int times);

}  // namespace warpside::bench
