#pragma once

#if defined(__unix__) || defined(__APPLE__)
#define XLOGISTIC_TEST_HAS_FORK

#include <sys/wait.h>
#include <unistd.h>

#include <functional>

namespace test {

/// Whether `claim` returns true in a child of fork(). A child that hangs is ended, and counts as false.
inline bool holds_in_child(const std::function<bool()>& claim) {
  const pid_t child = fork();
  if (child == 0) {
    constexpr unsigned seconds_to_hang = 120;
    alarm(seconds_to_hang);
    try {
      _exit(claim() ? 0 : 1);
    } catch (...) {
      _exit(2);
    }
  }
  int status = -1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace test
#endif
