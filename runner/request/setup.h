/* A set-up is a scenario that can still be changed: experiments copy the user's, vary it, and
 * build. */
#ifndef RUNNER_REQUEST_SETUP_H
#define RUNNER_REQUEST_SETUP_H

#include "catalog/catalog.h"
#include "runner/request/outputs.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_scenario, po_scenario_free)

/* The files of games/NAME/studies/ are part of the program. They are read like any input, from
 * this folder, which is on no disk. */
#define PO_BUILTIN_FOLDER "@studies"

typedef struct {
    const char *name, *bytes; /* followed by a NUL that `size` leaves out */
    size_t size;
} po_builtin_file;

/* Sorted by name; the last is zeroed. */
extern const po_builtin_file po_builtin_files[];

/* The tables and scripts of one experiment. Each is read once, and a copy goes into the result. */
typedef struct {
    po_file_source source;
    GHashTable *by_path;
    GPtrArray *paths; /* in the order of first use */
    bool disk_allowed;
    po_outputs *outputs;          /* NULL, or those that must spare each file read from the disk */
    struct po_compiler *compiler; /* NULL, or its own, for the scripts among them */
    GPtrArray *warnings;          /* of all scenarios that were built from them, each once */
    void (*notice)(const char *line); /* NULL, or where to say each warning as it is found */
    const po_agent *const *guests;    /* the host's */
    const char *default_agent;        /* of a built-in game, which a result keeps too; or NULL */
} po_inputs;

/* With `stored`, its copies take the place of the disk. */
po_inputs *po_inputs_new(const po_record *stored);
void po_inputs_free(po_inputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_inputs, po_inputs_free)

/* Gives them a compiler, as --compile asks. They must then outlive their scenarios. */
po_status po_inputs_compile(po_inputs *inputs, const po_request *request, const po_host *host,
                            po_error *error);
/* Says what keeps their scripts slow, each thing once, unless the host shows no progress. */
void po_inputs_advise(const po_inputs *inputs, const po_host *host, bool is_final);

/* Keeps and returns a copy, for a path that it does not hold yet. */
const GString *po_inputs_add(po_inputs *inputs, const char *path, const char *bytes, size_t size);
void po_inputs_attach(const po_inputs *inputs, po_record *record);
void po_inputs_take_warnings(po_inputs *inputs, const po_scenario *scenario);
/* As findings, and as `warnings` in the answer. */
void po_inputs_record_warnings(const po_inputs *inputs, po_record *record);

/* Read the fields freely; change them through the functions, which copy all text. */
typedef struct {
    const char *game, *payoff;
    GArray *settings, *grants;        /* of po_setting and po_grant_request */
    GArray *bans;                     /* of po_ban_request */
    const char *agents[PO_MAX_SEATS]; /* NULL where `other_agents` plays */
    const char *other_agents;         /* NULL for the game's default */
    po_inputs *inputs;
    GStringChunk *texts;
    po_watch watch;     /* po_context_build brings its own */
    po_lenders lenders; /* not copied, since a copy may get other rules */
} po_setup;

/* From GAME, --set, --payoff, --agent, --grant and --ban. The set-up must not outlive `inputs`. */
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
void po_setup_ban(po_setup *setup, po_ban_request ban);
/* SEAT=THING[@PRICE] */
po_status po_setup_read_grant(po_setup *setup, const char *text, po_error *error);

/* The scenario's label is GAME and the flags that make it again, ready for a shell. */
po_status po_setup_build(const po_setup *setup, po_scenario **scenario, po_error *error);

/* KEY and, if there is one, VALUE, to g_strfreev. */
char **po_split_setting(const char *text);

/* The agent with one parameter set or replaced, to g_free. */
po_status po_agent_with(const char *agent, const char *key, const char *value, char **changed,
                        po_error *error);

/* What the game and the agents of a request declare, taken together. */
typedef struct {
    int slowness; /* the greatest, and at least 1 */
    bool solves;  /* an agent solves each scenario that it is seated in */
} po_traits;

/* Of the game and of every agent that the request names. `scenario` is any one of that game. */
po_traits po_request_traits(const po_request *request, po_inputs *inputs, po_scenario *scenario);
/* A result keeps its traits, so that resuming it plays the same games. */
void po_traits_store(po_traits traits, json_t *stored);
po_traits po_traits_restore(const po_request *request, const json_t *stored);

/* Whether this agent of the scenario's game plays by solving it. `agent` may be NULL. */
bool po_agent_solves(const po_scenario *scenario, const char *agent);

#endif
