#include "host/c_api/engine.h"

#include <array>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "host/c_api/statuses.h"
#include "host/checked_options.h"

namespace warpside::c_api {
namespace {

constexpr std::array<std::pair<std::string_view, Backend>, 5> kBackends{{{"auto", Backend::kAuto},
                                                                         {"cuda", Backend::kCuda},
                                                                         {"avx512", Backend::kAvx512},
                                                                         {"avx2", Backend::kAvx2},
                                                                         {"portable", Backend::kPortable}}};

Status make_engine(const warpside_engine_options& options, warpside_engine*& engine) {
  for (const auto& [name, backend] : kBackends) {
    if (name != (options.backend != nullptr ? options.backend : "auto")) continue;
    const EngineOptions wanted{.backend = backend,
                               .threads = options.threads,
                               .require_gpu = options.require_gpu,
                               .defer_gpus = true};
    try {
      checked(wanted);
    } catch (const std::runtime_error& error) {
      return {Code::kBadRequest, error.what()};
    }
    engine = new warpside_engine{Engine(wanted)};
    return {};
  }
  return {Code::kBadRequest, "unknown back end; they are auto, cuda, avx512, avx2 and portable"};
}

}  // namespace
}  // namespace warpside::c_api

warpside_engine* warpside_engine_new(const warpside_engine_options* options, warpside_status* status) {
  using namespace warpside::c_api;
  warpside_engine* engine = nullptr;
  const warpside_status outcome =
      guarded([&] { return make_engine(options != nullptr ? *options : warpside_engine_options{}, engine); });
  write_status(outcome.code, outcome.message, status);
  return engine;
}

void warpside_engine_free(warpside_engine* engine) { delete engine; }

const char* warpside_engine_backend(const warpside_engine* engine) {
  return engine != nullptr && engine->owner.is_this_one() ? engine->engine.info().backend.c_str() : "";
}
