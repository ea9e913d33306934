/* A set-up is a scenario that can still be changed: experiments copy the user's, vary it, and
 * build. */
#ifndef RUNNER_REQUEST_SETUP_H
#define RUNNER_REQUEST_SETUP_H

#include "catalog/catalog.h"
#include "runner/request/inputs.h"
#include "runner/request/request.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_scenario, po_scenario_free)

/* Read the fields freely; change them through the functions, which copy all text. */
typedef struct {
    const char *game;
    GArray *settings, *grants;        /* of po_setting and po_grant_request */
    const char *agents[PO_MAX_SEATS]; /* NULL where `other_agents` plays */
    const char *other_agents;         /* NULL for the game's default */
    po_inputs *inputs;
    GStringChunk *texts;
    po_watch watch;     /* po_context_build brings its own */
    po_lenders lenders; /* not copied, since a copy may get other rules */
} po_setup;

/* From GAME, --set, --agent and --grant. The set-up must not outlive `inputs`. */
po_status po_setup_read(const po_request *request, po_inputs *inputs, po_setup **setup,
                        po_error *error);
po_setup *po_setup_copy(const po_setup *setup);
void po_setup_free(po_setup *setup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_setup, po_setup_free)

/* A NULL value takes the setting away. */
void po_setup_set(po_setup *setup, const char *key, const char *value);
/* Seats count from 0; -1 stands for every seat not named. */
void po_setup_seat(po_setup *setup, int seat, const char *agent);
void po_setup_grant(po_setup *setup, po_grant_request grant);
/* SEAT=THING[@PRICE] */
po_status po_setup_read_grant(po_setup *setup, const char *text, po_error *error);

/* The scenario's label is GAME and the flags that make it again, ready for a shell. */
po_status po_setup_build(const po_setup *setup, po_scenario **scenario, po_error *error);

/* KEY and, if there is one, VALUE, to g_strfreev. */
char **po_split_setting(const char *text);

/* The agent with one parameter set or replaced, to g_free. */
po_status po_agent_with(const char *agent, const char *key, const char *value, char **changed,
                        po_error *error);

#endif
