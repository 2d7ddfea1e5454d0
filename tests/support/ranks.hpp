#pragma once

// Runs a test's body on several ranks: threads of this process, or MPI's when tests/mpi links it.

#include <algorithm>
#include <barrier>
#include <cstddef>
#include <cstring>
#include <functional>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>
#include <xlogistic/core/team.hpp>

namespace test {

inline const xlogistic::Team* mpi_world = nullptr;

/// Ranks that fall out of step throw std::logic_error, where MPI's would hang.
class ThreadTeam final : public xlogistic::Team {
 public:
  struct Meeting {
    explicit Meeting(std::size_t size) : barrier(static_cast<std::ptrdiff_t>(size)), calls(size), bytes(size) {}
    std::barrier<> barrier;
    std::vector<std::string> calls;
    std::vector<std::string> bytes;
  };

  ThreadTeam(Meeting& meeting, std::size_t rank) : meeting_(meeting), rank_(rank) {}

  [[nodiscard]] std::size_t rank() const override { return rank_; }
  [[nodiscard]] std::size_t size() const override { return meeting_.calls.size(); }

  void sum(std::span<double> values) const override { reduce("sum of ", values, std::plus{}); }
  void maximum(std::span<double> values) const override { reduce("maximum of ", values, std::ranges::max); }
  [[nodiscard]] std::vector<std::string> gather(std::string_view bytes) const override { return meet("gather", bytes); }

  /// Meets the others a last time.
  void leave() const { static_cast<void>(meet("end", "")); }

 private:
  [[nodiscard]] std::vector<std::string> meet(const std::string& call, std::string_view bytes) const {
    meeting_.calls[rank_] = call;
    meeting_.bytes[rank_] = bytes;
    meeting_.barrier.arrive_and_wait();
    const std::vector<std::string> calls = meeting_.calls;
    std::vector<std::string> all = meeting_.bytes;
    meeting_.barrier.arrive_and_wait();
    for (const std::string& other : calls) {
      if (other != calls[0]) throw std::logic_error("out of step: " + calls[0] + " met " + other);
    }
    return all;
  }

  void reduce(const char* name, std::span<double> values, const std::function<double(double, double)>& join) const {
    const auto all =
        meet(name + std::to_string(values.size()), {reinterpret_cast<char*>(values.data()), values.size_bytes()});
    for (std::size_t i = 0; i < values.size(); ++i) {
      for (std::size_t r = 0; r < all.size(); ++r) {
        double value = 0;
        std::memcpy(&value, &all[r][i * sizeof value], sizeof value);
        values[i] = r == 0 ? value : join(values[i], value);
      }
    }
  }

  Meeting& meeting_;
  std::size_t rank_;
};

/// How many ranks on_ranks(wanted, …) runs.
inline std::size_t ranks_for(std::size_t wanted) { return mpi_world != nullptr ? mpi_world->size() : wanted; }

/// What body(team) returns on each rank.
inline std::vector<std::string> on_ranks(std::size_t wanted,
                                         const std::function<std::string(const xlogistic::Team&)>& body) {
  if (mpi_world != nullptr) return mpi_world->gather(body(*mpi_world));
  ThreadTeam::Meeting meeting(wanted);
  std::vector<std::string> results(wanted);
  std::vector<std::thread> threads;
  for (std::size_t rank = 0; rank < wanted; ++rank) {
    threads.emplace_back([&, rank] {
      const ThreadTeam team(meeting, rank);
      try {
        results[rank] = body(team);
        team.leave();
      } catch (const std::logic_error& error) {
        results[rank] = "rank " + std::to_string(rank) + " is " + error.what();
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  return results;
}

}  // namespace test
