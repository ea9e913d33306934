/* The longer lines of a replay. They read only the first lane. */
#include "state.h"

#include <playout/narration.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct {
    char text[1024];
    size_t used;
} line;

static PO_PRINTF(2, 3) void add(line *to, const char *format, ...) {
    if (to->used >= sizeof to->text) return;
    va_list arguments;
    va_start(arguments, format);
    to->used +=
        (size_t)vsnprintf(to->text + to->used, sizeof to->text - to->used, format, arguments);
    va_end(arguments);
}

/* "Ash, Elm and Oak" */
static line towns_in(table t, unsigned towns) {
    line list = {0};
    for (; towns; towns &= towns - 1) {
        if (list.used) add(&list, towns & (towns - 1) ? ", " : " and ");
        add(&list, "%s", t.rules->town[__builtin_ctz(towns)].name);
    }
    return list;
}

static const char *dragon_on(table t, int place) {
    return t.rules->dragons.name[t.s->dragon[place][0][0] - 1];
}

void tell_board(table t) {
    const state *s = t.s;
    po_set_audience(t.batch, PO_EVERY_SEAT);
    po_tell(t.batch, "Round %d", t.at->round + 1);
    if (!s->board[0][0]) po_tell(t.batch, "  No dragon is left");
    for (int place = 0; place < t.rules->places; place++) {
        if (!s->dragon[place][0][0]) continue;
        po_tell(t.batch, "  %s (health %d, attack %d, garnets %d) is worth %d in %s",
                dragon_on(t, place), s->dragon_health[place][0][0], s->dragon_attack[place][0][0],
                s->dragon_garnets[place][0][0], s->dragon_renown[place][0][0],
                towns_in(t, (uint16_t)s->dragon_towns[place][0][0]).text);
    }
}

static void add_action(line *to, table t, int action, int dragon, int goal) {
    static const char *const verbs[ACTIONS] = {"attacks", "trains", "eats", "rests"};
    add(to, "%s", verbs[action]);
    if (action == ATTACK)
        add(to, " %s for %s", dragon_on(t, dragon - 1), goal == GLORY ? "Glory" : "Clout");
}

void tell_order(table t, int seat) {
    const state *s = t.s;
    int order[ORDER_FIELDS];
    for (int field = 0; field < ORDER_FIELDS; field++) order[field] = s->order[seat][field][0][0];
    line out = {0};
    add(&out, "  Seat %d (health %d, strength %d, garnets %d) ", seat + 1, s->health[seat][0][0],
        s->attack[seat][0][0] * s->meal[seat][0][0], s->garnets[seat][0][0]);
    for (unsigned left = t.rules->choice_actions[order[ORDER_ACTIONS]]; left; left &= left - 1) {
        add_action(&out, t, __builtin_ctz(left), order[ORDER_DRAGON], order[ORDER_GOAL]);
        if (left & (left - 1)) add(&out, " and ");
    }
    if (order[ORDER_EXTRA] != EXTRA_NONE) {
        add(&out, "; pays, and also ");
        add_action(&out, t, order[ORDER_EXTRA] - EXTRA_ATTACK, order[ORDER_EXTRA_DRAGON],
                   order[ORDER_EXTRA_GOAL]);
    }
    if (order[ORDER_HIRE]) add(&out, "; buys a knight");
    po_set_audience(t.batch, 1U << seat);
    po_tell(t.batch, "%s", out.text);
}

void tell_renown(table t, int renown, unsigned towns) {
    po_tell(t.batch, "      gains %d renown in %s", renown, towns_in(t, towns).text);
}

void tell_ranking(table t) {
    const state *s = t.s;
    for (int seat = 0; seat < t.rules->players; seat++)
        po_tell(t.batch, "Seat %d scores %d (garnets %d, stolen %d, damage %d)%s%s", seat + 1,
                s->points[seat][0][0], s->garnets[seat][0][0], s->stolen[seat][0][0],
                s->damage[seat][0][0], s->token[seat][0][0] ? " and wins" : "",
                s->candidate[seat][0][0] ? " and is a candidate for elimination" : "");
    if (!s->tokens[0][0]) po_tell(t.batch, "A full tie at the top leaves no winner");
}
