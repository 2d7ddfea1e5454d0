// The readers of data.

#include "xlogistic/io/read_data.ipp"
