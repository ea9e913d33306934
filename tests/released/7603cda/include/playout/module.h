/* A module is a game, some agents or both, compiled once for each instruction set. */
#ifndef PLAYOUT_MODULE_H
#define PLAYOUT_MODULE_H

#include <playout/agent.h>
#include <playout/isa.h>

typedef struct {
    size_t size; /* later versions only append */
    int lane_bits;
    const po_game *game;
    const char *agents_for;        /* without a game of its own: the game that the agents play */
    const po_agent *const *agents; /* ends with NULL; the first is the default */
} po_module;

/* Write once in a module: PO_MODULE(.game = &my_game, .agents = my_agents); */
#define PO_MODULE(...) \
    const po_module PO_ENTRY = {.size = sizeof(po_module), .lane_bits = PO_LANE_BITS, __VA_ARGS__}

#endif
