cmake_minimum_required(VERSION 3.21)

# Set before project(), which would fill in -O3. The kernels pick their instruction set at run time, and they are
# tested and timed under the plain -O2 that users compile with.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel")
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Compiler flags of the Release build")
endif()

project(xlogistic VERSION 0.1.0 DESCRIPTION "Header-only logistic regression on xtensor" LANGUAGES CXX)

option(XLOGISTIC_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(XLOGISTIC_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(XLOGISTIC_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(XLOGISTIC_INSTALL "Install the headers and the CMake package" ${PROJECT_IS_TOP_LEVEL})
option(XLOGISTIC_USE_OPENMP "Use OpenMP where the compiler has it" ON)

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

if(XLOGISTIC_INSTALL)
  include(cmake/install.cmake)
endif()

# These settings reach the folders below, and neither a parent project nor the users of the target.
set(CMAKE_CXX_EXTENSIONS OFF)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wpedantic -Wconversion)
endif()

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
