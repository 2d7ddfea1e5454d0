#pragma once

#include <fstream>
#include <string>

namespace bench {

/// A size from Linux's account of this process: "VmRSS:" now, "VmHWM:" at its peak, or "RssAnon:" without its files.
inline double resident_bytes(const std::string& key) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != key) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

inline void forget_peak_memory() { std::ofstream("/proc/self/clear_refs") << 5; }

}  // namespace bench
