#pragma once

// Everything except the file readers.

#include "xlogistic/matrix/csr.hpp"
#include "xlogistic/model/logistic_regression.hpp"
#include "xlogistic/scorer.hpp"
#include "xlogistic/solver/automatic.hpp"
#include "xlogistic/solver/batch_gradient_descent.hpp"
#include "xlogistic/solver/lbfgs.hpp"
#include "xlogistic/solver/newton.hpp"
#include "xlogistic/solver/sgd_ascent.hpp"
