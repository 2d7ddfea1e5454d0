// The solvers that need no tuning, and paths.

#include "xlogistic/model/path.ipp"
#include "xlogistic/model/run_solver.ipp"
#include "xlogistic/solver/automatic.ipp"
#include "xlogistic/solver/lbfgs.ipp"
#include "xlogistic/solver/newton.ipp"
#include "xlogistic/solver/proximal_newton.ipp"
#include "xlogistic/solver/stochastic/fixed_rate.ipp"
