#pragma once

namespace warpside {

// Whether this machine has an NVIDIA card or driver, working or not. It does not start CUDA.
bool has_nvidia_card_or_driver();

}  // namespace warpside
