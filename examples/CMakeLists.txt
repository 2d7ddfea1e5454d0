xlogistic_find_or_fetch(CLI11 CLI11::CLI11 CLIUtils/CLI11 v2.4.2 include)

# The plotting code, which the command shares, and the examples' data sets.
file(GLOB chart_sources CONFIGURE_DEPENDS support/*.cpp)
list(FILTER chart_sources EXCLUDE REGEX "/(images|points)\\.cpp$")
add_library(example_charts STATIC ${chart_sources})
target_include_directories(example_charts PUBLIC .)
target_link_libraries(example_charts PUBLIC xlogistic::compiled)
add_library(example_data STATIC support/images.cpp support/points.cpp)
target_link_libraries(example_data PUBLIC example_charts)
# One batch reads the standard library and xtensor once.
set_target_properties(example_charts example_data PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_subdirectory(cli)

foreach(example IN ITEMS mnist test_set select_genes admissions)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE example_data CLI11::CLI11)
endforeach()

foreach(example IN ITEMS custom_solver own_solvers)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE xlogistic::compiled)
endforeach()
