// The families and the objective.

#include "xlogistic/objective/objective.ipp"
#include "xlogistic/family/family_choice.ipp"
