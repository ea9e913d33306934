/* The lines of a replay that are put together from several parts. They read only lane 0. */
#include "state.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char text[900];
} list;

/* Adds an item, after a comma unless it is the first. */
static PO_PRINTF(2, 3) void add(list *to, const char *format, ...) {
    char item[sizeof to->text];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(item, sizeof item, format, arguments);
    va_end(arguments);
    const size_t used = strlen(to->text);
    if (used + strlen(item) + 2 >= sizeof to->text) return;
    char *end = used ? stpcpy(to->text + used, ", ") : to->text;
    memcpy(end, item, strlen(item) + 1);
}

static int sealed_by(table t, int seat, int field) {
    return t.s->sealed[seat][field][0][0];
}

/* The first (0) or second (1) power that a seat drew from a pool. */
static const char *drawn_by(table t, int seat, int pool, int which) {
    const int draw = seat * DRAWS + (pool == BAD ? FIRST_BAD : FIRST_GOOD) + which;
    return t.rules->pool_size[pool] ? t.rules->pool[pool][t.s->drawn[draw][0][0]].name : "nothing";
}

void tell_bids(table t, int major) {
    list bids = {""};
    for (int seat = 0; seat < t.rules->players; seat++)
        if (sealed_by(t, seat, major) > 0)
            add(&bids, "seat %d bids %d", seat + 1, sealed_by(t, seat, major));
    PO_TELL(t.batch, t.s->offered[major][0], "  %s: %s", t.rules->pool[MAJOR][major].name,
            bids.text[0] ? bids.text : "no bids");
}

void tell_round_begins(table t) {
    po_tell(t.batch, "Round %d, with a shield tax of %d%%", t.at->round,
            t.rules->shield_tax[t.at->round]);
    for (int seat = 0; seat < t.rules->players; seat++) {
        list facts = {""};
        add(&facts, "has %d health and %d energy", t.s->health[seat][0][0],
            t.s->energy[seat][0][0]);
        if (minors_are_drawn(t.rules, t.at->round))
            add(&facts, "and draws %s or %s, %s or %s", drawn_by(t, seat, BAD, 0),
                drawn_by(t, seat, BAD, 1), drawn_by(t, seat, GOOD, 0), drawn_by(t, seat, GOOD, 1));
        PO_TELL(t.batch, t.s->alive[seat][0], "  Seat %d %s", seat + 1, facts.text);
    }
}

static void list_powers_used(table t, int seat, list *orders) {
    const auction_rules *rules = t.rules;
    for (int bad = 0; t.at->round >= rules->purges_from && bad < rules->pool_size[BAD]; bad++) {
        const int copies = sealed_by(t, seat, rules->field.purge + bad);
        if (copies == 1) add(orders, "purges %s", rules->pool[BAD][bad].name);
        if (copies > 1) add(orders, "purges %d of %s", copies, rules->pool[BAD][bad].name);
    }
    for (int active = 0; active < rules->actives; active++) {
        const power *cast = usable_power(rules, active);
        const int target = sealed_by(t, seat, rules->field.cast + active);
        if (target && cast->target == AT_ONE)
            add(orders, "casts %s at seat %d", cast->name, target);
        else if (target)
            add(orders, "casts %s", cast->name);
    }
}

void tell_orders(table t, int seat) {
    const order_fields *field = &t.rules->field;
    if (!po_any(t.s->alive[seat][0])) return;
    list orders = {""};
    list_powers_used(t, seat, &orders);
    if (sealed_by(t, seat, field->burn))
        add(&orders, "burns %d health", sealed_by(t, seat, field->burn));
    for (int target = 0; target < t.rules->players; target++)
        if (sealed_by(t, seat, field->attack + target))
            add(&orders, "attacks seat %d with %d", target + 1,
                sealed_by(t, seat, field->attack + target));
    if (sealed_by(t, seat, field->defend))
        add(&orders, "defends with %d", sealed_by(t, seat, field->defend));
    po_tell(t.batch, "  Seat %d %s", seat + 1, orders.text[0] ? orders.text : "spends nothing");
    if (!minors_are_drawn(t.rules, t.at->round)) return;
    const int bad = sealed_by(t, seat, field->keep_bad),
              good = sealed_by(t, seat, field->keep_good);
    po_tell(t.batch, "    it keeps %s and %s, and gives %s and %s to seat %d",
            drawn_by(t, seat, BAD, bad), drawn_by(t, seat, GOOD, good),
            drawn_by(t, seat, BAD, !bad), drawn_by(t, seat, GOOD, !good),
            sealed_by(t, seat, field->give));
}
