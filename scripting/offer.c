/* The legal moves of a decision with fields, or with many names. */
#include "scripting/fields.h"

#include <glib.h>
#include <string.h>

const char *const po_lua_term_names[] = {"low", "high", "cost"};
const char *const po_lua_sum_names[] = {[PO_LUA_TOTAL] = "total", [PO_LUA_BUDGET] = "budget"};

void po_lua_offer_begin(po_lua_offer *offer, const po_lua_decision *decision) {
    offer->decision = decision;
    offer->sum = decision->sum;
    offer->slack = offer->room = 0;
    memcpy(offer->parts, decision->parts, (size_t)decision->part_count * sizeof *offer->parts);
    for (int column = 0; column < decision->option_columns; column++)
        offer->options[column] = po_all((1 << PO_COLUMN_OPTIONS) - 1);
}

bool po_lua_part_set(po_lua_part *part, int term, int64_t value) {
    int32_t *own = &part->terms[term];
    const int32_t bound = (int32_t)CLAMP(value, -INT32_MAX, INT32_MAX);
    *own = term == PO_LUA_LOW ? MAX(*own, bound) : term == PO_LUA_HIGH ? MIN(*own, bound) : bound;
    return term != PO_LUA_COST || (value >= 0 && value <= PO_LUA_MOST_AMOUNT);
}

bool po_lua_offer_shorten(po_lua_offer *offer, const po_lua_field *field, int64_t count) {
    if (!field->count || count < 0 || count > field->count) return false;
    for (; count < field->count; count++)
        offer->parts[field->first_part + count].is_left_out = true;
    return true;
}

int po_lua_offered_parts(const po_lua_offer *offer, const po_lua_field *field) {
    int count = po_lua_parts_of(field);
    while (count > 0 && offer->parts[field->first_part + count - 1].is_left_out) count--;
    return count;
}

po_wide *po_lua_offer_no_label(po_lua_offer *offer, const po_lua_field *field) {
    const size_t columns = (size_t)(field->label_count - 1) / PO_COLUMN_OPTIONS + 1;
    return memset(offer->options + field->first_option_column, 0, columns * sizeof(po_wide));
}

static po_status check_part(const po_lua_offer *offer, int number, po_error *error) {
    const int32_t *terms = offer->parts[number].terms;
    const po_lua_field *field = &offer->decision->fields[offer->parts[number].field];
    if (terms[PO_LUA_LOW] > terms[PO_LUA_HIGH])
        return PO_REFUSE(error, "the field '%s' has no legal value: low is %d, and high is %d",
                         field->name, terms[PO_LUA_LOW], terms[PO_LUA_HIGH]);
    if (offer->sum.kind == PO_LUA_TOTAL && terms[PO_LUA_COST] > 1)
        return PO_REFUSE(error, "the field '%s' costs %d, which needs a budget and not a total",
                         field->name, terms[PO_LUA_COST]);
    return PO_OK;
}

po_status po_lua_offer_settle(po_lua_offer *offer, po_error *error) {
    int64_t least = 0;
    for (int number = 0; number < offer->decision->part_count; number++) {
        if (offer->parts[number].is_left_out) continue;
        PO_TRY(check_part(offer, number, error));
        const int32_t *terms = offer->parts[number].terms;
        least += (int64_t)terms[PO_LUA_COST] * terms[PO_LUA_LOW];
        offer->room += (int64_t)terms[PO_LUA_COST] * (terms[PO_LUA_HIGH] - terms[PO_LUA_LOW]);
    }
    const po_lua_sum sum = offer->sum;
    const int64_t most = least + offer->room;
    if (!sum.kind) return PO_OK;
    if (sum.amount < least || (sum.kind == PO_LUA_TOTAL && sum.amount > most))
        return PO_REFUSE(
            error,
            "no move of '%s' meets the %s of %lld: its fields add up to between %lld and %lld",
            offer->decision->decision.name, po_lua_sum_names[sum.kind], (long long)sum.amount,
            (long long)least, (long long)most);
    offer->slack = MIN(sum.amount, most) - least;
    return PO_OK;
}

bool po_lua_walk_next(po_lua_walk *walk) {
    static const char *const rules[] = {[PO_LUA_TOTAL] = "the fields must add up to the total",
                                        [PO_LUA_BUDGET] = "the fields must stay within the budget"};
    const po_lua_offer *offer = walk->offer;
    while (walk->next < offer->decision->part_count && offer->parts[walk->next].is_left_out)
        walk->next++;
    if (walk->next == offer->decision->part_count) return false;
    const po_lua_part *part = &offer->parts[walk->part = walk->next++];
    const po_lua_field *field = &offer->decision->fields[part->field];
    if (field->label_count) {
        walk->domain = (po_domain){.options = offer->options + field->first_option_column};
        return true;
    }
    const int32_t low = part->terms[PO_LUA_LOW],
                  cost = offer->sum.kind ? part->terms[PO_LUA_COST] : 0;
    const int64_t slack = offer->slack - walk->spent;
    int64_t least = 0, most = part->terms[PO_LUA_HIGH] - low;
    walk->passed += cost * most;
    if (cost && cost * most > slack) most = cost == 1 ? slack : slack / cost;
    if (cost && offer->sum.kind == PO_LUA_TOTAL)
        least = CLAMP(slack - (offer->room - walk->passed), 0, most);
    walk->low = po_all(low + (int)least);
    walk->high = po_all(low + (int)most);
    walk->domain =
        (po_domain){&walk->low, &walk->high, .rule = cost ? rules[offer->sum.kind] : NULL};
    return true;
}

void po_lua_walk_choose(po_lua_walk *walk, int32_t value) {
    const int32_t *terms = walk->offer->parts[walk->part].terms;
    value = CLAMP(value, walk->low[0], walk->high[0]); /* a refused one must not harm the rest */
    walk->spent += (int64_t)terms[PO_LUA_COST] * (value - terms[PO_LUA_LOW]);
}

void po_lua_offer_allow(const po_lua_offer *offer, const po_ask *ask, po_form *form) {
    for (po_lua_walk walk = {offer}; po_lua_walk_next(&walk);) {
        po_allow(form, walk.part, &walk.domain);
        po_lua_walk_choose(&walk, ask->move[walk.part][0][0]);
    }
}

void po_lua_offer_take_move(po_lua_offer *offer, const po_column *state) {
    for (int part = 0; part < offer->decision->part_count; part++)
        offer->move[part] = state[offer->decision->column + part][0][0];
}
