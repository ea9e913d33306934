/* How players come by their minor powers, and get rid of them. */
#include "state.h"

void hand_out_granted_minors(table t) {
    const int players = t.rules->players;
    for (int pool = GOOD; pool <= BAD; pool++)
        for (int minor = 0; minor < t.rules->pool_size[pool]; minor++)
            for (int seat = 0; seat < players; seat++) {
                const power *granted = &t.rules->pool[pool][minor];
                if (!granted->granted[seat]) continue;
                PO_EACH (v, t.batch) {
                    po_wide copies =
                        po_only_if(po_all(granted->granted[seat]), t.batch->playing[v]);
                    minors_of(t.s, pool, seat)[minor * players][v] = copies;
                    add_effects(t.s, granted, seat, v, copies);
                }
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
    const int players = t.rules->players, bads = t.rules->pool_size[BAD];
    const po_wide cost = po_all(t.rules->purge_cost);
    for (int seat = 0; seat < players; seat++) {
        po_column *copies = &t.s->sealed[seat][t.rules->field.purge];
        po_column *held = minors_of(t.s, BAD, seat);
        PO_EACH (v, t.batch) {
            po_wide purged = {0};
            for (int bad = 0; bad < bads; bad++) purged += copies[bad][v];
            if (!po_any(purged)) continue;
            t.s->health[seat][v] -= purged * cost;
            t.s->purges[v] += purged;
            for (int bad = 0; bad < bads; bad++) {
                const po_wide count = copies[bad][v];
                held[bad * players][v] -= count;
                add_effects(t.s, &t.rules->pool[BAD][bad], seat, v, -count);
            }
        }
    }
}

/* Nobody gets more than eight of a power in a round. So a count takes four bits, and a lane packs
 * the counts of four powers, which saves a tenth of a game's instructions. */
enum { COUNT_BITS = 4, COUNTS_PER_LANE = 4 };

/* The packed counts of the four powers from `first`, for one copy of `minor`. */
PO_INLINE po_wide as_count(po_wide minor, int first) {
    const po_wide place = minor & (COUNTS_PER_LANE - 1), group = minor & ~(COUNTS_PER_LANE - 1);
    return po_only_if(po_bit(place * COUNT_BITS), group == po_all(first));
}

PO_INLINE po_wide lowest_count(po_wide counts) {
    return counts & ((1 << COUNT_BITS) - 1);
}

/* Counts what each seat gets of the four powers from `first`: one that it kept, and any gifts. */
PO_INLINE void count_arrivals(table t, int pool, int first, long v, po_wide counts[MOST_PLAYERS]) {
    const int keep = pool == BAD ? t.rules->field.keep_bad : t.rules->field.keep_good;
    const int players = t.rules->players, give = t.rules->field.give;
    po_column *drawn = &t.s->drawn[pool == BAD ? FIRST_BAD : FIRST_GOOD];
    EACH_SEAT (giver, players) {
        const po_wide one = drawn[giver * DRAWS][v], other = drawn[giver * DRAWS + 1][v];
        /* A player keeps one of the two, and the opponent of their choice gets the other. */
        const po_mask keeps_other = t.s->sealed[giver][keep][v] > 0;
        const po_wide kept = as_count(po_select(keeps_other, other, one), first);
        const po_wide given = as_count(po_select(keeps_other, one, other), first);
        const po_wide receiver = t.s->sealed[giver][give][v];
        EACH_SEAT (seat, MOST_PLAYERS)
            counts[seat] += seat == giver ? kept : po_only_if(given, names_seat(receiver, seat));
    }
    EACH_SEAT (seat, players) counts[seat] = po_only_if(counts[seat], t.s->alive[seat][v]);
}

static void deliver_four(table t, int pool, int first) {
    const int players = t.rules->players, size = t.rules->pool_size[pool];
    const int end = first + COUNTS_PER_LANE < size ? first + COUNTS_PER_LANE : size;
    PO_EACH (v, t.batch) {
        po_wide counts[MOST_PLAYERS] = {{0}};
        count_arrivals(t, pool, first, v, counts);
        for (int minor = first; minor < end; minor++) {
            const power *arriving = &t.rules->pool[pool][minor];
            po_column *held = minors_of(t.s, pool, 0) + minor * players;
            EACH_SEAT (seat, players) held[seat][v] += lowest_count(counts[seat]);
            for (int i = 0; i < arriving->effects; i++) {
                const po_wide amount = po_all(arriving->amount[i]);
                po_column *passive = t.s->passive[arriving->effect[i]];
                EACH_SEAT (seat, players) passive[seat][v] += lowest_count(counts[seat]) * amount;
            }
            EACH_SEAT (seat, MOST_PLAYERS) counts[seat] >>= COUNT_BITS;
        }
    }
}

/* Step 9: minor powers reach the living, even from a giver who died. They stack. */
void deliver_minors(table t) {
    for (int pool = GOOD; pool <= BAD; pool++)
        for (int first = 0; first < t.rules->pool_size[pool]; first += COUNTS_PER_LANE)
            deliver_four(t, pool, first);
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
