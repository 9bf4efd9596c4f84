// Chooses a GPU's multiplier and block size for each field, by timing a short round with each.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "host/cuda/launcher.h"

namespace warpside {

struct Multiplier {
  std::string_view name;
  std::span<const CudaKernel> kernels;  // by field
  std::span<const CudaChainKernel> chains{};
};

// Thread safe. With one candidate of each, it measures nothing.
class Tuner {
 public:
  struct Options {
    std::vector<Multiplier> multipliers;
    std::vector<int> blocks;
    size_t jobs = 0;  // in a measurement
    std::function<void(int field, std::string_view multiplier, int block)> on_choice{};
  };

  explicit Tuner(Options options) : options_(std::move(options)) {}

  struct Choice : LaunchChoice {
    const Multiplier* multiplier;
  };

  // Measures on the caller's stream, the first time that it meets the plan's field.
  Choice choice_for(const Plan& plan, Launcher& launcher);

 private:
  const Options options_;
  std::mutex mutex_;
  std::map<int, Choice> by_field_;
};

}  // namespace warpside
