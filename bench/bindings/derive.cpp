// derive SET JOBS REPEATS: prints the seconds of each of REPEATS calls through the C++ API, on one thread.
#include <warpside/engine.h>

#include <chrono>
#include <cstdio>
#include <string>

int main(int argc, char** argv) try {
  if (argc != 4) throw std::runtime_error("usage: derive SET JOBS REPEATS");
  warpside::Engine engine({.threads = 1, .defer_gpus = true});
  const auto pairs = engine.generate(argv[1], std::stoul(argv[2]));
  std::vector<warpside::SecretBytes> keys;
  std::vector<warpside::Bytes> peers;
  for (size_t i = 0; i < pairs.size(); i++) {
    keys.push_back(pairs[i].private_key);
    peers.push_back(pairs[(i + 1) % pairs.size()].public_key);
  }
  for (int i = 0; i <= std::stoi(argv[3]); i++) {
    const auto start = std::chrono::steady_clock::now();
    const auto secrets = engine.derive(argv[1], keys, peers);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    if (!secrets.at(0).status.ok()) throw std::runtime_error(secrets[0].status.message);
    if (i > 0) std::printf("%.9f\n", took.count());
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "derive: %s\n", error.what());
  return 1;
}
