/* The estimate goes through the game level by level, following only a random few of the new
 * positions.
 *
 * Two estimates come of that. Scaling each level by the part that was followed (Knuth, 1975) is
 * right for a tree, and too high where paths merge. Counting the positions that were met once and
 * twice (Chao, 1984) is low where paths merge, and too high for a tree. The lower one holds. */
#include "solvers/graph.h"

#include <math.h>

enum { BEAM = 2048, STEPS_PER_LEVEL = 40000, MOST_STEPS = 3000000, MOST_REPLAYS = 400000 };

/* The positions followed share ancestors, so their paths merge more often than chance would have
 * it. */
enum { MERGE_CORRECTION = 3 };

/* A uniform sample of a level, in random order. */
typedef struct {
    po_bytes kept[BEAM];
    size_t offered;
} beam;

typedef struct {
    uint32_t parent; /* the latest to lead here */
    uint8_t times;   /* up to 3 */
} sighting;

typedef struct {
    po_brancher *brancher;
    beam beams[2], *next;
    po_index index;
    PO_LIST(sighting) sightings;
    double met[4]; /* positions by how many parents led to them */
    uint32_t parent;
    uint64_t random;
} sampler;

static po_status offer(sampler *own, const po_snapshot *position, po_error *error) {
    beam *to = own->next;
    size_t last = to->offered++, place = po_mix(++own->random) % to->offered;
    if (place >= BEAM) return PO_OK;
    if (last < BEAM) {
        po_bytes spare = to->kept[last];
        to->kept[last] = to->kept[place];
        to->kept[place] = spare;
    }
    to->kept[place].count = 0;
    return po_snapshot_copy(position, &to->kept[place], error);
}

static po_status sight(void *context, const po_snapshot *from, const po_branch *branches, int count,
                       po_error *error) {
    (void)from;
    sampler *own = context;
    PO_MAKE_ROOM(own->sightings, (size_t)count, error);
    for (const po_branch *branch = branches; branch < branches + count; branch++) {
        if (branch->to->turn == PO_AT_END) continue;
        uint32_t number;
        PO_TRY(po_index_add(&own->index, branch->key, &number, error));
        if (number == own->sightings.count) {
            own->sightings.at[own->sightings.count++] = (sighting){0};
            PO_TRY(offer(own, branch->to, error));
        }
        sighting *seen = &own->sightings.at[number];
        if (seen->parent == own->parent || seen->times == 3) continue;
        seen->parent = own->parent;
        own->met[seen->times]--;
        own->met[++seen->times]++;
    }
    return PO_OK;
}

static po_status descend(sampler *own, double enough, po_size_estimate *size, po_error *error) {
    po_brancher *brancher = own->brancher;
    const uint64_t last_step =
        brancher->steps +
        (po_replays_history(brancher->search.scenario) ? MOST_REPLAYS : MOST_STEPS);
    double level = 1, scaled = 1;
    own->next = own->beams;
    own->next->offered = 1;
    PO_TRY(po_brancher_start(brancher, &own->next->kept[0], error));
    *size = (po_size_estimate){0};
    while (!size->to_the_end && size->positions <= enough && brancher->steps < last_step) {
        const beam *from = own->next;
        own->next = &own->beams[from == own->beams];
        own->next->offered = 0;
        size_t followed = 0;
        for (uint64_t until = brancher->steps + STEPS_PER_LEVEL;
             followed < from->offered && followed < BEAM && brancher->steps < until; followed++) {
            own->parent++;
            PO_TRY(po_branch_out(brancher, po_snapshot_at(&from->kept[followed], 0), sight, own,
                                 error));
        }
        level *= (double)own->next->offered / (double)followed;
        scaled += level;
        double unmet = MERGE_CORRECTION * own->met[1] * (own->met[1] - 1) / (2 * (own->met[2] + 1));
        *size = (po_size_estimate){fmin(scaled, own->index.count + unmet), size->levels + 1,
                                   own->next->offered == 0};
    }
    return PO_OK;
}

po_status po_estimate_size(po_brancher *brancher, double enough, po_size_estimate *size,
                           po_error *error) {
    sampler *own = g_new0(sampler, 1);
    own->brancher = brancher;
    po_status status = descend(own, enough, size, error);
    for (int i = 0; i < 2 * BEAM; i++) free(own->beams[i / BEAM].kept[i % BEAM].at);
    po_index_release(&own->index);
    free(own->sightings.at);
    g_free(own);
    return status;
}
