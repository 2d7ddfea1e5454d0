// Model files and exports.

#include "xlogistic/io/c_header.ipp"
#include "xlogistic/io/liblinear.ipp"
#include "xlogistic/io/model_file.ipp"
#include "xlogistic/io/onnx.ipp"
