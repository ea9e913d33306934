/* How players come by their minor powers. */
#include "state.h"

void hand_out_granted_minors(table t) {
    const int players = t.rules->players;
    for (int pool = GOOD; pool <= BAD; pool++)
        for (int minor = 0; minor < t.rules->pool_size[pool]; minor++)
            for (int seat = 0; seat < players; seat++) {
                const power *granted = &t.rules->pool[pool][minor];
                if (!granted->granted[seat]) continue;
                PO_EACH (v, t.batch) {
                    po_wide copies = po_all(granted->granted[seat]) & t.batch->playing[v];
                    minors_of(t.s, pool, seat)[minor * players][v] = copies;
                    add_effects(t.s, granted, seat, v, copies);
                }
                PO_TELL(t.batch, t.batch->playing[0], "Seat %d is granted %d of %s", seat + 1,
                        granted->granted[seat], granted->name);
            }
}

void draw_minors(table t) {
    const int draws = t.rules->players * DRAWS;
    const int first_slot = FIRST_MINOR_SLOT + (t.at->round - 1) % ROUNDS_PER_TICK * draws;
    for (int i = 0; i < draws; i++) {
        const int size = t.rules->pool_size[i % DRAWS < FIRST_GOOD ? BAD : GOOD];
        if (size == 0) continue;
        const po_draw draw = po_draw_at(t.batch->dice, first_slot + i);
        const po_mask *alive = t.s->alive[i / DRAWS];
        po_wide *drawn = t.s->drawn[i];
        PO_EACH (v, t.batch) drawn[v] = po_below(draw, v, alive[v], po_all(size)) & alive[v];
    }
}

/* Nobody gets more than eight of a power in a round, so one lane counts four powers at once. */
enum { COUNT_BITS = 4, COUNTS_PER_LANE = 4 };

/* One copy of `minor`, as a count among the four powers from `first`. */
PO_INLINE po_wide as_count(po_wide minor, int first) {
    return po_bit((minor & 3) * COUNT_BITS) & ((minor & ~3) == po_all(first));
}

static void deliver_four(table t, int pool, int first, long v) {
    const int players = t.rules->players, rest = t.rules->pool_size[pool] - first;
    const int keep = pool == BAD ? t.rules->field.keep_bad : t.rules->field.keep_good;
    const int count = rest < COUNTS_PER_LANE ? rest : COUNTS_PER_LANE, give = t.rules->field.give;
    state *s = t.s;
    po_wide kept[MOST_PLAYERS], given[MOST_PLAYERS];
    for (int seat = 0; seat < players; seat++) {
        po_column *drawn = &s->drawn[seat * DRAWS + (pool == BAD ? FIRST_BAD : FIRST_GOOD)];
        po_wide swap = (drawn[0][v] ^ drawn[1][v]) & -s->sealed[seat][keep][v];
        kept[seat] = as_count(drawn[0][v] ^ swap, first);
        given[seat] = as_count(drawn[1][v] ^ swap, first);
    }
    for (int seat = 0; seat < players; seat++) {
        const po_wide own_number = po_all(seat + 1);
        po_wide counts = kept[seat];
        for (int giver = 0; giver < players; giver++)
            counts += given[giver] & (s->sealed[giver][give][v] == own_number);
        counts &= s->alive[seat][v];
        for (int minor = first; minor < first + count; minor++, counts >>= COUNT_BITS) {
            minors_of(s, pool, seat)[minor * players][v] += counts & 15;
            add_effects(s, &t.rules->pool[pool][minor], seat, v, counts & 15);
        }
    }
}

void deliver_minors(table t) {
    for (int pool = GOOD; pool <= BAD; pool++)
        for (int first = 0; first < t.rules->pool_size[pool]; first += COUNTS_PER_LANE)
            PO_EACH (v, t.batch) deliver_four(t, pool, first, v);
}

/* Signs are ignored, since a purge could lay bare what two powers cancel between them. */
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
