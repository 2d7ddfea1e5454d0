#pragma once

// How many threads this process is meant to use.

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string>
#include <string_view>
#include <thread>

#include "xlogistic/core/attributes.hpp"

#ifdef __linux__
#include <sched.h>
#include <unistd.h>
#endif

namespace xlogistic::detail {

inline constexpr std::size_t no_cpu_limit = std::numeric_limits<std::size_t>::max();

/// Empty if the file cannot be read.
XLOGISTIC_COLD inline std::string system_file(const std::string& path) {
  std::string text;
  std::FILE* file = std::fopen(path.c_str(), "r");
  if (file == nullptr) return text;
  char block[1024];
  while (const std::size_t size = std::fread(block, 1, sizeof block, file)) text.append(block, size);
  std::fclose(file);
  return text;
}

/// Removes the text up to the next separator, and returns it.
XLOGISTIC_COLD inline std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
}

/// Whether a list of cgroup v1 controllers, such as "cpu,cpuacct", has the one for CPU time.
inline bool lists_cpu(std::string_view controllers) {
  while (!controllers.empty()) {
    if (take_field(controllers, ',') == "cpu") return true;
  }
  return false;
}

/// One control group's quota in cores, rounded up. Version 2 writes "max" for none, and version 1 writes -1.
XLOGISTIC_COLD inline std::size_t group_quota(const std::string& folder, bool is_version_2) {
  const std::string text = is_version_2
                               ? system_file(folder + "/cpu.max")
                               : system_file(folder + "/cpu.cfs_quota_us") + system_file(folder + "/cpu.cfs_period_us");
  char* rest = nullptr;
  const long long quota = std::strtoll(text.c_str(), &rest, 10);
  const long long period = std::strtoll(rest, nullptr, 10);
  return quota > 0 && period > 0 ? static_cast<std::size_t>((quota - 1) / period + 1) : no_cpu_limit;
}

/// The path of this process's group, from the lines "id:controllers:path" of /proc/self/cgroup.
inline std::string_view own_group(std::string_view groups, bool is_version_2) {
  while (!groups.empty()) {
    std::string_view line = take_field(groups, '\n');
    take_field(line, ':');
    const std::string_view controllers = take_field(line, ':');
    if (is_version_2 ? controllers.empty() : lists_cpu(controllers)) return line;
  }
  return {};
}

/// The smallest CPU quota of this process's control group and of those above it. `root` stands for "/" in tests.
XLOGISTIC_COLD inline std::size_t cpu_quota(const std::string& root = {}) {
  const std::string groups = system_file(root + "/proc/self/cgroup");
  const std::string mounts = system_file(root + "/proc/self/mountinfo");
  std::size_t cores = no_cpu_limit;
  for (std::string_view lines = mounts; !lines.empty();) {
    // A line is "id parent device top folder options... - type source controllers".
    std::string_view line = take_field(lines, '\n');
    for (int skipped = 0; skipped < 3; ++skipped) take_field(line, ' ');
    const std::string_view top = take_field(line, ' ');
    const std::string folder = root + std::string(take_field(line, ' '));
    while (!line.empty() && take_field(line, ' ') != "-") {
    }
    const std::string_view type = take_field(line, ' ');
    take_field(line, ' ');
    const bool is_version_2 = type == "cgroup2";
    if (!is_version_2 && !(type == "cgroup" && lists_cpu(line))) continue;

    // A container often has only its own group mounted, as the top of the hierarchy.
    std::string_view path = own_group(groups, is_version_2);
    if (!path.starts_with(top)) continue;
    path.remove_prefix(top.size());
    std::string group = folder;
    cores = std::min(cores, group_quota(group, is_version_2));
    while (!path.empty()) {
      group.append("/").append(take_field(path, '/'));
      cores = std::min(cores, group_quota(group, is_version_2));
    }
  }
  return cores;
}

/// OMP_NUM_THREADS if it starts with a positive number. Otherwise the cores that affinity and quota allow.
XLOGISTIC_COLD inline std::size_t cpu_limit() {
  const char* setting = std::getenv("OMP_NUM_THREADS");
  const long asked = setting == nullptr ? 0 : std::strtol(setting, nullptr, 10);
  if (asked > 0) return static_cast<std::size_t>(asked);
#ifdef __linux__
  // The main thread's mask is read, so that the answer does not depend on which thread asks first.
  cpu_set_t mask;
  const bool has_mask = sched_getaffinity(getpid(), sizeof mask, &mask) == 0;
  const std::size_t cores = has_mask ? static_cast<std::size_t>(CPU_COUNT(&mask)) : std::thread::hardware_concurrency();
  return cores > 1 ? std::min(cores, cpu_quota()) : 1;
#else
  return std::max(std::thread::hardware_concurrency(), 1U);
#endif
}

}  // namespace xlogistic::detail
