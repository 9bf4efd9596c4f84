#include "host/devices/cuda/nvidia.h"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

namespace warpside {
namespace {

namespace fs = std::filesystem;

std::string first_word(const fs::path& path) {
  std::string word;
  std::ifstream(path) >> word;
  return word;
}

// NVIDIA's vendor number, and the class of display controllers.
bool is_nvidia_card(const fs::path& device) {
  return first_word(device / "vendor") == "0x10de" && first_word(device / "class").starts_with("0x03");
}

}  // namespace

bool has_nvidia_card_or_driver() {
  if (void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NODELETE)) {
    dlclose(driver);
    return true;
  }
  std::error_code ignored;
  if (fs::exists("/dev/nvidiactl", ignored) || fs::exists("/proc/driver/nvidia", ignored)) return true;
  const fs::directory_iterator devices("/sys/bus/pci/devices", ignored);
  return std::any_of(begin(devices), end(devices), is_nvidia_card);
}

}  // namespace warpside
