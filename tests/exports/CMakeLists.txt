# Each export is tried in the program that it is for. The script `run` installs onnxruntime if it is missing.
if(NOT UNIX)
  return()
endif()

add_executable(convert_model convert.cpp)
target_link_libraries(convert_model PRIVATE xlogistic::compiled)

foreach(export IN ITEMS c_header onnx liblinear locales)
  xlogistic_add_test(NAME exports.${export} PRINTS "Ran [1-9]"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${export} $<TARGET_FILE:convert_model> ${CMAKE_CXX_COMPILER})
endforeach()
