/* Who takes part. An entrant is written AGENT, NAME=AGENT or, with a set-up of its own, as JSON:
 *
 *     {"name": "Orcs", "agent": "raider", "grant": ["axe@2"], "set": {"deck_SEAT": "orcs.csv"}}
 *
 * In a key of `set`, SEAT stands for the seat's number, and a/b gives a key for each seat. */
#ifndef EXPERIMENTS_TOURNAMENT_ENTRANT_H
#define EXPERIMENTS_TOURNAMENT_ENTRANT_H

#include "runner/request/setup.h"

typedef struct {
    char *name;
    char *agent;               /* NULL for the game's default */
    json_t *grants, *settings; /* either may be NULL */
} po_entrant;

/* A GArray of po_entrant with distinct names. */
po_status po_entrants_read(const po_request *request, GArray **entrants, po_error *error);

static inline bool po_entrant_is_equipped(const po_entrant *entrant) {
    return json_array_size(entrant->grants) > 0 || json_object_size(entrant->settings) > 0;
}

/* Unless it has the table to itself, an entrant may only change what belongs to its seat. */
po_status po_entrant_check(const po_entrant *entrant, const po_layout *layout, po_error *error);

po_status po_entrant_seat(const po_entrant *entrant, int seat, po_setup *setup, po_error *error);

/* "raider, with axe@2, deck_SEAT=orcs.csv", to g_free. */
char *po_entrant_describe(const po_entrant *entrant);

#endif
