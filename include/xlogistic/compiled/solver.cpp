// The solvers that need no tuning, and paths.

#include "xlogistic/model/path.ipp"
#include "xlogistic/model/run_solver.ipp"
#include "xlogistic/solver/driver/driver.ipp"
#include "xlogistic/solver/driver/fit.ipp"
#include "xlogistic/solver/stochastic/fixed_rate.ipp"
