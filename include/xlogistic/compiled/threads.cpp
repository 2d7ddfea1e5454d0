// The thread pool.

#include "xlogistic/core/execution.ipp"
