/* Compiled scripts in play: a game, its agents, and their dice. */
#ifndef SCRIPTING_NATIVE_PLAY_H
#define SCRIPTING_NATIVE_PLAY_H

#include "engine/play/bans.h"
#include "scripting/live.h"
#include "scripting/native/machine.h"
#include "scripting/seat.h"

/* The draws of the rules in one tick, or those of an agent in one decision. */
typedef struct {
    _Alignas(16) uint16_t bits[PO_BLOCK_SLOTS];
    int slot; /* the first that is not yet in `bits` */
} rt_stream;

/* Games that follow each other draw from much the same addresses, so each block of random bits is
 * made for a whole group of games, with vector instructions. */
enum { RT_CACHED_BLOCKS = 256 };
typedef struct {
    const po_kernels *kernels;
    po_key key;
    uint64_t game;
    bool imagined;
    uint64_t tags[RT_CACHED_BLOCKS];
    uint32_t words[RT_CACHED_BLOCKS][4][PO_GROUP_GAMES];
} rt_dice;

typedef struct rt_agent {
    rt_script script;
    po_lua_seat *seat; /* the interpreter's, which also has the decision in hand */
    rt_table *see;
    rt_value sights; /* for each name in `see` that is not the view's: its number */
    /* Beside a game in C: the single numbers that it has looked at, which `see` then holds. */
    struct {
        int number, slot;
    } looked_at[PO_MAX_OBSERVATIONS];
    int looked_at_count;
    rt_site notes_site;
    rt_value notes; /* nil until this game's first decision */
    /* It is lent the game's own tables, until it first tries to change one. */
    bool takes_copies;
    int arguments; /* how many `decide` takes */

    /* In one call: the copies that it has got, by the originals or by the observation's number. */
    rt_table *copies;
} rt_agent;

typedef struct {
    rt_value name, numbers; /* the second is a table of its moves' numbers by name, or nil */
    rt_value *moves;
} rt_field;

enum { RT_NEEDS_OFFER = -1 }; /* as an asking's `move_count` */

typedef struct {
    rt_asking askings[RT_SEATS]; /* by the seat's number from 1, with the last at 0 */
    rt_field *fields;
    rt_site site; /* of its moves, if they are tables */
} rt_decision;

typedef struct rt_game {
    rt_machine machine; /* first */
    rt_script script;
    po_lua_match *match;
    po_stage *stage;
    unsigned variant;
    char *image; /* the heap as the top level left it */
    size_t image_size;
    rt_value decision_numbers, metric_numbers, thing_numbers, role_numbers; /* tables, by name */
    rt_metric *metrics;
    bool ignores_standings; /* it has them, but nothing reads them in this run */
    bool has_roles;
    rt_decision *decisions;
    rt_agent *agents[PO_MAX_SEATS]; /* NULL where it is no script */
    bool has_only_quick_agents;     /* scripts and `random` */

    /* One run: through the history, and perhaps on from there. */
    bool goes_on, has_stopped;
    bool is_quick;    /* it runs to the end without the engine, so it keeps no history */
    uint64_t *counts; /* of choices: the stage's, or else `uncounted` */
    uint64_t *uncounted;
    rt_value moves;       /* of the question in hand */
    rt_value redraw;      /* from on_redraw, if the match `has_redraw` */
    rt_decision *offered; /* of the match's offer */
    int part;             /* of that, which an agent is choosing */
    rt_asking parts_asking;
    rt_stream stream, agent_stream;
    rt_dice dice;
    /* What is needed to undo it. */
    uint64_t **choices;
    void *columns;
} rt_game;

/* The game, for a function that only the rules may call. */
static inline rt_game *rt_game_in_play(rt_vm *vm) {
    rt_check(rt_machine_of(vm), !rt_agent_of(rt_machine_of(vm)));
    return (rt_game *)vm;
}

/* What a table of numbers by name has for the name. */
static inline int rt_number_named(rt_machine *m, rt_value numbers, rt_value name) {
    const rt_table *table = rt_table_at(numbers);
    const rt_integer slot = rt_shape_find(table->shape, name);
    const rt_value number = RT_LIKELY(slot >= 0) ? table->fields[slot] : rt_table_get(table, name);
    rt_check(m, number);
    return (int)rt_int(number);
}

static inline rt_asking *rt_asking_of(const rt_game *g, int decision, int seat) {
    return &g->decisions[decision].askings[(unsigned)(seat + 1) % RT_SEATS];
}

/* Counted from 0. */
static inline int rt_check_seat(rt_game *g, rt_value value) {
    const uint64_t seat = (uint64_t)rt_check_integer(&g->machine, value) - 1;
    rt_check(&g->machine, seat < g->machine.vm.seats);
    return (int)seat;
}

/* game.c */

/* Ends the run, in good order. */
_Noreturn void rt_stop(rt_game *g);
/* At the history's last stop. Returns only if the run goes on. */
void rt_reach_goal(rt_game *g, po_lua_pause pause);
static inline void rt_restart_draws(rt_game *g) {
    g->stream.slot = 0;
    g->machine.vm.bits = NULL;
}

static inline void rt_new_tick(rt_game *g) {
    /* In a quick game the engine rolls no dice. */
    rt_check(&g->machine, g->is_quick ? po_lua_count_tick(g->match) : po_lua_next_tick(g->match));
    rt_restart_draws(g);
}

