#pragma once

#include "xlogistic/core/execution.hpp"
#include "xlogistic/core/thread_pool.hpp"

namespace xlogistic::detail {

XLOGISTIC_OUT_OF_LINE XLOGISTIC_ENGINE Execution resolved(Execution execution) {
  return {execution.threads == 0 ? ThreadPool::default_threads() : execution.threads,
          std::min(execution.simd, widest_simd())};
}

XLOGISTIC_OUT_OF_LINE XLOGISTIC_ENGINE void run_parts(std::size_t parts, Callback<std::size_t> body) {
  if (parts == 1) {
    body(0);
  } else {
    ThreadPool::run(parts, body);
  }
}

}  // namespace xlogistic::detail
