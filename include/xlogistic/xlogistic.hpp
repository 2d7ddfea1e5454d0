#pragma once

// Everything except the file readers.

#include "xlogistic/core/standard.hpp"

#ifdef XLOGISTIC_HAS_CXX20
#include "xlogistic/matrix/csr.hpp"
#include "xlogistic/metrics/confusion.hpp"
#include "xlogistic/metrics/probability.hpp"
#include "xlogistic/metrics/ranking.hpp"
#include "xlogistic/model/cross_validation.hpp"
#include "xlogistic/model/logistic_regression.hpp"
#include "xlogistic/model/path.hpp"
#include "xlogistic/scorer.hpp"
#include "xlogistic/solver/adagrad.hpp"
#include "xlogistic/solver/automatic.hpp"
#include "xlogistic/solver/batch_gradient_descent.hpp"
#include "xlogistic/solver/lbfgs.hpp"
#include "xlogistic/solver/newton.hpp"
#include "xlogistic/solver/proximal_newton.hpp"
#include "xlogistic/solver/sgd_ascent.hpp"
#include "xlogistic/stats/print.hpp"
#include "xlogistic/stats/probability_intervals.hpp"
#include "xlogistic/stats/summarize.hpp"
#endif
