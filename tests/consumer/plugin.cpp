// A shared library that starts the pool. plugin_host.cpp loads and unloads it.

#include <atomic>
#include <cstddef>

#include <xlogistic/core/execution.hpp>

extern "C" __attribute__((visibility("default"))) int count_parts() {
  std::atomic<int> count = 0;
  xlogistic::detail::run_parts(4, [&](std::size_t /*part*/) { ++count; });
  return count;
}
