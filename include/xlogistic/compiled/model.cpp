// The checks of the input, predictions, and the textbook solvers.

#include "xlogistic/model/agreement.ipp"
#include "xlogistic/model/fitted.ipp"
#include "xlogistic/model/input.ipp"
#include "xlogistic/model/parameters.ipp"
#include "xlogistic/model/start.ipp"
#include "xlogistic/solver/batch_gradient_descent.ipp"
#include "xlogistic/solver/sgd_ascent.ipp"
