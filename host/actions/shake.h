#pragma once

#include <cstdint>
#include <span>

namespace warpside {

// Replaces the bytes by as many of their SHAKE256. Returns false if OpenSSL fails.
bool shake256_in_place(std::span<uint8_t> bytes);

}  // namespace warpside
