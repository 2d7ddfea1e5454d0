# The ordinary suite's objects are linked again, so no fit is compiled twice.
add_executable(xlogistic_mpi_tests world.cpp $<TARGET_OBJECTS:xlogistic_tests>)
get_target_property(libraries xlogistic_tests LINK_LIBRARIES)
target_include_directories(xlogistic_mpi_tests PRIVATE ..)
target_link_libraries(xlogistic_mpi_tests PRIVATE ${libraries} MPI::MPI_CXX)

foreach(ranks 1 2 4)
  xlogistic_add_test(NAME mpi.library.${ranks}_ranks PRINTS "test cases: +[1-9]"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/launch ${ranks} $<TARGET_FILE:xlogistic_mpi_tests> --test-suite=teams)
  set_tests_properties(mpi.library.${ranks}_ranks PROPERTIES TIMEOUT 300)
endforeach()
