/* Estimates of what a group of legacies can do, in points: fractions of a shard, chosen so that the
 * largest army scores a few hundred. */
#ifndef AGENTS_FANTOS_FORCES_H
#define AGENTS_FANTOS_FORCES_H

#include "agents.h"

enum { MOST_POINTS = 1000 };

typedef struct {
    const fantos_rules *rules;
    double per_shard;
    int up, down, most_shards;               /* per_shard is 2^(up - down) */
    int war_roll, harvest_roll, empty_walls; /* mean rolls, in points */
    double spread;                           /* the deviation of a typical war's margin */
} gauge;

gauge gauge_for(const fantos_rules *rules);

/* Shards, from 0 up, in points. More than any war could move counts as MOST_POINTS. */
PO_INLINE po_wide points(const gauge *g, po_wide shards) {
    return po_min(shards, po_all(g->most_shards)) << g->up >> g->down;
}

/* A weight from 0 to 8, for `weigh`. */
static inline int weight(double factor) {
    return factor < 8 ? (int)(factor * 4096) : PO_LANE_MAX;
}

PO_INLINE po_wide weigh(po_wide amount, po_wide by) {
    return po_high_product(po_min(amount, po_all(4095)) << 4, by);
}

typedef struct {
    po_wide set;
    po_wide might, crop; /* the mean war score and harvest */
    po_wide shards;
    po_wide slack; /* the damage that it can take without a loss */
} force;

PO_INLINE force joined(force a, force b) {
    return (force){a.set | b.set, a.might + b.might, a.crop + b.crop, a.shards + b.shards,
                   a.slack + b.slack};
}

/* Where a citadel's lists start among the observations. */
typedef struct {
    int war, harvest, shards, first;
} roster;

static const roster own_roster = {SEE_WAR, SEE_HARVEST, SEE_SHARDS, 0};
/* A foe's crop is of no interest, so its War stats stand in. */
static const roster foe_roster = {SEE_FOE_WAR, SEE_FOE_WAR, SEE_FOE_SHARDS, 0};

/* The legacy in a place, if it is there and in `set`. */
PO_INLINE force force_at(const gauge *g, const po_turn *turn, roster of, int place, po_wide set,
                         long v) {
    const int index = of.first + place;
    const po_wide shards = seen(turn, of.shards, index, v);
    const po_mask there = holds(set, place) & (shards > 0);
    return (force){po_all(1 << place) & there,
                   (points(g, seen(turn, of.war, index, v)) + po_all(g->war_roll)) & there,
                   (points(g, seen(turn, of.harvest, index, v)) + po_all(g->harvest_roll)) & there,
                   points(g, shards) & there, points(g, shards - 1) & there};
}

PO_INLINE force force_of(const gauge *g, const po_turn *turn, roster of, po_wide set, long v) {
    force sum = {0};
    for (int place = 0; place < g->rules->places; place++)
        sum = joined(sum, force_at(g, turn, of, place, set, v));
    return sum;
}

PO_INLINE po_wide defence_of(const gauge *g, force guard) {
    return po_select(guard.set == 0, po_all(g->empty_walls), guard.might);
}

#endif
