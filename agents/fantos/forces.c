#include "forces.h"

#include <math.h>

gauge gauge_for(const fantos_rules *rules) {
    double mean = 0, variance = 0, largest = 0;
    for (int face = 0; face < rules->faces; face++) mean += rules->face[face];
    mean /= rules->faces;
    for (int face = 0; face < rules->faces; face++)
        variance += (rules->face[face] - mean) * (rules->face[face] - mean) / rules->faces;
    for (int row = 0; row < rules->legacy_rows; row++)
        largest = fmax(largest, fmax(rules->war[row] + rules->war_dice * mean,
                                     rules->harvest[row] + rules->harvest_dice * mean));
    largest = fmax(largest * rules->places, rules->undefended_dice * mean);

    gauge g = {.rules = rules, .per_shard = 16, .up = 4};
    while (2 * largest * g.per_shard > MOST_POINTS) {
        g.per_shard /= 2;
        if (g.up > 0)
            g.up--;
        else
            g.down++;
    }
    g.most_shards = (int)(MOST_POINTS / g.per_shard);
    g.war_roll = (int)lround(rules->war_dice * mean * g.per_shard);
    g.harvest_roll = (int)lround(rules->harvest_dice * mean * g.per_shard);
    g.empty_walls = (int)lround(rules->undefended_dice * mean * g.per_shard);
    g.spread =
        sqrt(variance * (rules->places * rules->war_dice + rules->undefended_dice)) * g.per_shard;
    return g;
}
