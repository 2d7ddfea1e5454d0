# The command is tested from outside, as a user runs it.
find_package(Python3 COMPONENTS Interpreter)
if(NOT UNIX OR NOT Python3_FOUND)
  return()
endif()

function(add_command_test name)
  xlogistic_add_test(NAME command.${name} PRINTS "Ran [1-9]" ${ARGN}
    COMMAND ${Python3_EXECUTABLE} -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR} -p test_${name}.py)
  set_tests_properties(command.${name} PROPERTIES ENVIRONMENT XLOGISTIC_PROGRAMS=$<TARGET_FILE_DIR:xlogistic_command>)
endfunction()

add_command_test(results)
add_command_test(files)
add_command_test(cases)
add_command_test(terminal)
add_command_test(published NEEDS tables sparse)
if(XLOGISTIC_MPI)
  add_command_test(ranks)
endif()
# A sanitizer's shadow memory does not fit under a cap.
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  add_command_test(limits)
endif()
