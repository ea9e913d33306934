/* An agent answers one decision for a whole batch, from what the deciding seat may know. */
#ifndef PLAYOUT_AGENT_H
#define PLAYOUT_AGENT_H

#include <playout/game.h>

typedef struct {
    const po_values *values; /* the agent's own */
    const po_values *game;
    const po_schema *schema;
    const void *rules; /* the game's, for agents that are built together with it */

    /* The agent fills in these. */
    int draws[PO_MAX_DECISIONS]; /* it draws from slots 0 to draws - 1 in each such decision */
    int notes;                   /* columns of its own for each seat, 0 when a game starts */
} po_agent_setup;

typedef struct {
    int vectors;
    const po_ask *ask;
    const po_mask *who; /* the lanes to answer; the others' answers are ignored */
    po_column *move;    /* write every field; idle lanes too, or leave them */
    po_column *notes;   /* change them only in the lanes of `who` */
    po_dice *dice;      /* the deciding seat's own stream */
    void *worker;       /* from `open` */
    po_error *error;
    struct po_stage *stage; /* the engine's own */
    /* A search, a ban or a person may have made moves for the seat that this agent would not. */
    bool imagined;
} po_turn;

/* Column `index` of an observation; 0 for one that is not a list. */
PO_INLINE const po_wide *po_seen(const po_turn *turn, int observation, int index) {
    return turn->ask->seen[observation] + index * (long)(sizeof(po_column) / sizeof(po_wide));
}

typedef struct po_agent {
    size_t size; /* sizeof(po_agent): later versions only append */
    const char *name, *help;
    const po_parameter *parameters;

    /* Fills `plan` (zeroed, `plan_size` bytes), which is shared by all threads and instruction sets
     * and so holds no wide types. Optional. */
    size_t plan_size;
    po_status (*configure)(void *plan, po_agent_setup *setup, po_error *error);
    po_status (*decide)(const void *plan, const po_turn *turn);

    /* Optional. */
    void (*release)(void *plan);
    /* For state of its own in each thread, which makes games play one lane at a time. */
    po_status (*open)(const void *plan, void **worker, po_error *error);
    void (*close)(void *worker);
    /* The default number of games is divided by this: 100 suits a script, and 1000 a search. */
    int slowness;
    const struct po_agent_traits *traits; /* the engine's own */
} po_agent;

#endif
