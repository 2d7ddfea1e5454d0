// The readers of data.

#include "xlogistic/io/read_array.ipp"
#include "xlogistic/io/read_data.ipp"
