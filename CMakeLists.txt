cmake_minimum_required(VERSION 3.21)

# Set before project(), which would fill in -O3. The kernels pick their instruction set at run time, and they are
# tested and timed under the plain -O2 that users compile with.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel")
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Compiler flags of the Release build")
endif()

project(xlogistic VERSION 1.0.0 DESCRIPTION "Header-only logistic regression on xtensor" LANGUAGES CXX)

option(XLOGISTIC_BUILD_EXAMPLES "Build the examples and the command" ${PROJECT_IS_TOP_LEVEL})
option(XLOGISTIC_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(XLOGISTIC_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(XLOGISTIC_INSTALL "Install the headers and the CMake package" ${PROJECT_IS_TOP_LEVEL})
option(XLOGISTIC_IO "Provide xlogistic::io, for readers, model files and exports" OFF)
option(XLOGISTIC_MPI "Provide xlogistic::mpi, and build xlogistic-mpi with the examples" OFF)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)

add_library(xlogistic INTERFACE)
add_library(xlogistic::xlogistic ALIAS xlogistic)
target_compile_features(xlogistic INTERFACE cxx_std_20)
target_include_directories(xlogistic INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Without this, xtensor-blas 0.21 and later can run its own slow loops in place of BLAS, and says nothing.
target_compile_definitions(xlogistic INTERFACE HAVE_CBLAS=1)
xlogistic_link_dependencies(xlogistic)

# The optional parts add no headers, only what some of them need.
if(XLOGISTIC_IO OR XLOGISTIC_BUILD_EXAMPLES OR XLOGISTIC_BUILD_TESTS OR XLOGISTIC_BUILD_BENCHMARKS)
  find_package(ZLIB REQUIRED)
  find_package(Iconv QUIET)
  xlogistic_find_or_fetch(FastFloat FastFloat::fast_float fastfloat/fast_float v6.1.6 include)
  xlogistic_find_or_fetch(nlohmann_json nlohmann_json::nlohmann_json nlohmann/json v3.11.3 include)
  add_library(xlogistic_io INTERFACE)
  add_library(xlogistic::io ALIAS xlogistic_io)
  target_link_libraries(xlogistic_io INTERFACE
    xlogistic ZLIB::ZLIB FastFloat::fast_float nlohmann_json::nlohmann_json $<TARGET_NAME_IF_EXISTS:Iconv::Iconv>)
endif()
if(XLOGISTIC_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  add_library(xlogistic_mpi INTERFACE)
  add_library(xlogistic::mpi ALIAS xlogistic_mpi)
  target_link_libraries(xlogistic_mpi INTERFACE xlogistic MPI::MPI_CXX)
endif()

if(XLOGISTIC_INSTALL)
  include(cmake/install.cmake)
endif()

# These settings reach the folders below, and neither a parent project nor the users of the target.
set(CMAKE_CXX_EXTENSIONS OFF)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wpedantic -Wconversion)
endif()

include(cmake/compiled.cmake)
xlogistic_add_compiled(${PROJECT_SOURCE_DIR}/include/xlogistic/compiled)

if(XLOGISTIC_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(XLOGISTIC_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(XLOGISTIC_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
