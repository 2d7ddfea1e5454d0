// The pool under run_parts, and the limits on the number of threads.

#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "support/child_process.hpp"
#include "xlogistic/core/cpu_limit.hpp"
#include "xlogistic/core/execution.hpp"

namespace thread_pool {

using xlogistic::detail::run_parts;

bool runs_each_part_once(std::size_t parts) {
  std::vector<int> runs(parts);
  run_parts(parts, [&](std::size_t part) { ++runs[part]; });
  return std::ranges::all_of(runs, [](int count) { return count == 1; });
}

/// Calls body(part) once all parts have started, which takes a thread for each. The pool must be otherwise idle.
void run_abreast(std::size_t parts, xlogistic::detail::Callback<std::size_t> body) {
  std::atomic<std::size_t> started = 0;
  run_parts(parts, [&](std::size_t part) {
    for (++started; started < parts;) std::this_thread::yield();
    body(part);
  });
}

TEST_SUITE_BEGIN("thread pool");

TEST_CASE("each part runs once, under nested and concurrent calls too") {
  for (const std::size_t parts : {0U, 1U, 2U, 3U, 64U}) CHECK(runs_each_part_once(parts));
  std::atomic<int> faults = 0;
  std::vector<std::thread> callers;
  for (std::size_t caller = 0; caller < 6; ++caller) {
    callers.emplace_back([&, caller] {
      for (std::size_t round = 0; round < 200; ++round)
        run_parts(2 + caller, [&](std::size_t part) { faults += runs_each_part_once(1 + (part + round) % 5) ? 0 : 1; });
    });
  }
  for (std::thread& caller : callers) caller.join();
  CHECK(faults == 0);
}

TEST_CASE("the caller takes the first part, and workers take the others") {
  std::vector<std::thread::id> threads(4);
  run_abreast(4, [&](std::size_t part) { threads[part] = std::this_thread::get_id(); });
  CHECK(threads[0] == std::this_thread::get_id());
  CHECK(std::ranges::count(threads, threads[0]) == 1);
}

TEST_CASE("a call finishes while every worker is held up") {
  // The pool is as large as the largest call so far, so these parts hold all of its workers.
  constexpr std::size_t parts = 64;
  std::atomic<bool> is_finished = false;
  run_abreast(std::max(parts, xlogistic::detail::resolved({}).threads), [&](std::size_t part) {
    if (part == 0) {
      CHECK(runs_each_part_once(8));
      is_finished = true;
      is_finished.notify_all();
    }
    is_finished.wait(false);
  });
}

TEST_CASE("the lowest part's exception reaches the caller") {
  const auto fail_from_the_third = [](std::size_t part) {
    if (part >= 2) throw std::runtime_error(std::to_string(part));
  };
  CHECK_THROWS_WITH(run_abreast(5, fail_from_the_third), "2");
  CHECK(runs_each_part_once(5));
}

TEST_CASE("workers round as their caller does") {
  for (const int mode : {FE_UPWARD, FE_TONEAREST}) {
    std::vector<int> modes(3);
    std::fesetround(mode);
    run_abreast(3, [&](std::size_t part) { modes[part] = std::fegetround(); });
    CHECK(std::ranges::count(modes, mode) == 3);
  }
}

TEST_CASE("the scratch of all parts at most doubles a job's memory") {
  using xlogistic::detail::affordable_parts;
  for (const std::size_t data : {0U, 1000U, 1'000'000U}) {
    for (const std::size_t scratch : {0U, 1U, 999U, 50'000U, 10'000'000U}) {
      CHECK(data + affordable_parts(64, scratch, data) * scratch <= 2 * (data + scratch));
      CHECK(affordable_parts(2, scratch, data) == 2);
    }
  }
  CHECK(affordable_parts(64, 1000, 1'000'000) == 64);
}

/// The quota on a made-up system that has these files.
std::size_t quota_with(const std::map<std::string, std::string>& files) {
  namespace fs = std::filesystem;
  const fs::path root = fs::temp_directory_path() / ("xlogistic-" + std::to_string(std::random_device{}()));
  for (const auto& [name, text] : files) {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name, std::ios::binary) << text;
  }
  const std::size_t cores = xlogistic::detail::cpu_quota(root.string());
  fs::remove_all(root);
  return cores;
}

TEST_CASE("the quota is the smallest along the path of control groups, rounded up") {
  using xlogistic::detail::no_cpu_limit;
  const auto version_2 = [](const char* group, const char* top, const char* outer, const char* inner) {
    return quota_with({{"proc/self/cgroup", group},
                       {"proc/self/mountinfo",
                        "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                        "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"},
                       {"sys/fs/cgroup/cpu.max", top},
                       {"sys/fs/cgroup/a/cpu.max", outer},
                       {"sys/fs/cgroup/a/b/cpu.max", inner}});
  };
  CHECK(version_2("0::/\n", "150000 100000\n", "100000 100000\n", "") == 2);
  CHECK(version_2("0::/a/b\n", "", "300000 100000\n", "max 100000\n") == 3);
  CHECK(version_2("0::/a/b\n", "", "300000 100000\n", "5000 100000\n") == 1);
  CHECK(version_2("0::/a/b\n", "", "max 100000\n", "max 100000\n") == no_cpu_limit);

  const auto version_1 = [](const char* quota) {
    return quota_with({{"proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/f00\n0::/\n"},
                       {"proc/self/mountinfo",
                        "31 30 0:27 /other /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
                        "32 30 0:28 /docker/f00 /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"},
                       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", quota},
                       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "50000\n"}});
  };
  CHECK(version_1("200000\n") == 4);
  CHECK(version_1("-1\n") == no_cpu_limit);
  CHECK(quota_with({}) == no_cpu_limit);
}

#ifdef XLOGISTIC_TEST_HAS_FORK
using test::holds_in_child;

TEST_CASE("a child of fork has workers of its own, even if its parent's were busy") {
  std::atomic<bool> is_over = false;
  std::atomic<std::size_t> calls = 0;
  std::thread other([&] {
    for (; !is_over; ++calls) run_parts(3, [](std::size_t /*part*/) {});
  });
  while (calls == 0) std::this_thread::yield();
  const auto has_workers = [] {
    std::atomic<int> runs = 0;
    run_abreast(3, [&](std::size_t /*part*/) { ++runs; });
    return runs == 3;
  };
  for (int round = 0; round < 10; ++round)
    CHECK(holds_in_child([&] { return has_workers() && holds_in_child(has_workers); }));
  is_over = true;
  other.join();
}

TEST_CASE("a child of fork reads OMP_NUM_THREADS and its CPU affinity again") {
  using xlogistic::detail::resolved;
  CHECK(resolved({}).threads >= 1);
  CHECK(holds_in_child([] {
    setenv("OMP_NUM_THREADS", "37,2", 1);
    return resolved({}).threads == 37 && resolved({.threads = 5}).threads == 5;
  }));
#ifdef __linux__
  for (const char* unusable : {"", "0", "-3", "many"}) {
    CHECK(holds_in_child([&] {
      setenv("OMP_NUM_THREADS", unusable, 1);
      cpu_set_t mask{};
      CPU_SET(static_cast<std::size_t>(sched_getcpu()), &mask);
      return sched_setaffinity(0, sizeof mask, &mask) == 0 && resolved({}).threads == 1;
    }));
  }
#endif
}
#endif

TEST_SUITE_END();

}  // namespace thread_pool
