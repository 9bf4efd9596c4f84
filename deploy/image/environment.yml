# The image is built on these, since distributions' gRPC is years old.
channels: [conda-forge]
dependencies:
  - gxx=14
  - sysroot_linux-64=2.28
  - cuda-version=13.0
  - cuda-nvcc
  - cmake
  - ninja
  - patchelf
  - pkg-config
  - python
  - libgrpc>=1.83
  - cli11
  - gmp
  - libsodium
  - nlohmann_json
  - openssl
  - prometheus-cpp
  - spdlog
  - zlib
