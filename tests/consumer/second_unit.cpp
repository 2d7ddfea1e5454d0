// Linked with main.cpp. The link fails if a header defines something that is not inline.

#include <xlogistic/xlogistic.hpp>
