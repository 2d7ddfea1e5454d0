# Defines xlogistic::compiled from the sources in `folder`: the library with its engine compiled once. It is only built
# if something links it. The build tree and an installed package both call this.
function(xlogistic_add_compiled folder)
  file(GLOB sources ${folder}/*.cpp)
  if(NOT TARGET xlogistic::io)
    list(FILTER sources EXCLUDE REGEX "/io[^/]*$")
  endif()
  add_library(xlogistic_compiled STATIC EXCLUDE_FROM_ALL ${sources})
  add_library(xlogistic::compiled ALIAS xlogistic_compiled)
  set_target_properties(xlogistic_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(xlogistic_compiled PUBLIC XLOGISTIC_COMPILED)
  target_link_libraries(xlogistic_compiled PUBLIC xlogistic::xlogistic $<TARGET_NAME_IF_EXISTS:xlogistic::io>)
  # Unoptimised, the kernels are nine times slower.
  if(NOT MSVC)
    target_compile_options(xlogistic_compiled PRIVATE $<$<OR:$<CONFIG:Debug>,$<CONFIG:>>:-O2>)
  endif()
endfunction()
