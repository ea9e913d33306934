/* The draws of a game that keeps its history. Each is one event, whether it is sampled or
 * enumerated, so that a sampled game arrives at the keys that a search has found. */
#include "scripting/match.h"

#include "engine/play/stage.h"

/* In a longer list, only neighbours are compared. */
enum { MOST_COMPARED = 256 };

#define ANOTHER_COURSE "the script took another course when its history was replayed"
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

/* A script has few kinds of dice. */
static const po_roll_odds *odds_of(po_lua_match *match, const po_roll_spec *roll) {
    for (int i = 0; i < PO_COUNT(match->rolls); i++)
        if (match->rolls[i].odds.chances && !memcmp(&match->rolls[i].spec, roll, sizeof *roll))
            return &match->rolls[i].odds;
    const int place = match->next_roll = (match->next_roll + 1) % PO_COUNT(match->rolls);
    g_free(match->rolls[place].odds.chances);
    match->rolls[place].spec = *roll;
    match->rolls[place].odds = po_roll_distribution(roll);
    return &match->rolls[place].odds;
}

typedef struct {
    po_lua_match *match;
    bool has_failed;
} roller;

/* Without a sample it only uses up the slots. */
static uint32_t roll_die(void *context, uint32_t n, const double *weights) {
    roller *own = context;
    po_lua_match *match = own->match;
    const int slot = next_slot(match);
    own->has_failed |= slot < 0;
    if (slot < 0 || !po_lua_is_live(match) || is_enumerated(match)) return 0;
    return (uint32_t)po_lua_draw_at(match->batch->dice, slot, 0, n, weights);
}

const char *po_lua_roll_event(po_lua_match *match, const po_roll_spec *roll, long long *sum) {
    roller own = {match};
    *sum = po_roll_make(roll, (po_drawer){roll_die, &own});
    if (own.has_failed) return TOO_MANY_ROUNDS;
    if (is_enumerated(match)) {
        const po_roll_odds *odds = odds_of(match, roll);
        *sum = odds->lowest +
               po_dice_scripted(match->batch->dice, match->slot - 1, odds->count, odds->chances);
    }
    int32_t event = (int32_t)(*sum - roll->modifier);
    if (po_lua_is_live(match)) return po_lua_add_event(match, event);
    if (!po_lua_next_event(match, &event)) return ANOTHER_COURSE;
    *sum = roll->modifier + event;
    return NULL;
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
