#include "cli/options.h"

#include <charconv>
#include <map>

namespace warpside::cli {
namespace {

const std::map<std::string, Backend> kBackends{{"auto", Backend::kAuto},
                                               {"cuda", Backend::kCuda},
                                               {"avx512", Backend::kAvx512},
                                               {"avx2", Backend::kAvx2},
                                               {"portable", Backend::kPortable}};

const std::map<std::string, GpuMultiplier> kMultipliers{{"auto", GpuMultiplier::kAuto},
                                                        {"integer", GpuMultiplier::kInteger},
                                                        {"fp64", GpuMultiplier::kFp64},
                                                        {"mixed", GpuMultiplier::kMixed}};

}  // namespace

CLI::Validator decimal(long least, long most) {
  const auto range = std::to_string(least) + " to " + std::to_string(most);
  return {[=](std::string& text) {
            long value = 0;
            const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
            if (error != std::errc() || *end != '\0' || value < least || value > most) {
              return "'" + text + "' is not a whole number from " + range;
            }
            text = std::to_string(value);
            return std::string();
          },
          ""};
}

std::vector<CLI::Option*> add_engine_options(CLI::App& command, EngineOptions& engine) {
  const auto set_backend = [&engine](const std::string& name) { engine.backend = kBackends.at(name); };
  const auto set_multiplier = [&engine](const std::string& name) {
    engine.gpu_multiplier = kMultipliers.at(name);
  };
  return {
      command
          .add_option_function<std::string>("--backend", set_backend, "What to compute on (default: auto)")
          ->check(CLI::IsMember(kBackends)),
      command.add_option("--threads", engine.threads, "CPU workers (default: one for each CPU)")
          ->transform(decimal(1, 4096)),
      command
          .add_option("--max-batch", engine.max_batch,
                      "Jobs in a batch (default: 64; 256 for each SM of a GPU)")
          ->transform(decimal(1, 1 << 20)),
      command.add_option("--gpu-block", engine.gpu_block, "Threads in a CUDA block (default: measured)")
          ->transform(decimal(32, 256)),
      command
          .add_option_function<std::string>("--gpu-multiplier", set_multiplier,
                                            "How a GPU multiplies (default: measured)")
          ->check(CLI::IsMember(kMultipliers)),
      command
          .add_option("--gpu-registers", engine.gpu_registers,
                      "Of a GPU thread at 512 bits: 168 or 255 (default: measured)")
          ->transform(decimal(168, 255)),
      add_time_option<std::chrono::milliseconds>(command, "--gpu-slice-ms", engine.gpu_slice, 3'600'000,
                                                 "When a GPU's launch saves its work and ends (default: 50)"),
      command.add_flag("--require-gpu", engine.require_gpu, "Fail rather than compute without a GPU")};
}

std::vector<CLI::Option*> add_tls_options(CLI::App& command, TlsOptions& tls, const std::string& other_side) {
  return {command.add_option("--tls-cert", tls.certificate, "For mutual TLS: this side's certificate chain")
              ->type_name("PEM"),
          command.add_option("--tls-key", tls.key, "Its private key")->type_name("PEM"),
          command.add_option("--tls-ca", tls.authority, "The authorities that vouch for " + other_side)
              ->type_name("PEM"),
          command.add_flag("--insecure-no-tls", tls.insecure,
                           "Let keys and secrets cross the network in plaintext")};
}

CLI::Option* add_server_options(CLI::App& command, Target& target) {
  CLI::Option* server =
      command.add_option("--server", target.server, "Use the server at HOST:PORT or unix:PATH")
          ->type_name("ADDRESS");
  for (CLI::Option* option : add_tls_options(command, target.tls, "the server")) option->needs(server);
  command
      .add_option("--tls-server-name", target.server_name,
                  "The name in the server's certificate (default: HOST)")
      ->type_name("NAME")
      ->needs("--tls-ca");
  return server;
}

}  // namespace warpside::cli
