#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "xlogistic/core/array.hpp"
#include "xlogistic/core/team.hpp"

namespace xlogistic::detail {

/// A team, or this process alone. All ranks must make each call together; alone, it does nothing.
class Ranks {
 public:
  Ranks() = default;
  explicit Ranks(const Team* team) : team_(team) {}

  [[nodiscard]] const Team* team() const { return team_; }
  [[nodiscard]] std::size_t rank() const { return team_ != nullptr ? team_->rank() : 0; }
  [[nodiscard]] std::size_t size() const { return team_ != nullptr ? team_->size() : 1; }

  /// Sums numbers and arrays in place, in one message.
  template <class... Pieces>
    requires((std::same_as<Pieces, double> || std::convertible_to<Pieces&, std::span<double>>) && ...)
  void sum(Pieces&... pieces) const {
    if (team_ == nullptr) return;
    const std::span<double> all[] = {span_of(pieces)...};
    sum_pieces(all);
  }

  /// With `receiver`, only that rank gets the sums.
  XLOGISTIC_OUT_OF_LINE void sum_pieces(std::span<const std::span<double>> pieces,
                                        std::optional<std::size_t> receiver = {}) const {
    if (team_ == nullptr) return;
    std::size_t length = 0;
    for (const std::span<double> piece : pieces) length += piece.size();
    Vector packed(length);
    double* next = packed.data();
    for (const std::span<double> piece : pieces) next = std::copy(piece.begin(), piece.end(), next);
    receiver ? team_->sum_for(*receiver, packed) : team_->sum(packed);
    if (receiver.value_or(rank()) != rank()) return;
    next = packed.data();
    for (const std::span<double> piece : pieces) {
      std::copy_n(next, piece.size(), piece.data());
      next += piece.size();
    }
  }

  [[nodiscard]] XLOGISTIC_OUT_OF_LINE std::size_t total(std::size_t count) const {
    if (team_ == nullptr) return count;
    auto value = static_cast<double>(count);
    team_->sum({&value, 1});
    return static_cast<std::size_t>(value);
  }

  [[nodiscard]] bool any(bool own) const { return total(own ? 1 : 0) > 0; }

  void maximum(std::span<double> values) const {
    if (team_ != nullptr) team_->maximum(values);
  }

  /// Every rank's numbers, one rank after another.
  template <Number T>
  [[nodiscard]] std::vector<T> joined(std::vector<T> own) const {
    if (team_ == nullptr) return own;
    std::string bytes;
    for (const std::string& piece : team_->gather({reinterpret_cast<const char*>(own.data()), own.size() * sizeof(T)}))
      bytes += piece;
    own.resize(bytes.size() / sizeof(T));
    if (!own.empty()) std::memcpy(own.data(), bytes.data(), bytes.size());
    return own;
  }

 private:
  static std::span<double> span_of(double& value) { return {&value, 1}; }
  static std::span<double> span_of(std::span<double> values) { return values; }

  const Team* team_ = nullptr;
};

}  // namespace xlogistic::detail
