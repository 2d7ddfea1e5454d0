add_executable(example_support_tests charts.cpp datasets.cpp)
set_target_properties(example_support_tests PROPERTIES UNITY_BUILD ON)
target_include_directories(example_support_tests PRIVATE ..)
target_link_libraries(example_support_tests PRIVATE example_data doctest_main)
xlogistic_add_test(NAME examples.support COMMAND $<TARGET_FILE:example_support_tests>)

# The expected figures on real data come from the articles' procedures, run in NumPy.
xlogistic_add_test(NAME examples.mnist NEEDS mnist COMMAND $<TARGET_FILE:mnist>
  PRINTS "Data: MNIST" "Test errors: 79 of 10000" "Intercept: -4.587322")
xlogistic_add_test(NAME examples.test_set NEEDS textbook COMMAND $<TARGET_FILE:test_set> --start ones
  PRINTS "Weights: 4.124143 0.480073 -0.616848" "Mean cross-entropy: 0.186222" "Accuracy: 96.00 %")
xlogistic_add_test(NAME examples.test_set.normal_start NEEDS textbook COMMAND $<TARGET_FILE:test_set>
  PRINTS "Accuracy: 9[678].00 %")

xlogistic_add_test(NAME examples.mnist.stand_in WITHOUT_DATA NEEDS /usr/share/datasets/fashion-mnist
  COMMAND $<TARGET_FILE:mnist> --epochs 2 PRINTS "Data: Fashion-MNIST" "Test accuracy: 9[5-9]")
xlogistic_add_test(NAME examples.test_set.stand_in WITHOUT_DATA
  COMMAND $<TARGET_FILE:test_set> PRINTS "Data: two seeded clouds" "Accuracy: 9[0-9]")
xlogistic_add_test(NAME examples.custom_solver COMMAND $<TARGET_FILE:custom_solver>
  PRINTS "converged" "Intercept: -1.09861" "Slope: 2.19722")
xlogistic_add_test(NAME examples.own_solvers COMMAND $<TARGET_FILE:own_solvers>
  PRINTS "automatic: objective" "FISTA: objective" "Adam: objective")
xlogistic_add_test(NAME examples.select_genes NEEDS tables COMMAND $<TARGET_FILE:select_genes>
  PRINTS "72 samples, 7129 genes" "AML against ALL" "M23197_at" "Out-of-fold AUC: (0.9|1.0)")
# The odds ratios of R's glm.
xlogistic_add_test(NAME examples.admissions NEEDS tables COMMAND $<TARGET_FILE:admissions>
  PRINTS "gpa +2.2345" "rank=4 +0.21193" "AIC 470.517")

# A file that the user names is never replaced by a stand-in.
xlogistic_add_test(NAME examples.mnist.missing_folder FAILS
  COMMAND $<TARGET_FILE:mnist> --data no-such-folder PRINTS "no-such-folder")
xlogistic_add_test(NAME examples.test_set.missing_file FAILS
  COMMAND $<TARGET_FILE:test_set> no-such-file PRINTS "no-such-file: cannot open")

if(UNIX)
  xlogistic_add_test(NAME run.data NEEDS mnist textbook COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fetch_data.sh)
endif()
