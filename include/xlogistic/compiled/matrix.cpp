// The kernels, for the usual element types.

#include "xlogistic/matrix/make_matrix.hpp"
#include "xlogistic/matrix/sparse_columns.hpp"

namespace xlogistic::detail {

XLOGISTIC_USUAL_MATRICES();
XLOGISTIC_USUAL_COLUMNS();

}  // namespace xlogistic::detail
