#pragma once

#include <atomic>
#include <cfenv>
#include <cstddef>
#include <exception>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include "xlogistic/core/cpu_limit.hpp"
#include "xlogistic/core/worker.hpp"

#if defined(__unix__) || defined(__APPLE__)
#include <pthread.h>
#endif

namespace xlogistic::detail {

/// The process's workers. They start when first needed, and all callers share them.
///
/// A caller offers its parts to free workers, and runs every part that no worker has started. So it only ever waits
/// for a part that is running: nested and concurrent calls cannot deadlock, and a worker without a core costs nothing.
/// The pool's own state is a few atomic variables and no lock, which lets a child of fork() start afresh.
class ThreadPool {
 public:
  /// Found once, and once more in a child of fork().
  static std::size_t default_threads() {
    if (default_threads_ == 0) {
      watch_process();
      default_threads_ = cpu_limit();
    }
    return default_threads_;
  }

  /// Runs every part, and then throws the exception of the lowest part that had one.
  XLOGISTIC_OUT_OF_LINE static void run(std::size_t parts, Callback<std::size_t> body) {
    std::fenv_t arithmetic;
    std::fegetenv(&arithmetic);
    std::vector<Task> tasks(parts);
    for (std::size_t part = 0; part < parts; ++part) {
      tasks[part].body = &body;
      tasks[part].part = part;
      tasks[part].arithmetic = &arithmetic;
    }
    ++callers_;
    std::size_t unoffered = 0;
    for (Task& task : tasks) {
      if (unoffered == task.part) ++unoffered;
      unoffered += offer(std::span(tasks).subspan(unoffered), parts - 1);
      if (task.worker == nullptr || task.worker->withdraw(task)) task.run();
    }
    for (const Task& task : tasks) {
      if (task.worker != nullptr) task.worker->wait_for(task);
    }
    --callers_;
    for (const Task& task : tasks) {
      if (task.failure) std::rethrow_exception(task.failure);
    }
  }

 private:
  /// Offers the first tasks to free workers, and returns how many. The pool grows to at most `most_workers` for them.
  /// Workers are asked in order, so a part tends to return to the thread that has its data in cache.
  static std::size_t offer(std::span<Task> tasks, std::size_t most_workers) {
    std::size_t offered = 0;
    std::atomic<Worker*>* link = &first_;
    for (std::size_t asked = 0; offered < tasks.size() && !is_closed_; ++asked) {
      if (*link == nullptr && (asked >= most_workers || !start_worker(*link))) break;
      Worker& worker = **link;
      if (worker.offer(tasks[offered])) ++offered;
      link = &worker.next;
    }
    return offered;
  }

  /// Returns false if the system has no thread to give, which only leaves the caller more to do.
  XLOGISTIC_COLD static bool start_worker(std::atomic<Worker*>& link) {
    watch_process();
    try {
      auto* worker = new Worker;
      Worker* none = nullptr;
      if (!link.compare_exchange_strong(none, worker)) delete worker;
      return true;
    } catch (const std::exception&) {
      return false;
    }
  }

  /// No thread ever waits here for another, which a fork could leave behind. Two may both register, to no harm.
  XLOGISTIC_COLD static void watch_process() {
    if (is_watching_) return;
#if defined(__unix__) || defined(__APPLE__)
    pthread_atfork(nullptr, nullptr, forget_workers);
#endif
    if (is_watching_.exchange(true)) return;
    static const struct Closer {
      ~Closer() { close(); }
    } closer;
  }

  /// A child of fork() has none of its parent's threads, and their locks may be in any state.
  static void forget_workers() {
    first_ = nullptr;
    callers_ = 0;
    default_threads_ = 0;
  }

  /// At exit, or when the shared library that holds this code is unloaded. Later calls run on their caller alone.
  XLOGISTIC_COLD static void close() {
    is_closed_ = true;
#ifdef _WIN32
    // A DLL cannot join a thread while it is unloaded. Workers that have gone to sleep never run its code again.
    if (first_ != nullptr) std::this_thread::sleep_for(10 * Signal::polling_time);
#else
    // The process is exiting in the middle of a call, and must not wait for it.
    if (callers_ != 0) return;
    for (Worker* worker = first_.exchange(nullptr); worker != nullptr;) delete std::exchange(worker, worker->next);
#endif
  }

  static inline std::atomic<Worker*> first_ = nullptr;
  static inline std::atomic<int> callers_ = 0;
  static inline std::atomic<std::size_t> default_threads_ = 0;
  static inline std::atomic<bool> is_watching_ = false;
  static inline std::atomic<bool> is_closed_ = false;
};

}  // namespace xlogistic::detail
