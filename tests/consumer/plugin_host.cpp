// Unloads a library whose workers are running, and ends processes at moments that are awkward for the pool.

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <thread>

#include <xlogistic/core/execution.hpp>

namespace {

using xlogistic::detail::run_parts;

std::ptrdiff_t running_threads() { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); }

bool unloads_its_threads() {
  void* plugin = dlopen("./plugin.so", RTLD_NOW);
  if (plugin == nullptr || reinterpret_cast<int (*)()>(dlsym(plugin, "count_parts"))() != 4) return false;
  if (running_threads() != 4 || dlclose(plugin) != 0) return false;
  // A thread that has been joined may be listed a moment longer.
  while (running_threads() != 1) std::this_thread::yield();
  return dlopen("./plugin.so", RTLD_NOW | RTLD_NOLOAD) == nullptr;
}

bool exits_cleanly(void (*before_exit)()) {
  const pid_t child = fork();
  if (child == 0) {
    before_exit();
    std::exit(0);
  }
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

void use_the_pool() {
  std::atomic<int> count = 0;
  run_parts(3, [&](std::size_t /*part*/) { ++count; });
  if (count != 3) std::abort();
}

void call_after_the_pool_has_closed() {
  std::atexit(use_the_pool);
  use_the_pool();
}

void exit_on_a_worker_while_other_parts_run() {
  run_parts(3, [](std::size_t part) {
    if (part == 2) std::exit(0);
    while (true) pause();
  });
}

}  // namespace

int main() {
  for (int round = 0; round < 20; ++round) {
    if (!unloads_its_threads()) return 1;
  }
  if (!exits_cleanly(call_after_the_pool_has_closed) || !exits_cleanly(exit_on_a_worker_while_other_parts_run))
    return 2;
  use_the_pool();
  // The child must not try to join its parent's workers.
  return exits_cleanly([] {}) ? 0 : 3;
}
