#pragma once

#include "xlogistic/core/engine.hpp"
#include "xlogistic/core/standard.hpp"

// What the library asks of g++ and clang. Other compilers decide for themselves.

#if defined(__GNUC__) && !defined(XLOGISTIC_SCALAR_ONLY)
#define XLOGISTIC_VECTOR_EXTENSIONS
#ifdef __x86_64__
#define XLOGISTIC_X86_DISPATCH
#endif
#endif

#ifdef __GNUC__
#define XLOGISTIC_INLINED __attribute__((always_inline))
/// For a body that costs far more than a call and has many callers, whose compile time it would multiply.
#define XLOGISTIC_OUT_OF_LINE __attribute__((noinline))
/// For error paths and messages.
#define XLOGISTIC_COLD __attribute__((noinline, cold))
#define XLOGISTIC_UNROLL _Pragma("GCC unroll 16")
#else
#define XLOGISTIC_INLINED
#define XLOGISTIC_OUT_OF_LINE
#define XLOGISTIC_COLD
#define XLOGISTIC_UNROLL
#endif
#define XLOGISTIC_KERNEL XLOGISTIC_INLINED inline

// Arithmetic between these keeps its order under -ffast-math, where clang would otherwise regroup it across calls.
#if defined(__clang__) && (defined(__x86_64__) || (defined(__aarch64__) && __clang_major__ >= 16))
#define XLOGISTIC_BEGIN_EXACT _Pragma("float_control(precise, on, push)")
#define XLOGISTIC_END_EXACT _Pragma("float_control(pop)")
#else
#define XLOGISTIC_BEGIN_EXACT
#define XLOGISTIC_END_EXACT
#endif
