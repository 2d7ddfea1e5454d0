#pragma once

// The switch that compiles the engine once.
//
// A header declares the functions that are expensive to compile, and the .ipp file beside it defines them. By default
// each header includes its .ipp file. With XLOGISTIC_COMPILED it does not, and the definitions come from the library
// xlogistic::compiled, or from the one source file that also defines XLOGISTIC_IMPLEMENTATION.

#if !defined(XLOGISTIC_COMPILED) || defined(XLOGISTIC_IMPLEMENTATION)
#define XLOGISTIC_WITH_ENGINE
#endif

/// Marks a definition in an .ipp file.
#if defined(XLOGISTIC_COMPILED) || defined(XLOGISTIC_IMPLEMENTATION)
#define XLOGISTIC_ENGINE
#else
#define XLOGISTIC_ENGINE inline
#endif
