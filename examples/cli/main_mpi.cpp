#include <xlogistic/mpi.hpp>

#include "cli/commands.hpp"

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const cli::ExitCode code = [&] {
    const xlogistic::MpiTeam team(MPI_COMM_WORLD);
    return cli::run(argc, argv, &team);
  }();
  // No rank leaves before the first has written all, since a rank's failing code makes the launcher end the others.
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return code;
}
