xlogistic_find_or_fetch(doctest doctest::doctest doctest/doctest v2.4.11 .)

# xlogistic_add_test(NAME name COMMAND program args... [PRINTS regex...] [NEEDS path...] [FAILS] [WITHOUT_DATA])
#
# Passes if the program succeeds (with FAILS: exits with an error code) and its output matches each regex. It is skipped
# if a needed path, absolute or within the data folder, is absent. WITHOUT_DATA hides the data folder from the program.
function(xlogistic_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 test "FAILS;WITHOUT_DATA" NAME "COMMAND;PRINTS;NEEDS")
  add_test(NAME ${test_NAME} COMMAND ${CMAKE_COMMAND}
    "-DPROGRAM=${test_COMMAND}" "-DPRINTS=${test_PRINTS}" "-DNEEDS=${test_NEEDS}" -DFAILS=${test_FAILS}
    -DWITHOUT_DATA=${test_WITHOUT_DATA} -DDEFAULT_DATA=${PROJECT_SOURCE_DIR}/data
    -P ${PROJECT_SOURCE_DIR}/cmake/run_test.cmake)
  set_tests_properties(${test_NAME} PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped: ")
endfunction()

add_library(doctest_main OBJECT main.cpp)
target_compile_features(doctest_main PUBLIC cxx_std_20)
target_link_libraries(doctest_main PUBLIC doctest::doctest)

# Most of a test file's compile time goes on templates that they all share, so they are compiled in a few batches.
set(XLOGISTIC_TEST_BATCHES 2 CACHE STRING "How many compilers can share the library's tests; 1 is the least work")
file(GLOB sources CONFIGURE_DEPENDS *.cpp io/*.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
list(LENGTH sources source_count)
math(EXPR batch_size "(${source_count} - 1) / ${XLOGISTIC_TEST_BATCHES} + 1")
add_executable(xlogistic_tests ${sources})
set_target_properties(xlogistic_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${batch_size})
target_include_directories(xlogistic_tests PRIVATE .)
find_package(Eigen3 QUIET NO_MODULE)
target_link_libraries(xlogistic_tests PRIVATE xlogistic::compiled doctest_main $<TARGET_NAME_IF_EXISTS:Eigen3::Eigen>)

# doctest succeeds when a filter matches nothing.
set(ran_some_cases "test cases: +[1-9]")
xlogistic_add_test(NAME library PRINTS ${ran_some_cases}
  COMMAND $<TARGET_FILE:xlogistic_tests> "--test-suite-exclude=textbook data,public data,large")
xlogistic_add_test(NAME large_problems PRINTS ${ran_some_cases} COMMAND $<TARGET_FILE:xlogistic_tests> --test-suite=large)
xlogistic_add_test(NAME library.textbook_data PRINTS ${ran_some_cases} NEEDS mnist textbook
  COMMAND $<TARGET_FILE:xlogistic_tests> "--test-suite=textbook data")
xlogistic_add_test(NAME library.public_data PRINTS ${ran_some_cases} NEEDS tables sparse
  COMMAND $<TARGET_FILE:xlogistic_tests> "--test-suite=public data")

if(UNIX AND CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  set(folders "$<TARGET_PROPERTY:xlogistic_compiled,INCLUDE_DIRECTORIES>")
  add_test(NAME diagnostics COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/diagnostics/run ${CMAKE_CXX_COMPILER} "-I$<JOIN:${folders},;-I>")
endif()

# A sanitizer keeps freed memory, and so hides the peak.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  add_executable(thread_costs ../benchmarks/entrants/threads.cpp)
  target_compile_options(thread_costs PRIVATE -O1)
  target_link_libraries(thread_costs PRIVATE xlogistic::compiled)
  xlogistic_add_test(NAME threads.memory COMMAND $<TARGET_FILE:thread_costs> memory PRINTS "sparse-lasso +peak memory")
endif()

add_subdirectory(exports)
if(XLOGISTIC_MPI)
  add_subdirectory(mpi)
endif()
if(XLOGISTIC_BUILD_EXAMPLES)
  add_subdirectory(examples)
  add_subdirectory(cli)
  add_subdirectory(docs)
endif()
