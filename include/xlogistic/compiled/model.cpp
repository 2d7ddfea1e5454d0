// The checks of the input, and predictions.

#include "xlogistic/model/agreement.ipp"
#include "xlogistic/model/fitted.ipp"
#include "xlogistic/model/input.ipp"
#include "xlogistic/model/parameters.ipp"
#include "xlogistic/model/start.ipp"
