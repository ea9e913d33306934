/* The draws of a game that keeps its history. Each is one event, whether it is sampled or
 * enumerated, so that a sampled game arrives at the keys that a search has found. */
#include "scripting/match.h"

#include "engine/play/stage.h"

/* In a longer list, only neighbours are compared. */
enum { MOST_COMPARED = 256, MOST_KNOWN_ROLLS = 256 };

#define ANOTHER_COURSE "the script took another course when its history was replayed"
#define TOO_MANY_RESULTS "these dice have too many results to enumerate"
#define TOO_MANY_ROUNDS "one game passed the limit of 65535 rounds; is this an endless loop?"

/* -1 if there is none left. */
static int next_slot(po_lua_match *match) {
    if (match->slot == PO_LUA_SLOTS && !po_lua_next_tick(match)) return -1;
    return match->slot++;
}

static bool is_enumerated(const po_lua_match *match) {
    return po_lua_is_live(match) && ((const po_stage *)match->batch)->dice_override.choose;
}

const char *po_lua_draw_event(po_lua_match *match, uint32_t n, const double *weights,
                              uint32_t *outcome) {
    const int slot = next_slot(match);
    if (slot < 0) return TOO_MANY_ROUNDS;
    if (!po_lua_is_live(match))
        return po_lua_next_event(match, (int32_t *)outcome) ? NULL : ANOTHER_COURSE;
    const int64_t value = po_lua_draw_at(match->batch->dice, slot, 0, n, weights);
    if (value < 0) return PO_LUA_TOO_MANY_OUTCOMES;
    *outcome = (uint32_t)value;
    return po_lua_add_event(match, (int32_t)value);
}

static void free_odds(void *odds) {
    g_free(((po_roll_odds *)odds)->chances);
    g_free(odds);
}

static const po_roll_odds *odds_of(po_lua_match *match, const char *text,
                                   const po_roll_spec *roll) {
    if (!match->rolls)
        match->rolls = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_odds);
    po_roll_odds *odds = g_hash_table_lookup(match->rolls, text);
    if (odds) return odds;
    if (g_hash_table_size(match->rolls) == MOST_KNOWN_ROLLS) g_hash_table_remove_all(match->rolls);
    odds = g_new(po_roll_odds, 1);
    *odds = po_roll_distribution(roll);
    g_hash_table_insert(match->rolls, g_strdup(text), odds);
    return odds;
}

typedef struct {
    po_lua_match *match;
    int64_t slots; /* that it has taken */
    const char *fault;
} roller;

static int take_slot(roller *own) {
    const int slot = next_slot(own->match);
    if (slot < 0) own->fault = TOO_MANY_ROUNDS;
    own->slots++;
    return slot;
}

/* After a fault it gives the first outcome that is possible, which never explodes. */
static uint32_t roll_die(void *context, uint32_t n, const double *weights) {
    roller *own = context;
    const int slot = take_slot(own);
    if (slot >= 0) return (uint32_t)po_lua_draw_at(own->match->batch->dice, slot, 0, n, weights);
    uint32_t first = 0;
    while (weights && !(weights[first] > 0)) first++;
    return first;
}

/* Adds the event to the history, or in a replay takes it from there. */
static void pass_event(roller *own, int32_t *event) {
    if (own->fault) return;
    if (po_lua_is_live(own->match))
        own->fault = po_lua_add_event(own->match, *event);
    else if (!po_lua_next_event(own->match, event))
        own->fault = ANOTHER_COURSE;
}

/* The same for a roll's first event. A roll takes a slot for each die and the history tells of any
 * more, so that a replay goes on with the same dice. */
static void pass_result(roller *own, const po_roll_spec *roll, int32_t *event) {
    for (int64_t i = roll->dice; i < own->slots; i++)
        pass_event(own, &(int32_t){PO_LUA_EXTRA_SLOT});
    while (own->slots < roll->dice) take_slot(own);
    for (pass_event(own, event); !own->fault && *event == PO_LUA_EXTRA_SLOT; pass_event(own, event))
        take_slot(own);
}

const char *po_lua_roll_event(po_lua_match *match, const char *text, const po_roll_spec *roll,
                              int64_t *sum) {
    roller own = {match};
    *sum = roll->constant;
    if (is_enumerated(match)) {
        const po_roll_odds *odds = odds_of(match, text, roll);
        if (!odds->chances) return TOO_MANY_RESULTS;
        const int slot = take_slot(&own);
        if (slot < 0) return own.fault;
        *sum =
            odds->lowest + po_dice_scripted(match->batch->dice, slot, odds->count, odds->chances);
    } else if (po_lua_is_live(match)) {
        *sum = po_roll_make(roll, (po_drawer){roll_die, &own});
    }
    int32_t event = (int32_t)(*sum - roll->constant);
    pass_result(&own, roll, &event);
    *sum = roll->constant + event;
    return own.fault;
}

const char *po_lua_pool_event(po_lua_match *match, const po_roll_spec *roll, po_dice_pool *pool) {
    roller own = {match};
    pool->count = 0;
    if (is_enumerated(match)) {
        if (!po_dice_pool_enumerate(roll, (po_drawer){roll_die, &own}, pool))
            return TOO_MANY_RESULTS;
    } else if (po_lua_is_live(match)) {
        po_dice_pool_make(roll, (po_drawer){roll_die, &own}, pool);
    }
    pass_result(&own, roll, &pool->count);
    if (pool->count < 0 || pool->count > PO_POOL_ROOM) return ANOTHER_COURSE;
    for (int i = 0; i < pool->count; i++) pass_event(&own, &pool->faces[i]);
    return own.fault;
}

static uint32_t first_alike(const po_lua_cards *cards, uint32_t place) {
    if (cards->is_unordered && cards->count <= MOST_COMPARED) {
        uint32_t first = 0;
        while (first < place && !cards->are_equal(cards->pile, first, place)) first++;
        return first;
    }
    while (place > 0 && cards->are_equal(cards->pile, place - 1, place)) place--;
    return place;
}

/* Each card's weight goes to the first that is like it. To g_free. */
static double *pooled_weights(const po_lua_cards *cards, const double *weights) {
    double *pooled = g_new0(double, cards->count);
    for (uint32_t place = 0, first = 0; place < cards->count; place++) {
        if (place > 0 && !cards->are_equal(cards->pile, place - 1, place))
            first = first_alike(cards, place);
        pooled[first] += weights ? weights[place] : 1;
    }
    return pooled;
}

const char *po_lua_card_event(po_lua_match *match, const po_lua_cards *cards, const double *weights,
                              uint32_t *place) {
    g_autofree double *pooled = is_enumerated(match) ? pooled_weights(cards, weights) : NULL;
    const char *fault = po_lua_draw_event(match, cards->count, pooled ? pooled : weights, place);
    if (fault || pooled) return fault;
    /* Even in a replay, whose history may have been made before anyone asked for a key. */
    *place = first_alike(cards, *place);
    const size_t end = po_lua_is_live(match) ? match->events.size : match->replayed;
    memcpy(match->events.bytes + end - sizeof *place, place, sizeof *place);
    return NULL;
}
