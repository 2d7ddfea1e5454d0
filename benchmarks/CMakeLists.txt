# Our side of the race. benchmarks/run builds each of these when it first needs it.
foreach(entrant fit path job score_row summary read mapped stream threads)
  add_executable(bench_${entrant} entrants/${entrant}.cpp)
  target_link_libraries(bench_${entrant} PRIVATE xlogistic::compiled)
endforeach()

find_package(LAPACK QUIET)
if(LAPACK_FOUND)
  add_executable(bench_linear_algebra EXCLUDE_FROM_ALL entrants/linear_algebra.cpp)
  target_link_libraries(bench_linear_algebra PRIVATE xlogistic::xlogistic LAPACK::LAPACK)
endif()

find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  add_executable(bench_ranks entrants/ranks.cpp)
  target_link_libraries(bench_ranks PRIVATE xlogistic::compiled MPI::MPI_CXX)
endif()

# One program with and without a fit. Only their compile commands are wanted, to be timed.
foreach(program without_xlogistic with_xlogistic with_compiled_engine with_textbook_solvers)
  add_library(bench_${program} OBJECT EXCLUDE_FROM_ALL entrants/compile_time.cpp)
  target_link_libraries(bench_${program} PRIVATE xlogistic::xlogistic)
endforeach()
target_compile_definitions(bench_with_xlogistic PRIVATE WITH_XLOGISTIC)
target_compile_definitions(bench_with_compiled_engine PRIVATE WITH_XLOGISTIC XLOGISTIC_COMPILED)
target_compile_definitions(bench_with_textbook_solvers PRIVATE WITH_XLOGISTIC WITH_TEXTBOOK_SOLVERS)