void rt_note_event(rt_game *g, int32_t event);
static inline int32_t rt_recall_event(rt_game *g) {
    int32_t event = 0;
    rt_check(&g->machine, po_lua_next_event(g->match, &event));
    return event;
}
/* A table of numbers by name, for constant memory. */
rt_value rt_numbering_new(rt_machine *m);
void rt_numbering_add(rt_machine *m, rt_value numbers, const char *name, int number);

/* draws.c */

void rt_dice_begin(rt_dice *dice, const po_stage *stage);
/* One draw at a seat's address, as `random` makes it. */
uint32_t rt_draw_for_seat(rt_game *g, int seat, int decision, int slot, uint32_t n);
unsigned rt_draw_slowly(rt_vm *vm, unsigned n);
rt_value rt_builtin_roll(rt_vm *vm);
rt_value rt_builtin_roll_pool(rt_vm *vm);
rt_value rt_builtin_chance(rt_vm *vm);
rt_value rt_builtin_pick(rt_vm *vm);
rt_value rt_builtin_draw(rt_vm *vm);
rt_value rt_builtin_shuffle(rt_vm *vm);
rt_value rt_builtin_random(rt_vm *vm);

/* library.c: removes an item of a list, and closes the gap. */
rt_value rt_take_item(rt_machine *m, rt_table *list, unsigned place);

/* verbs.c */

rt_value rt_builtin_add(rt_vm *vm);
rt_value rt_builtin_record(rt_vm *vm);
rt_value rt_builtin_own(rt_vm *vm);
rt_value rt_builtin_cast(rt_vm *vm);
rt_value rt_builtin_end_round(rt_vm *vm);
rt_value rt_builtin_finish(rt_vm *vm);
void rt_conclude(rt_game *g, rt_value result);

/* questions.c and position.c */

rt_value rt_ask_seat(rt_vm *vm, rt_value seat, rt_value decision, rt_value view, rt_value moves);
/* All but the first are for a game without roles, and an agent that is lent the view and keeps no
 * notes: with listed moves, with named ones, and with named ones that it does not take. */
rt_asker rt_put_to_anyone, rt_put_list_to_script, rt_put_names_to_script, rt_put_view_to_script;
/* The match counts the questions in advance, a few at a time. */
void rt_look_at_limits(rt_game *g);
rt_value rt_builtin_ask(rt_vm *vm);
/* Has an agent answer the question in hand. */
int rt_ask_agent(rt_game *g, rt_agent *agent);
rt_value rt_builtin_ask_all(rt_vm *vm);
rt_value rt_builtin_on_redraw(rt_vm *vm);
rt_value rt_builtin_position(rt_vm *vm);
void rt_write_value(rt_game *g, rt_value value);
void rt_write_question(rt_game *g);

/* A named move's number. It may be given as a card that has its name, or as a number that spells
 * it. */
int rt_number_of_move(rt_machine *m, rt_value numbers, rt_value move);

/* fields.c: these work on the match's offer. */

rt_field *rt_learn_fields(rt_machine *m, const po_lua_decision *decision, rt_site *site);
void rt_read_offer(rt_game *g, int decision, rt_value limits);
void rt_choose_at_random(rt_game *g, const rt_asking *asking);
/* Stands in for an agent's `decide`, and calls that for each part. */
rt_code rt_decide_parts;
void rt_count_parts(rt_game *g, const rt_asking *asking);
/* The move as a script sees it, as far as its first `parts`. */
rt_value rt_fields_value(rt_game *g, int parts);

/* live.c */

/* It may stop the run, to rest. */
void rt_note_state(rt_game *g, po_live_call call);
/* As po_lua_write_classes. */
void rt_write_classes(rt_game *g);

/* NULL unless a game's rules are running, and keep their history. */
static inline po_lua_match *rt_match_drawing(const rt_machine *m) {
    return !m->vm.quick_scope && !rt_agent_of(m) ? m->game->match : NULL;
}

/* Begins each function of the library that draws or asks. */
static inline void rt_before(rt_machine *m, po_live_call call) {
    po_lua_match *match = rt_match_drawing(m);
    if (match && po_live_is_due(match, call)) rt_note_state(m->game, call);
}

/* agent.c */

/* NULL if there is no room for it. */
rt_agent *rt_agent_load(rt_machine *m, po_lua_seat *seat, rt_code *const *functions,
                        unsigned variant);
/* For an agent that takes copies: its own of a value of the game's, made if need be; or the one
 * that it has got in this call, else nil. */
rt_value rt_agent_fetch(rt_machine *m, rt_value value, int depth);
rt_value rt_agent_copy_of(const rt_machine *m, const rt_agent *agent, rt_value value);

/* Beside a game in C, readies `see` for the lane in hand. */
void rt_agent_look(rt_agent *agent);
uint32_t rt_agent_draw(rt_machine *m, uint32_t n, const double *weights);

/* game.c, questions.c and seat.c: the parts of po_native_backend. */

bool po_native_run(po_lua_match *match, bool goes_on);
void po_native_show(const po_lua_match *match, po_ask *ask);
bool po_native_answer(po_lua_seat *seat);
bool po_native_decide(po_lua_seat *seat);
void po_native_close_game(po_lua_match *match);
void po_native_close_seat(po_lua_seat *seat);

#endif
