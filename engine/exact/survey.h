/* A quick estimate of how many positions a search would meet, so that a hopeless one is refused. */
#ifndef ENGINE_EXACT_SURVEY_H
#define ENGINE_EXACT_SURVEY_H

#include "engine/exact/branches.h"

/* The estimate is usually too low, and the survey ends once it is above `enough`. */
po_status po_survey(po_brancher *brancher, double enough, double *positions, po_error *error);

#endif
