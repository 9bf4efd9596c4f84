// Finds the best shape for a chain's step of large degree, by counting the operations of the real kernels.
#pragma once

#include <nlohmann/json.hpp>

namespace warpside {

// Gives "shape": [babies, chunk, giants, by_tree], and the costs of a "multiple", a "codomain" and an
// "image", in multiplications of F_p.
nlohmann::json large_step_costs(int degree, int bits_of_p);

}  // namespace warpside
