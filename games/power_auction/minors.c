/* How players come by their minor powers, and get rid of them. */
#include "state.h"

/* A seat's copies of one minor power, and its values of that power's effects. */
typedef struct {
    po_wide *held, *value[2];
    po_wide amount[2];
    bool two_effects;
} holding;

PO_INLINE holding holding_of(table t, int pool, int minor, int seat) {
    const power *of = &t.rules->pool[pool][minor];
    return (holding){minors_of(t.s, pool, seat)[minor * t.rules->players],
                     {t.s->passive[of->effect[0]][seat], t.s->passive[of->effect[1]][seat]},
                     {po_all(of->amount[0]), po_all(of->amount[1])},
                     of->effects > 1};
}

PO_INLINE void add_copies(holding to, long v, po_wide count) {
    to.held[v] += count;
    to.value[0][v] += count * to.amount[0];
    if (to.two_effects) to.value[1][v] += count * to.amount[1];
}

void hand_out_granted_minors(table t) {
    const int players = t.rules->players;
    for (int pool = GOOD; pool <= BAD; pool++)
        for (int minor = 0; minor < t.rules->pool_size[pool]; minor++)
            for (int seat = 0; seat < players; seat++) {
                const power *granted = &t.rules->pool[pool][minor];
                if (!granted->granted[seat]) continue;
                const holding to = holding_of(t, pool, minor, seat);
                PO_EACH (v, t.batch)
                    add_copies(to, v,
                               po_only_if(po_all(granted->granted[seat]), t.batch->playing[v]));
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

/* Step 2: each bad power purged costs purge_cost health, and is gone at once. */
void purge_minors(table t) {
    const po_wide cost = po_all(t.rules->purge_cost);
    po_wide *purged = t.s->count_left;
    for (int seat = 0; seat < t.rules->players; seat++) {
        PO_EACH (v, t.batch) purged[v] = po_all(0);
        for (int bad = 0; bad < t.rules->pool_size[BAD]; bad++) {
            const po_wide *copies = t.s->sealed[seat][t.rules->field.purge + bad];
            if (!po_any_nonzero(copies, t.batch->vectors)) continue;
            const holding from = holding_of(t, BAD, bad, seat);
            PO_EACH (v, t.batch) {
                const po_wide count = copies[v];
                purged[v] += count;
                add_copies(from, v, -count);
            }
        }
        PO_EACH (v, t.batch) {
            t.s->health[seat][v] -= purged[v] * cost;
            t.s->purges[v] += purged[v];
        }
    }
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
    const int half = (pool - GOOD) * PAGE_HALVES;
    po_column *drawn = &t.s->drawn[seat * DRAWS + (pool == BAD ? FIRST_BAD : FIRST_GOOD)];
    PO_EACH (v, t.batch) {
        const po_wide one = drawn[0][v], other = drawn[1][v];
        const po_wide swap = (other - one) * t.s->sealed[seat][keep][v];
        count_one(one + swap, first, t.s->arriving[seat] + half, v);
        count_one(other - swap, first, t.s->given[seat] + half, v);
    }
}

/* Gifts go to the opponent of the giver's choice. */
static void collect_gifts(table t, int seat) {
    state *s = t.s;
    const int give = t.rules->field.give;
    PO_EACH (v, t.batch) {
        po_wide counts[COUNT_COLUMNS];
        for (int i = 0; i < COUNT_COLUMNS; i++) counts[i] = s->arriving[seat][i][v];
        EACH_SEAT (giver, t.rules->players) {
            if (giver == seat) continue;
            const po_mask gives = names_seat(s->sealed[giver][give][v], seat);
            for (int i = 0; i < COUNT_COLUMNS; i++)
                po_add_if(&counts[i], s->given[giver][i][v], gives);
        }
        for (int i = 0; i < COUNT_COLUMNS; i++)
            s->arriving[seat][i][v] = po_only_if(counts[i], s->alive[seat][v]);
    }
}

/* `place` is the power's on its page. */
PO_INLINE void gain_minor(table t, int pool, int minor, int place, int seat) {
    if (minor >= t.rules->pool_size[pool]) return;
    const po_wide *counts =
        t.s->arriving[seat][(pool - GOOD) * PAGE_HALVES + place / COUNTS_PER_LANE];
    const int shift = place % COUNTS_PER_LANE * COUNT_BITS;
    const holding to = holding_of(t, pool, minor, seat);
    PO_EACH (v, t.batch) add_copies(to, v, counts[v] >> shift & ((1 << COUNT_BITS) - 1));
}

/* The same page of both pools. */
static void deliver_page(table t, int first) {
    for (int seat = 0; seat < t.rules->players; seat++)
        for (int pool = GOOD; pool <= BAD; pool++) part_draws(t, pool, first, seat);
    for (int seat = 0; seat < t.rules->players; seat++) {
        collect_gifts(t, seat);
#pragma GCC unroll 8
        for (int place = 0; place < PAGE; place++)
            for (int pool = GOOD; pool <= BAD; pool++)
                gain_minor(t, pool, first + place, place, seat);
    }
}

/* Step 9: minor powers reach the living, even from a giver who died. They stack. */
void deliver_minors(table t) {
    const int *sizes = t.rules->pool_size;
    for (int first = 0; first < sizes[GOOD] || first < sizes[BAD]; first += PAGE)
        deliver_page(t, first);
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
