# The manual's C++ blocks become one program, and its commands one script.
find_package(Python3 COMPONENTS Interpreter)
if(NOT UNIX OR NOT Python3_FOUND)
  return()
endif()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT blocks.inc includes.inc commands.sh DEPENDS extract.py ${pages}
  COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/extract.py ${pages})
add_executable(manual manual.cpp blocks.inc includes.inc)
# As system headers, because an excerpt need not use what it declares.
target_include_directories(manual SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(manual PRIVATE -O0)
target_link_libraries(manual PRIVATE xlogistic::compiled $<TARGET_NAME_IF_EXISTS:xlogistic::mpi>)
target_compile_definitions(manual PRIVATE $<$<BOOL:${XLOGISTIC_MPI}>:MANUAL_HAS_MPI>)

xlogistic_add_test(NAME manual NEEDS tables PRINTS "Ran [1-9][0-9] blocks" "gpa +0.804038"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_BINARY_DIR})
