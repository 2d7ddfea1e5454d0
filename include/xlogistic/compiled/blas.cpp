// The calls to BLAS. They are apart so that a program can replace them, as the command does.

#include "xlogistic/core/blas.ipp"
