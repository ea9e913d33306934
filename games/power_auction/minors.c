/* How players come by their minor powers, and get rid of them. */
#include "state.h"

void hand_out_granted_minors(table t) {
    const int players = t.rules->players;
    for (int pool = GOOD; pool <= BAD; pool++)
        for (int minor = 0; minor < t.rules->pool_size[pool]; minor++)
            for (int seat = 0; seat < players; seat++) {
                const power *granted = &t.rules->pool[pool][minor];
                if (!granted->granted[seat]) continue;
                po_wide *held = minors_of(t.s, pool, seat)[minor * players];
                PO_EACH (v, t.batch)
                    held[v] = po_only_if(po_all(granted->granted[seat]), t.batch->playing[v]);
                add_effects(t, granted, seat, held, 1);
                PO_TELL(t.batch, t.batch->playing[0], "Seat %d is granted %d of %s", seat + 1,
                        granted->granted[seat], granted->name);
            }
}

/* Step 1: each living player draws two bad and two good minor powers, with replacement. */
void draw_minors(table t) {
    const int draws = t.rules->players * DRAWS;
    const int first_slot = FIRST_MINOR_SLOT + (t.at->round - 1) % ROUNDS_PER_TICK * draws;
    for (int i = 0; i < draws; i++) {
        const int size = t.rules->pool_size[i % DRAWS < FIRST_GOOD ? BAD : GOOD];
        if (size == 0) continue;
        const po_draw draw = po_draw_at(t.batch->dice, first_slot + i);
        const po_mask *alive = t.s->alive[i / DRAWS];
        po_wide *drawn = t.s->drawn[i];
        PO_EACH (v, t.batch)
            drawn[v] = po_only_if(po_below(draw, v, alive[v], po_all(size)), alive[v]);
    }
}

static void purge_copies(table t, int seat, int bad) {
    const po_wide *copies = t.s->sealed[seat][t.rules->field.purge + bad];
    const po_wide cost = po_all(t.rules->purge_cost);
    const power *purged = &t.rules->pool[BAD][bad];
    po_wide *held = t.s->bad[bad * t.rules->players + seat], *health = t.s->health[seat];
    if (!any_in(copies, t.batch)) return;
    PO_EACH (v, t.batch) {
        const po_wide count = copies[v];
        held[v] -= count;
        health[v] -= count * cost;
        t.s->purges[v] += count;
    }
    add_effects(t, purged, seat, copies, -1);
}

/* Step 2: each bad power purged costs purge_cost health, and is gone at once. */
void purge_minors(table t) {
    for (int seat = 0; seat < t.rules->players; seat++)
        for (int bad = 0; bad < t.rules->pool_size[BAD]; bad++) purge_copies(t, seat, bad);
}

/* Nobody gets more than eight of a power in a round. So a count takes four bits, and two lanes pack
 * the counts of a page of eight powers. */
enum { COUNT_BITS = 4, COUNTS_PER_LANE = 4, PAGE = PAGE_HALVES * COUNTS_PER_LANE };

/* Writes the counts of the page from `first`, for one copy of `minor`. */
PO_INLINE void count_one(po_wide minor, int first, po_column *counts, long v) {
    const po_wide one = po_bit((minor & (COUNTS_PER_LANE - 1)) * COUNT_BITS);
    const po_wide group = minor & ~(COUNTS_PER_LANE - 1);
    for (int half = 0; half < PAGE_HALVES; half++)
        counts[half][v] = po_only_if(one, group == po_all(first + half * COUNTS_PER_LANE));
}

/* A player keeps one of their two draws, and gives the other away. */
static void part_draws(table t, int pool, int first, int seat) {
    const int keep = pool == BAD ? t.rules->field.keep_bad : t.rules->field.keep_good;
    po_column *drawn = &t.s->drawn[seat * DRAWS + (pool == BAD ? FIRST_BAD : FIRST_GOOD)];
    PO_EACH (v, t.batch) {
        const po_wide one = drawn[0][v], other = drawn[1][v];
        const po_wide swap = (other - one) * t.s->sealed[seat][keep][v];
        count_one(one + swap, first, t.s->arriving[seat], v);
        count_one(other - swap, first, t.s->given[seat], v);
    }
}

