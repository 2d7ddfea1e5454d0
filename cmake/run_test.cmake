# Runs one test for xlogistic_add_test, which tests/CMakeLists.txt describes. The data is looked for here, when the test
# runs, so that fetching it needs no new build.
cmake_minimum_required(VERSION 3.21)

if(WITHOUT_DATA)
  unset(ENV{XLOGISTIC_DATA})
elseif("$ENV{XLOGISTIC_DATA}" STREQUAL "")
  set(ENV{XLOGISTIC_DATA} "${DEFAULT_DATA}")
endif()

foreach(path IN LISTS NEEDS)
  cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "$ENV{XLOGISTIC_DATA}")
  if(NOT EXISTS "${path}")
    message("Skipped: there is no ${path}")
    return()
  endif()
endforeach()

execute_process(COMMAND ${PROGRAM} RESULT_VARIABLE result OUTPUT_VARIABLE output ERROR_VARIABLE output)
message("${output}")

# After a crash, the result is a description and not a number.
if(FAILS)
  set(expected_result "^[1-9][0-9]*$")
else()
  set(expected_result "^0$")
endif()
if(NOT result MATCHES "${expected_result}")
  message(FATAL_ERROR "The program ended with: ${result}")
endif()

foreach(pattern IN LISTS PRINTS)
  if(NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "The output does not match: ${pattern}")
  endif()
endforeach()
