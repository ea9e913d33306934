/* Estimates of what a group of legacies can do, in points: fractions of a shard, chosen so that the
 * largest army scores a few hundred. */
#ifndef AGENTS_FANTOS_FORCES_H
#define AGENTS_FANTOS_FORCES_H

#include "agents.h"

enum { MOST_POINTS = 1000 };

/* How shards convert to points under these rules, and what the dice add on average. */
typedef struct {
    const fantos_rules *rules;
    double per_shard;
    int up, down, most_shards;                   /* per_shard is 2^(up - down) */
    int war_roll, harvest_roll, undefended_roll; /* mean rolls, in points */
    double spread;                               /* the deviation of a typical war's margin */
} point_scale;

point_scale scale_for(const fantos_rules *rules);

/* Shards, from 0 up, in points. More than any war could move counts as MOST_POINTS. */
PO_INLINE po_wide points(const point_scale *scale, po_wide shards) {
    return po_min(shards, po_all(scale->most_shards)) << scale->up >> scale->down;
}

/* A factor from 0 to 8 in fixed point, since lanes hold only whole numbers. */
static inline int weight(double factor) {
    return factor < 8 ? (int)(factor * 4096) : PO_LANE_MAX;
}

/* An amount, from 0 up, times a factor that `weight` has prepared. */
PO_INLINE po_wide weigh(po_wide amount, po_wide by) {
    return po_high_product(po_min(amount, po_all(4095)) << 4, by);
}

/* A group of legacies. */
typedef struct {
    po_wide set;
    po_wide war_score, crop; /* the mean war score and harvest */
    po_wide shards;
    po_wide slack; /* the damage that it can take without a loss */
} force;

PO_INLINE force joined(force a, force b) {
    return (force){a.set | b.set, a.war_score + b.war_score, a.crop + b.crop, a.shards + b.shards,
                   a.slack + b.slack};
}

/* Where a citadel's lists start among the observations. */
typedef struct {
    int war, harvest, shards, first;
} roster;

static const roster own_roster = {SEE_WAR, SEE_HARVEST, SEE_SHARDS, 0};
/* A foe's Harvest stats are not shown and not needed, so its War stats fill the gap. */
static const roster foe_roster = {SEE_FOE_WAR, SEE_FOE_WAR, SEE_FOE_SHARDS, 0};

/* The legacy in a place, if it is there and in `set`. */
PO_INLINE force force_at(const point_scale *scale, const po_turn *turn, roster of, int place,
                         po_wide set, long v) {
    const int index = of.first + place;
    const po_wide shards = seen(turn, of.shards, index, v);
    const po_mask there = po_has_bit(set, place) & (shards > 0);
    const po_wide war_score = points(scale, seen(turn, of.war, index, v)) + po_all(scale->war_roll);
    const po_wide crop =
        points(scale, seen(turn, of.harvest, index, v)) + po_all(scale->harvest_roll);
    return (force){po_only_if(po_all(1 << place), there), po_only_if(war_score, there),
                   po_only_if(crop, there), po_only_if(points(scale, shards), there),
                   po_only_if(points(scale, shards - 1), there)};
}

PO_INLINE force force_of(const point_scale *scale, const po_turn *turn, roster of, po_wide set,
                         long v) {
    force sum = {0};
    for (int place = 0; place < scale->rules->places; place++)
        sum = joined(sum, force_at(scale, turn, of, place, set, v));
    return sum;
}

PO_INLINE po_wide defence_of(const point_scale *scale, force guard) {
    return po_select(guard.set == 0, po_all(scale->undefended_roll), guard.war_score);
}

#endif
