#include "forces.h"

#include <math.h>

point_scale scale_for(const fantos_rules *rules) {
    double mean = 0, variance = 0, largest = 0;
    for (int face = 0; face < rules->faces; face++) mean += rules->face[face];
    mean /= rules->faces;
    for (int face = 0; face < rules->faces; face++)
        variance += (rules->face[face] - mean) * (rules->face[face] - mean) / rules->faces;
    for (int row = 0; row < rules->legacy_rows; row++)
        largest = fmax(largest, fmax(rules->war[row] + rules->war_dice * mean,
                                     rules->harvest[row] + rules->harvest_dice * mean));
    largest = fmax(largest * rules->places, rules->undefended_dice * mean);

    point_scale scale = {.rules = rules, .per_shard = 16, .up = 4};
    while (2 * largest * scale.per_shard > MOST_POINTS) {
        scale.per_shard /= 2;
        if (scale.up > 0)
            scale.up--;
        else
            scale.down++;
    }
    scale.most_shards = (int)(MOST_POINTS / scale.per_shard);
    scale.war_roll = (int)lround(rules->war_dice * mean * scale.per_shard);
    scale.harvest_roll = (int)lround(rules->harvest_dice * mean * scale.per_shard);
    scale.undefended_roll = (int)lround(rules->undefended_dice * mean * scale.per_shard);
    scale.spread = sqrt(variance * (rules->places * rules->war_dice + rules->undefended_dice)) *
                   scale.per_shard;
    return scale;
}
