/* --adapt: the players get used to a design before it is measured. */
#ifndef EXPERIMENTS_COMMON_DESIGN_ADAPT_H
#define EXPERIMENTS_COMMON_DESIGN_ADAPT_H

#include "experiments/common/design/design.h"

/* clang-format off */
#define PO_ADAPT_OPTIONS                                                                          \
    {"adapt", PO_TAKES_NOTHING, NULL,                                                             \
     "players re-optimize the parameters that --agent leaves unset, or re-solve, at each point"}, \
    {"adapt-games", PO_TAKES_COUNT, "N",                                                          \
     "games that the players may practise at each point; default: 200,000, fewer with Lua",       \
     1000, PO_MOST_GAMES}
/* clang-format on */

/* The agent may be NULL. */
bool po_is_optimal(const char *agent);

po_status po_adapt_check(const po_design *design, po_error *error);

/* Seats the adapted agents, if the request asks for that. */
po_status po_adapt(const po_design *design, po_setup *setup, po_error *error);

/* A finding that tells what adapting did and did not cover, if the request asks for it. */
void po_adapt_summarize(const po_design *design, po_record *record);

#endif
