// Summaries.

#include "xlogistic/stats/likelihood_ratio.ipp"
#include "xlogistic/stats/print.ipp"
#include "xlogistic/stats/probability_intervals.ipp"
#include "xlogistic/stats/summarize.ipp"
