#pragma once

#include <mpi.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "xlogistic/core/team.hpp"

namespace xlogistic {

/// The ranks of an MPI communicator. Make it on all of them, after MPI_Init.
///
/// It works on a duplicate of the communicator, so its messages never meet the program's own. A failure of MPI itself
/// ends the job, because the ranks could not agree on it.
class MpiTeam final : public Team {
 public:
  explicit MpiTeam(MPI_Comm communicator) {
    int started = 0;
    MPI_Initialized(&started);
    if (started == 0 || has_ended()) detail::fail("MpiTeam must be made between MPI_Init and MPI_Finalize");
    if (communicator == MPI_COMM_NULL || MPI_Comm_dup(communicator, &ranks_) != MPI_SUCCESS)
      detail::fail("MpiTeam needs a communicator that this process belongs to");
    MPI_Comm_set_errhandler(ranks_, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(ranks_, &rank_);
    MPI_Comm_size(ranks_, &size_);
  }
  MpiTeam(const MpiTeam&) = delete;
  MpiTeam& operator=(const MpiTeam&) = delete;
  ~MpiTeam() override {
    if (!has_ended()) MPI_Comm_free(&ranks_);
  }

  [[nodiscard]] std::size_t rank() const override { return static_cast<std::size_t>(rank_); }
  [[nodiscard]] std::size_t size() const override { return static_cast<std::size_t>(size_); }

  void sum(std::span<double> values) const override { reduce(values, MPI_SUM, 0, true); }
  void sum_for(std::size_t rank, std::span<double> values) const override {
    reduce(values, MPI_SUM, static_cast<int>(rank), false);
  }
  void maximum(std::span<double> values) const override { reduce(values, MPI_MAX, 0, true); }

  [[nodiscard]] std::vector<std::string> gather(std::string_view bytes) const override {
    const std::uint64_t length = bytes.size();
    std::vector<std::uint64_t> lengths(size());
    MPI_Allgather(&length, 1, MPI_UINT64_T, lengths.data(), 1, MPI_UINT64_T, ranks_);
    std::vector<int> counts;
    std::vector<int> starts;
    std::uint64_t total = 0;
    for (const std::uint64_t each : lengths) {
      starts.push_back(static_cast<int>(total));
      counts.push_back(static_cast<int>(each));
      total += each;
    }
    if (total > std::numeric_limits<int>::max())
      detail::fail("the ranks would exchange ", total, " bytes at once, and the limit is 2 GB");
    std::string all(total, '\0');
    MPI_Allgatherv(bytes.data(), static_cast<int>(length), MPI_CHAR, all.data(), counts.data(), starts.data(), MPI_CHAR,
                   ranks_);
    count(total);
    std::vector<std::string> pieces(size());
    for (std::size_t r = 0; r < size(); ++r) pieces[r] = all.substr(static_cast<std::size_t>(starts[r]), lengths[r]);
    return pieces;
  }

  /// How many sums, maxima and gathers there have been, and the size of their results. The same on every rank.
  [[nodiscard]] std::size_t messages() const { return messages_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  static bool has_ended() {
    int ended = 0;
    MPI_Finalized(&ended);
    return ended != 0;
  }

  /// MPI_Allreduce is only advised to give every rank the same bits, and one differing bit would part the ranks' ways.
  void reduce(std::span<double> values, MPI_Op operation, int root, bool for_all) const {
    constexpr std::size_t most = std::size_t{1} << 27U;  // MPI counts in int
    for (std::size_t done = 0; done < values.size(); done += most) {
      double* piece = values.data() + done;
      const auto length = static_cast<int>(std::min(most, values.size() - done));
      MPI_Reduce(rank_ == root ? MPI_IN_PLACE : piece, rank_ == root ? piece : nullptr, length, MPI_DOUBLE, operation,
                 root, ranks_);
      if (for_all) MPI_Bcast(piece, length, MPI_DOUBLE, root, ranks_);
    }
    count(values.size_bytes());
  }

  void count(std::size_t bytes) const {
    ++messages_;
    bytes_ += bytes;
  }

  MPI_Comm ranks_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  mutable std::size_t messages_ = 0;
  mutable std::size_t bytes_ = 0;
};

}  // namespace xlogistic
