/* A scenario is a game with its parameters, tables and an agent in each seat. Once made it never
 * changes, so any number of threads can play it. */
#ifndef ENGINE_SCENARIO_H
#define ENGINE_SCENARIO_H

#include "engine/isa.h"
#include "engine/move_names.h"
#include "engine/values/values.h"
#include <playout/agent.h>

/* Follows a long search. `report`, if given, is called many times a second with the positions found
 * so far. False stops the search, which then fails with the message "interrupted". */
typedef struct {
    bool (*report)(void *context, uint64_t positions);
    void *context;
} po_watch;

typedef struct po_scenario po_scenario;

/* Scenarios that differ from a new one only in their agents, and outlast its games. An agent may
 * borrow what the same agent has already worked out in one of them, such as a solution. */
typedef struct {
    const po_scenario *const *scenarios;
    int count;
} po_lenders;

/* A scenario in the user's words. */
typedef struct {
    const char *game;
    const char *payoff; /* NULL for the game's own */
    const po_setting *settings;
    int setting_count;
    const char *agents[PO_MAX_SEATS];
    const char *other_agents;  /* for the seats left NULL; if NULL too, the game's default */
    const char *default_agent; /* as a stored result had it; NULL for the game's present one */
    const po_grant_request *grants;
    int grant_count;
    const po_ban_request *bans;
    int ban_count;
    const po_file_source *files; /* NULL reads the disk */
    po_watch watch;              /* for agents that solve the game as they are made */
    po_lenders lenders;
    const po_agent *const *guests; /* NULL, or agents of the library's caller, and then NULL */
    struct po_compiler
        *compiler; /* for scripts; it must outlive the scenario. NULL interprets them */
} po_recipe;

/* The one-lane build is always there; others may be NULL. */
typedef struct {
    const po_game *by_isa[PO_ISA_COUNT];
    int lane_bits;
} po_game_code;

typedef struct {
    const po_agent *by_isa[PO_ISA_COUNT];
} po_agent_code;

typedef struct {
    char text[24];
} po_spare_name;

/* Where a scenario's code comes from. It is released together with the scenario. */
typedef struct po_library {
    po_game_code game;
    const char *default_agent;
    /* Advice to append when the game is refused for hiding something, or as too large; or NULL. */
    const char *hidden_advice, *size_advice;
    bool replays_history;        /* to restore a position */
    bool names_position;         /* by hand, so that an exact answer is checked against a sample */
    const po_scenario *scenario; /* set before the game is configured */
    /* Of a game that lists its own moves: the name of the one at that place, or NULL. */
    const char *(*name_move)(const po_batch *batch, int place, po_spare_name *spare);
    po_status (*find_agent)(struct po_library *library, const char *name, po_agent_code *code,
                            po_error *error);
    void (*release)(struct po_library *library);
} po_library;

/* What an agent that works with the engine's insides declares about itself. */
typedef struct po_agent_traits {
    bool solves;        /* it solves each scenario as it is configured, which may take long */
    bool samples_games; /* its moves depend on draws that cannot be enumerated */
    bool any_width;     /* though it has `open`, it can answer a wide batch if it keeps no notes */
    const char *inner_agent; /* its parameter that names another agent, if it has one */
    /* Whether its moves depend on the count of laps, which is no observation. May be NULL. */
    bool (*counts_laps)(const void *plan);
} po_agent_traits;

static inline po_agent_traits po_agent_traits_of(const po_agent *agent) {
    return agent->traits ? *agent->traits : (po_agent_traits){0};
}

/* An agent with its parameters, configured for one scenario. */
typedef struct {
    po_agent_setup setup; /* first, so that `configure` can reach the rest with po_strategy_of */
    const po_scenario *scenario;
    po_agent_code code;
    char *spec; /* as --agent takes it */
    po_values *values;
    void *plan;
    bool takes_any_width, samples_games, counts_laps; /* its traits, as it is configured */
} po_strategy;

struct po_scenario {
    po_library *library;
    const po_game *game; /* the one-lane build */
    po_values *values;
    void *rules;
    po_schema schema;
    po_strategy *seats[PO_MAX_SEATS]; /* seats with the same spec share one */
    const po_file_source *files;      /* only while the scenario is being made */
    po_watch watch;                   /* likewise */
    po_lenders lenders;               /* likewise */
    struct po_compiler *compiler;
    const po_ban *bans; /* NULL if there are none */
    int ban_count;
    char *label; /* the flags that make it again, or NULL; freed with it */
};

/* Takes over the library, even on failure. Callers outside the engine use po_catalog_build. */
po_status po_scenario_assemble(po_library *library, const po_recipe *recipe, po_scenario **scenario,
                               po_error *error);
void po_scenario_free(po_scenario *scenario);

/* For agents that are built on others, and need them beside the scenario's own. */
po_status po_strategy_create(const po_scenario *scenario, const char *spec, po_strategy **strategy,
                             po_error *error);
void po_strategy_free(po_strategy *strategy);

static inline const po_strategy *po_strategy_of(const po_agent_setup *setup) {
    return (const po_strategy *)setup;
}

static inline const char *po_hidden_advice(const po_scenario *scenario) {
    return scenario->library->hidden_advice ? scenario->library->hidden_advice : "";
}

/* `wanted`, or one lane if the game or one of these strategies (one for each seat) needs that. */
po_isa po_playable_isa(const po_scenario *scenario, po_strategy *const *seats, po_isa wanted);

#endif
