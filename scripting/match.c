/* What a game in progress does alike, whether its script is interpreted or compiled. */
#include "scripting/match.h"

#include "engine/play/stage.h"
#include <math.h>

enum { MOST_UNMERGED_EVENTS = 4096 };

void po_lua_match_rewind(po_lua_match *match, po_lua_bookmark goal) {
    match->sandbox.batch = goal.stops ? NULL : match->batch;
    match->pause = PO_LUA_OVER;
    match->now = (po_lua_bookmark){0};
    match->goal = goal;
    match->asked = match->round = match->tick = match->slot = match->occasions = 0;
    match->has_drawn = match->has_redraw = match->is_redrawing = match->is_sealed = false;
    match->replayed = match->position_events = match->position.size = match->position_size = 0;
    po_lua_clear_steps(match);
}

void po_lua_set_table(po_lua_match *match) {
    const po_lua_rules *rules = match->rules;
    const int seats = rules->layout.seats;
    memset(match->roles, -1, sizeof match->roles);
    for (int i = 0; i < rules->roles.count; i++)
        for (int seat = 0; seat < seats; seat++)
            if (((const po_lua_role *)rules->roles.items[i])->seats >> seat & 1)
                match->roles[seat] = (int8_t)i;
    if (!po_lua_is_live(match)) return;
    for (int i = 0; i < rules->metrics.count; i++) {
        const po_metric *metric = rules->metrics.items[i];
        for (int seat = 0; !metric->additive && seat < (metric->per_seat ? seats : 1); seat++)
            *po_lua_column(match, metric->column + seat) = po_all(PO_MISSING);
    }
    for (int i = 0; i < rules->things.count; i++) {
        const po_lua_thing *thing = rules->things.items[i];
        for (int seat = 0; seat < seats; seat++)
            *po_lua_column(match, thing->thing.owners) |=
                po_all((thing->grants[seat].count > 0) << seat);
    }
}

bool po_lua_next_tick(po_lua_match *match) {
    if (!po_lua_count_tick(match)) return false;
    if (po_lua_is_live(match)) *po_retick(match->batch) = po_all(match->tick);
    return true;
}

const char *po_lua_add_event(po_lua_match *match, int32_t event) {
    if (!po_lua_append(&match->events, &event, sizeof event))
        return "one game passed the limit of 4 million draws and moves; is this an endless loop?";
    if (match->keyed && ((const po_stage *)match->batch)->dice_override.choose &&
        match->events.size - match->position_events > MOST_UNMERGED_EVENTS * sizeof event)
        return "this game can go on too long to enumerate: call position(...) in its loop, with "
               "the values that the future depends on";
    return NULL;
}

/* Gives the whole steps that an addition makes, so that the counter is always its sum, rounded. The
 * remainder is an integer, since equal sums must make equal positions. */
static double whole_steps(double steps, int *remainder) {
    enum { PARTS = 720720000 }; /* of a step: a multiple of 1 to 16, and of 10,000 */
    if (!isfinite(steps)) return steps;
    const double whole = round(steps);
    *remainder += (int)lround((steps - whole) * PARTS);
    const int carry = (*remainder > PARTS / 2) - (*remainder < -PARTS / 2);
    *remainder -= carry * PARTS;
    return whole + carry;
}

po_lua_measuring po_lua_measure(po_lua_match *match, const po_lua_metric *own, int seat,
                                double *value) {
    po_wide *column = po_lua_column(match, own->metric.column + seat);
    const double step = own->metric.step, slack = step * 1e-6;
    const bool is_small = fabs(*value) < 0x1p52;
    if (step == 1 && is_small && *value != (double)(int64_t)*value) return PO_LUA_NOT_WHOLE;
    int remainder = own->remainder ? (*po_lua_column(match, own->remainder + seat))[0] : 0;
    const double steps = (step == 1 ? *value : whole_steps(*value / step, &remainder)) +
                         (own->metric.additive ? (*column)[0] : 0);
    *value = steps * step;
    if (!(*value >= own->low - slack && *value <= own->high + slack)) return PO_LUA_OUT_OF_RANGE;
    *column = po_all((int)steps);
    if (own->remainder) *po_lua_column(match, own->remainder + seat) = po_all(remainder);
    return PO_LUA_MEASURED;
}

void po_lua_own(po_lua_match *match, int seat, int thing) {
    const po_thing *owned = match->rules->things.items[thing];
    if (po_lua_is_live(match)) *po_lua_column(match, owned->owners) |= po_all(1 << seat);
}

const po_lua_role *po_lua_cast(po_lua_match *match, int seat, int role) {
    const po_lua_list *roles = &match->rules->roles;
    for (int i = 0; i < roles->count; i++) {
        const po_lua_role *other = roles->items[i];
        if (other->seats && (i == role) != (other->seats >> seat & 1)) return other;
    }
    match->roles[seat] = (int8_t)role;
    return NULL;
}

int po_lua_seats_in_role(const po_lua_match *match, int role) {
    int bits = 0;
    for (int seat = 0; seat < match->rules->layout.seats; seat++)
        bits |= (match->roles[seat] == role) << seat;
    return bits;
}

const char *po_lua_conclude(po_lua_match *match, int winners, bool capped, bool is_truth) {
    const po_layout *layout = &match->rules->layout;
    if (winners < 0 || (layout->contest == PO_RIVALS && is_truth))
        return layout->contest == PO_RIVALS
                   ? "it must be a seat, a list of seats, a role, \"capped\" or nothing"
                   : "it must be true, false or \"capped\"";
    if (layout->contest == PO_NO_WINNER && winners) return "a contest of \"none\" has no winner";
    if (layout->contest == PO_TOGETHER && winners && winners != (1 << layout->seats) - 1)
        return "in a contest of \"together\" all win (true) or none does (false)";
    match->pause = PO_LUA_OVER;
    if (!po_lua_is_live(match)) return NULL;
    *match->batch->winners = po_all(winners);
    *match->batch->capped = po_when(capped);
    *match->batch->playing = po_all(0);
    return NULL;
}