/* Gifts go to the opponent of the giver's choice. */
static void collect_gifts(table t, int seat) {
    state *s = t.s;
    const int give = t.rules->field.give;
    PO_EACH (v, t.batch) {
        po_wide counts[PAGE_HALVES] = {s->arriving[seat][0][v], s->arriving[seat][1][v]};
        EACH_SEAT (giver, t.rules->players) {
            const po_mask gives = names_seat(s->sealed[giver][give][v], seat);
            for (int half = 0; half < PAGE_HALVES; half++)
                po_add_if(&counts[half], s->given[giver][half][v], gives);
        }
        for (int half = 0; half < PAGE_HALVES; half++)
            s->arriving[seat][half][v] = po_only_if(counts[half], s->alive[seat][v]);
    }
}

/* `place` is the power's on its page. */
PO_INLINE void gain_minor(table t, int pool, int minor, int place, int seat) {
    const power *gained = &t.rules->pool[pool][minor];
    const po_wide *counts = t.s->arriving[seat][place / COUNTS_PER_LANE];
    const po_wide amount = po_all(gained->amount[0]), second_amount = po_all(gained->amount[1]);
    po_wide *held = minors_of(t.s, pool, seat)[minor * t.rules->players];
    po_wide *value = t.s->passive[gained->effect[0]][seat];
    po_wide *second_value = t.s->passive[gained->effect[1]][seat];
    PO_EACH (v, t.batch) {
        const po_wide count =
            counts[v] >> place % COUNTS_PER_LANE * COUNT_BITS & ((1 << COUNT_BITS) - 1);
        held[v] += count;
        value[v] += count * amount;
        if (gained->effects > 1) second_value[v] += count * second_amount;
    }
}

static void deliver_page(table t, int pool, int first) {
    const int size = t.rules->pool_size[pool];
    for (int seat = 0; seat < t.rules->players; seat++) part_draws(t, pool, first, seat);
    for (int seat = 0; seat < t.rules->players; seat++) {
        collect_gifts(t, seat);
#pragma GCC unroll 8
        for (int place = 0; place < PAGE; place++)
            if (first + place < size) gain_minor(t, pool, first + place, place, seat);
    }
}

/* Step 9: minor powers reach the living, even from a giver who died. They stack. */
void deliver_minors(table t) {
    for (int pool = GOOD; pool <= BAD; pool++)
        for (int first = 0; first < t.rules->pool_size[pool]; first += PAGE)
            deliver_page(t, pool, first);
}

/* Adds up sizes without their signs: two powers may cancel now, but not after one is purged. */
static void mark_oversized(table t, int effect, int seat) {
    po_wide *reach = t.s->high;
    PO_EACH (v, t.batch) reach[v] = po_all(t.rules->major_reach[effect]);
    for (int pool = GOOD; pool <= BAD; pool++)
        for (int minor = 0; minor < t.rules->pool_size[pool]; minor++) {
            const int size = effect_size(&t.rules->pool[pool][minor], effect);
            const po_wide *held = minors_of(t.s, pool, seat)[minor * t.rules->players];
            if (size > 0)
                PO_EACH (v, t.batch) reach[v] += held[v] * po_all(size);
        }
    PO_EACH (v, t.batch) t.s->too_large[v] = t.s->alive[seat][v] & (reach[v] > MOST_EFFECT);
}

const char *oversized_effect(table t) {
    if (t.at->round <= t.rules->last_safe_round) return NULL;
    for (int effect = 0; effect < EFFECTS; effect++)
        for (int seat = 0; seat < t.rules->players; seat++) {
            mark_oversized(t, effect, seat);
            if (po_any_in(t.s->too_large, t.batch->vectors)) return effect_names[effect];
        }
    return NULL;
}
