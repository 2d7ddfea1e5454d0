// Streams.

#include "xlogistic/model/stream.ipp"
#include "xlogistic/model/batch_input.ipp"
#include "xlogistic/solver/adagrad.ipp"
