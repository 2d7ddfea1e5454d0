#pragma once

// One thread of the pool, and how a task is handed to it.

#include <atomic>
#include <cfenv>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <mutex>
#include <thread>

#include "xlogistic/core/attributes.hpp"
#include "xlogistic/core/callback.hpp"

namespace xlogistic::detail {

/// Lets threads wait for a condition on atomic variables.
class Signal {
 public:
  /// An idle worker yields its core between polls, and so takes no time from threads that have work. A caller keeps
  /// its core: on a busy machine, each yield would delay its job by a whole time slice.
  enum class Polling : bool { keeps_core, yields_core };

  /// Polls for a moment, and then sleeps.
  XLOGISTIC_OUT_OF_LINE void wait(Polling polling, Borrowed<bool> is_ready) {
    const auto start = std::chrono::steady_clock::now();
    while (std::chrono::steady_clock::now() - start < polling_time) {
      if (is_ready()) return;
      if (polling == Polling::yields_core) std::this_thread::yield();
    }
    std::unique_lock lock(mutex_);
    ++sleepers_;
    while (!is_ready()) wake_.wait(lock);
    --sleepers_;
  }

  /// Call this after making the condition true.
  XLOGISTIC_OUT_OF_LINE void notify() {
    if (sleepers_ == 0) return;
    // Taking the lock waits for a sleeper that has tested the condition but is not yet asleep.
    { const std::scoped_lock lock(mutex_); }
    wake_.notify_all();
  }

  /// A few times what it takes to wake a thread, and longer than most gaps between the parallel steps of a fit.
  static constexpr std::chrono::microseconds polling_time{200};

 private:
  std::mutex mutex_;
  std::condition_variable wake_;
  std::atomic<int> sleepers_ = 0;
};

class Worker;

/// One part of a parallel call. It belongs to the caller.
struct Task {
  const Callback<std::size_t>* body = nullptr;
  std::size_t part = 0;
  /// The caller's rounding and treatment of subnormal numbers, so that it does not matter which thread runs the part.
  const std::fenv_t* arithmetic = nullptr;
  /// Null unless a worker has been offered the task, or has taken it.
  Worker* worker = nullptr;
  std::exception_ptr failure;
  std::atomic<bool> is_done = false;

  XLOGISTIC_OUT_OF_LINE void run() noexcept {
    try {
      (*body)(part);
    } catch (...) {
      failure = std::current_exception();
    }
  }
};

/// It has a cache line to itself, because its thread polls it.
class alignas(64) Worker {
 public:
  Worker() : thread_([this] { serve(); }) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  /// The worker must be free.
  ~Worker() {
    offer(closing_);
    thread_.join();
  }

  /// Returns false if the worker has another task.
  bool offer(Task& task) {
    Task* none = nullptr;
    if (!slot_.compare_exchange_strong(none, &task)) return false;
    task.worker = this;
    offered_.notify();
    return true;
  }

  /// Returns false if the worker has already started the task.
  bool withdraw(Task& task) {
    Task* offered = &task;
    if (!slot_.compare_exchange_strong(offered, nullptr)) return false;
    task.worker = nullptr;
    return true;
  }

  void wait_for(const Task& task) {
    finished_.wait(Signal::Polling::keeps_core, [&] { return task.is_done.load(); });
  }

  /// The pool is a list of workers.
  std::atomic<Worker*> next = nullptr;

 private:
  void serve() {
    while (true) {
      offered_.wait(Signal::Polling::yields_core, [this] { return slot_ != nullptr; });
      Task* task = slot_;
      if (task == &closing_) return;
      if (task == nullptr || !slot_.compare_exchange_strong(task, &running_)) continue;
      std::fesetenv(task->arithmetic);
      task->run();
      // The worker is free before the caller can go on to its next call. The task may be gone once it is done.
      slot_ = nullptr;
      task->is_done = true;
      finished_.notify();
    }
  }

  /// Null if the worker is free. Otherwise the task on offer, or one of the two marks below.
  std::atomic<Task*> slot_ = nullptr;
  Task running_;
  Task closing_;
  Signal offered_;
  Signal finished_;
  std::thread thread_;
};

}  // namespace xlogistic::detail
