// The kernels, for the usual element types.

#include "xlogistic/matrix/borrow.hpp"

namespace xlogistic::detail {

XLOGISTIC_USUAL_MATRICES();

}  // namespace xlogistic::detail
