# Finds each dependency, or fetches it at a pinned version.

include(FetchContent)

# Makes `target` stand for the headers in `folder` of a GitHub repository at `tag`.
function(xlogistic_fetch_headers name target repository tag folder)
  message(NOTICE "xlogistic: ${name} is not installed; fetching ${tag}")
  # A SOURCE_SUBDIR that does not exist keeps the dependency's own CMake files out. Those of xtensor-blas ask for
  # CMake 3.29.
  FetchContent_Declare(${name}
    GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(${name})
  FetchContent_GetProperties(${name} SOURCE_DIR source)
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${source}/${folder}" XLOGISTIC_FETCHED ON)
endfunction()

# Provides `target`: the parent project's if there is one, else an installed package's, else a fetched one.
# A macro, so that the caller sees <name>_VERSION.
macro(xlogistic_find_or_fetch name target repository tag folder)
  if(NOT TARGET ${target})
    find_package(${name} CONFIG QUIET)
  endif()
  if(NOT TARGET ${target})
    xlogistic_fetch_headers(${name} ${target} ${repository} ${tag} ${folder})
  endif()
endmacro()

# Each release of xtensor-blas works with one minor version of xtensor.
function(xlogistic_matching_blas_tag xtensor_version result)
  if(NOT xtensor_version OR xtensor_version VERSION_GREATER_EQUAL 0.27)
    set(${result} 0.23.0 PARENT_SCOPE)
  elseif(xtensor_version VERSION_GREATER_EQUAL 0.26)
    set(${result} 0.22.0 PARENT_SCOPE)
  elseif(xtensor_version VERSION_GREATER_EQUAL 0.25)
    set(${result} 0.21.0 PARENT_SCOPE)
  else()
    set(${result} 0.20.0 PARENT_SCOPE)
  endif()
endfunction()

# Links the library's dependencies in the build tree. An installed copy looks for them again on its user's machine:
# see xlogisticConfig.cmake.in.
function(xlogistic_link_dependencies library)
  find_package(Threads REQUIRED)
  find_package(BLAS)
  if(NOT BLAS_FOUND)
    message(FATAL_ERROR "xlogistic needs a BLAS. Install OpenBLAS (on Debian: libopenblas-dev).")
  endif()

  xlogistic_find_or_fetch(xtensor xtensor xtensor-stack/xtensor 0.27.1 include)
  xlogistic_matching_blas_tag("${xtensor_VERSION}" blas_tag)
  get_target_property(xtensor_is_fetched xtensor XLOGISTIC_FETCHED)
  if(xtensor_is_fetched)
    # An installed xtl or xtensor-blas belongs to some other xtensor.
    set(CMAKE_DISABLE_FIND_PACKAGE_xtl ON)
    set(CMAKE_DISABLE_FIND_PACKAGE_xtensor-blas ON)
  endif()
  xlogistic_find_or_fetch(xtl xtl xtensor-stack/xtl 0.8.2 include)
  xlogistic_find_or_fetch(xtensor-blas xtensor-blas xtensor-stack/xtensor-blas ${blas_tag} include)

  set(dependencies xtensor-blas xtensor xtl BLAS::BLAS Threads::Threads)
  target_link_libraries(${library} INTERFACE "$<BUILD_INTERFACE:${dependencies}>")
endfunction()
