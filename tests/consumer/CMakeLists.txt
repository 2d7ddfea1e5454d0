# A user's project. It takes xlogistic from a git repository or a folder if given one, and else from an installed
# package. With COMPILED, it links xlogistic::compiled.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

function(describe_settings result)
  get_directory_property(options COMPILE_OPTIONS)
  get_directory_property(definitions COMPILE_DEFINITIONS)
  set(${result} "${CMAKE_BUILD_TYPE}|${CMAKE_CXX_FLAGS}|${CMAKE_CXX_FLAGS_RELEASE}|${CMAKE_CXX_STANDARD}|\
${CMAKE_CXX_EXTENSIONS}|${options}|${definitions}" PARENT_SCOPE)
endfunction()

describe_settings(before)
if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(xlogistic GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(xlogistic)
  get_directory_property(folders DIRECTORY ${xlogistic_SOURCE_DIR} SUBDIRECTORIES)
  if(folders)
    message(FATAL_ERROR "As a subproject, xlogistic builds: ${folders}")
  endif()
elseif(FOLDER)
  add_subdirectory(${FOLDER} xlogistic)
else()
  # A large project finds a package more than once.
  find_package(xlogistic 1.0 CONFIG REQUIRED)
  find_package(xlogistic 1.0 CONFIG REQUIRED COMPONENTS ${PARTS})
endif()
describe_settings(after)
if(NOT before STREQUAL after)
  message(FATAL_ERROR "xlogistic changed its parent's settings from ${before} to ${after}")
endif()

add_executable(consumer main.cpp second_unit.cpp)
target_link_libraries(consumer PRIVATE $<IF:$<BOOL:${COMPILED}>,xlogistic::compiled,xlogistic::xlogistic>)
if(PARTS)
  add_executable(files files.cpp)
  target_link_libraries(files PRIVATE $<IF:$<BOOL:${COMPILED}>,xlogistic::compiled,xlogistic::io>)
endif()
# The headers must stay quiet under a user's warnings, too.
target_compile_options(consumer PRIVATE -Wall -Wextra -Werror)
