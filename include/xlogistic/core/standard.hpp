#pragma once

// A public header includes this first and skips its body without XLOGISTIC_HAS_CXX20, so that an older standard gets
// this one error and not a thousand.

#if __cplusplus > 201703L || (defined(_MSVC_LANG) && _MSVC_LANG > 201703L)
#define XLOGISTIC_HAS_CXX20
#else
#error "xlogistic needs C++20: compile with -std=c++20 or /std:c++20"
#endif
