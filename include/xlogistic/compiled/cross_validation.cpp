// Cross-validation.

#include "xlogistic/model/cross_validation.ipp"
#include "xlogistic/core/ids.ipp"
#include "xlogistic/model/fold_fit.ipp"
