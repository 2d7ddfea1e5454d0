find_package(ZLIB REQUIRED)
xlogistic_find_or_fetch(CLI11 CLI11::CLI11 CLIUtils/CLI11 v2.4.2 include)
xlogistic_find_or_fetch(FastFloat FastFloat::fast_float fastfloat/fast_float v6.1.6 include)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(example_support STATIC ${support_sources})
# One batch reads the standard library and xtensor once.
set_target_properties(example_support PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(example_support PUBLIC .)
target_link_libraries(example_support PUBLIC xlogistic::xlogistic PRIVATE FastFloat::fast_float ZLIB::ZLIB)

foreach(example IN ITEMS mnist test_set select_genes admissions)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE example_support CLI11::CLI11)
endforeach()

add_executable(custom_solver custom_solver.cpp)
target_link_libraries(custom_solver PRIVATE xlogistic::xlogistic)
