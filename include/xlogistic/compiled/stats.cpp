// Summaries.

#include "xlogistic/stats/probability_intervals.ipp"
#include "xlogistic/stats/summarize.ipp"
