// Takes the place of crew.cpp in a build without CUDA.
#include <stdexcept>

#include "host/crews.h"

namespace warpside {

std::string why_no_gpu() { return "this build has no CUDA back end"; }

std::vector<Crew> hire_gpu_crews(const EngineOptions& /*options*/) { throw std::runtime_error(why_no_gpu()); }

}  // namespace warpside
