// Linked beside the ordinary tests, this makes those of teams run on MPI's ranks.

#include <doctest/doctest.h>

#include <string>
#include <vector>
#include <xlogistic/mpi.hpp>

#include "support/ranks.hpp"

namespace {

struct Mpi {
  Mpi() { MPI_Init(nullptr, nullptr); }
  Mpi(const Mpi&) = delete;
  Mpi& operator=(const Mpi&) = delete;
  ~Mpi() { MPI_Finalize(); }
};

struct World {
  Mpi mpi;
  xlogistic::MpiTeam team{MPI_COMM_WORLD};
  World() { test::mpi_world = &team; }
};

const World world;

TEST_CASE("MPI's team sums, compares, gathers and counts" * doctest::test_suite("teams")) {
  const xlogistic::MpiTeam team(MPI_COMM_WORLD);
  const auto rank = static_cast<double>(team.rank());
  const auto size = static_cast<double>(team.size());
  std::vector<double> sums{1, rank};
  team.sum(sums);
  CHECK(sums == std::vector{size, size * (size - 1) / 2});
  std::vector<double> largest{rank, -rank};
  team.maximum(largest);
  CHECK(largest == std::vector{size - 1, 0.0});
  double count = 1;
  team.sum_for(team.size() - 1, {&count, 1});
  if (rank == size - 1) CHECK(count == size);
  const std::vector<std::string> all = team.gather(std::string(team.rank(), 'x'));
  REQUIRE(all.size() == team.size());
  for (std::size_t r = 0; r < all.size(); ++r) CHECK(all[r] == std::string(r, 'x'));
  CHECK(team.messages() == 4);
  CHECK(team.bytes() == 5 * sizeof(double) + team.size() * (team.size() - 1) / 2);
}

}  // namespace
