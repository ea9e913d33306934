/* Goes through a game's tree depth first, after a sample has shown that it can. */
#include "solvers/equilibrium/builder.h"

#include "solvers/graph.h"
#include <math.h>

enum { DEEPEST = 2000, STEPS_PER_REPORT = 4096 };
enum { BEAM = 64, STEPS_PER_PROBE = 1024 };
/* A sample may be too high, so it refuses only a game that seems well beyond the limit. */
#define SAMPLE_MARGIN 1.5

/* Less likely paths are not followed, so that "roll until" ends. */
#define NEGLIGIBLE 1e-18

/* A position that has yet to be expanded. */
typedef struct {
    po_history_so_far history;
    size_t snapshot;
    uint32_t first_sequence; /* of the seat to move; 0 if it is not free or has no choice */
    int depth;
} open_position;

typedef struct {
    po_bytes snapshot;
    double chance;
    double weight; /* how many positions it stood for when it was offered */
    int depth;
} sampled_position;

typedef struct {
    sampled_position kept[BEAM];
    size_t offered;
} level_sample;

typedef struct {
    po_successors walk; /* first, so that `visit` can reach the rest */
    po_form_builder *builder;
    po_enumeration search;
    po_state *state;
    po_key_plan key_plan;
    PO_LIST(open_position) open;
    po_bytes snapshots;
    uint64_t steps, random;
    bool is_probing;

    /* The position in hand. Its successors follow `first_child` in `open`. */
    open_position from;
    po_bytes origin;
    size_t first_child;
    po_index children;
    const int32_t *move;
    uint32_t moves;   /* that a free seat has begun to try */
    double covered;   /* the sum of the successors' chances */
    uint64_t visited; /* successors, before equal ones are joined */
    uint64_t endings;
} walker;

static bool is_free(const walker *own, int turn) {
    return turn >= 0 && own->walk.free_seats >> turn & 1;
}

/* An agent's dice and the rules' often have many ways to one position. A script that names its own
 * positions may leave something out, so it is not relied on. */
static po_status find_twin(walker *own, const po_state *state, open_position **twin,
                           po_error *error) {
    *twin = NULL;
    if (own->search.scenario->library->names_position) return PO_OK;
    po_fingerprint key;
    uint32_t number;
    PO_TRY(po_state_key(state, &own->key_plan, &key, error));
    PO_TRY(po_index_add(&own->children, po_fingerprint_append(key, own->moves), &number, error));
    if (own->first_child + number < own->open.count)
        *twin = &own->open.at[own->first_child + number];
    return PO_OK;
}

static po_status add_position(walker *own, const po_state *state, const po_history_so_far *history,
                              po_error *error) {
    open_position *twin, position = {*history, own->snapshots.count, 0, own->from.depth + 1};
    PO_TRY(find_twin(own, state, &twin, error));
    if (twin) {
        twin->history.chance += history->chance;
        return PO_OK;
    }
    if (!own->is_probing && is_free(own, state->turn))
        PO_TRY(po_form_add_decision(own->builder, state, history, &position.first_sequence, error));
    PO_MAKE_ROOM(own->open, 1, error);
    own->open.at[own->open.count++] = position;
    return po_state_save(state, &own->snapshots, error);
}

static uint64_t positions_found(const walker *own) {
    return own->open.count - own->first_child + own->endings;
}

static po_status visit(po_successors *walk, const po_state *state, po_error *error) {
    walker *own = (walker *)walk;
    const int seat = po_snapshot_at(&own->origin, 0)->turn;
    const uint64_t positions = own->builder->form->positions + positions_found(own);
    if (own->is_probing && own->visited++ == STEPS_PER_PROBE) return PO_BAD_INPUT;
    if (!own->is_probing && positions >= own->search.limits.most_positions)
        return po_refuse_size(&own->search, error, "it has more than the limit of %.0f positions",
                              (double)own->search.limits.most_positions);
    if (++own->steps % STEPS_PER_REPORT == 0)
        PO_TRY(po_enumeration_report(&own->search, positions, error));

    po_history_so_far history = own->from.history;
    own->moves += is_free(own, seat) && walk->move != own->move;
    own->move = walk->move;
    own->covered += walk->probability;
    history.chance *= walk->probability;
    if (own->from.first_sequence)
        history.sequences[seat] = (int32_t)(own->from.first_sequence + own->moves - 1);
    if (state->turn != PO_AT_END) return add_position(own, state, &history, error);
    own->endings++;
    return own->is_probing ? PO_OK : po_form_add_ending(own->builder, state, &history, error);
}

/* Replaces the last open position by its successors. */
static po_status expand(walker *own, po_error *error) {
    own->from = own->open.at[--own->open.count];
    own->origin.count = 0;
    PO_TRY(
        po_snapshot_copy(po_snapshot_at(&own->snapshots, own->from.snapshot), &own->origin, error));
    own->snapshots.count = own->from.snapshot;
    own->first_child = own->open.count;
    own->move = NULL;
    own->moves = 0;
    own->covered = 0;
    own->visited = own->endings = 0;
    po_index_release(&own->children);
    if (own->from.history.chance < NEGLIGIBLE) return PO_OK;
    if (own->from.depth == DEEPEST)
        return po_refuse_size(&own->search, error, "a game can take more than %d steps", DEEPEST);
    const po_status status =
        po_state_successors(own->state, po_snapshot_at(&own->origin, 0), &own->walk, error);
    if (own->walk.too_many) return po_refuse_size(&own->search, error, "%s", error->message);
    return own->visited > STEPS_PER_PROBE ? PO_OK : status;
}

/* Makes it the only open position. NULL stands for the start of the game. */
static po_status open_only(walker *own, const sampled_position *sampled, po_error *error) {
    open_position position = {.history.chance = sampled ? sampled->chance : 1,
                              .depth = sampled ? sampled->depth : 0};
    for (int seat = 0; seat < PO_MAX_SEATS; seat++) position.history.sequences[seat] = seat;
    own->open.count = own->snapshots.count = 0;
    PO_MAKE_ROOM(own->open, 1, error);
    own->open.at[own->open.count++] = position;
    if (sampled)
        return po_snapshot_copy(po_snapshot_at(&sampled->snapshot, 0), &own->snapshots, error);
    po_state_reset(own->state);
    return po_state_save(own->state, &own->snapshots, error);
}

/* Counts the successors of a position that stands for `weight` of them, and offers them to the next
 * level's sample. */
static po_status probe(walker *own, const sampled_position *from, double weight, level_sample *next,
                       double *size, po_error *error) {
    PO_TRY(open_only(own, from, error));
    PO_TRY(expand(own, error));
    /* Where there were too many successors to see, the rest are taken to be like the first. */
    if (own->visited > STEPS_PER_PROBE) weight *= MAX(own->moves, 1) / own->covered;
    *size += weight * (double)positions_found(own);
    for (size_t i = 0; i < own->open.count; i++) {
        const open_position *child = &own->open.at[i];
        const size_t offered = next->offered++,
                     place = offered < BEAM ? offered : po_mix(++own->random) % next->offered;
        if (place >= BEAM) continue;
        sampled_position *kept = &next->kept[place];
        *kept = (sampled_position){kept->snapshot, child->history.chance, weight, child->depth};
        kept->snapshot.count = 0;
        PO_TRY(po_snapshot_copy(po_snapshot_at(&own->snapshots, child->snapshot), &kept->snapshot,
                                error));
    }
    return PO_OK;
}

/* Follows a random few of each level's positions, which stand for the rest (Knuth, 1975). */
static po_status sample_size(walker *own, level_sample *levels, double enough, double *size,
                             po_error *error) {
    PO_TRY(probe(own, NULL, 1, levels, size, error));
    for (level_sample *level = levels, *next; level->offered > 0 && *size <= enough; level = next) {
        const size_t kept = MIN(level->offered, BEAM);
        next = &levels[level == levels];
        next->offered = 0;
        for (size_t i = 0; i < kept && *size <= enough; i++)
            PO_TRY(probe(own, &level->kept[i],
                         level->kept[i].weight * (double)level->offered / (double)kept, next, size,
                         error));
    }
    return PO_OK;
}

static po_status check_size(walker *own, po_error *error) {
    const double most = (double)own->search.limits.most_positions;
    level_sample levels[2] = {0};
    double size = 0;
    own->is_probing = true;
    const po_status status = sample_size(own, levels, SAMPLE_MARGIN * most, &size, error);
    own->is_probing = false;
    for (int i = 0; i < 2 * BEAM; i++) free(levels[i / BEAM].kept[i % BEAM].snapshot.at);
    if (status != PO_OK || size <= SAMPLE_MARGIN * most) return status;
    return po_refuse_size(&own->search, error,
                          "by a sample, it has more than the limit of %.0f positions", most);
}

static po_status walk_all(walker *own, po_error *error) {
    PO_TRY(check_size(own, error));
    PO_TRY(open_only(own, NULL, error));
    while (own->open.count > 0) {
        PO_TRY(expand(own, error));
        own->builder->form->positions += positions_found(own);
    }
    return PO_OK;
}

po_status po_walk_tree(po_form_builder *builder, po_error *error) {
    const po_problem *problem = builder->problem;
    walker own = {{builder->free_seats, visit},
                  builder,
                  {builder->scenario, .limits = problem->limits, .verb = "solve",
                   .advice = "; --max-positions raises the limit, 'playout learn' trains a player "
                             "for a game of any size, and the agent mcts searches one"},
                  .key_plan = {PO_WITH_SUMS, .notes = true}};
    if (!problem->limits.most_positions) own.search.limits.most_positions = PO_MOST_TREE_POSITIONS;
    PO_TRY(po_state_create(builder->scenario,
                           (po_state_options){problem->agents, .recall = builder->free_seats != 0},
                           &own.state, error));
    po_key_plan_prepare(&own.key_plan, builder->scenario);
    const po_status status = walk_all(&own, error);
    po_state_free(own.state);
    g_free(own.key_plan.words);
    free(own.open.at);
    free(own.snapshots.at);
    free(own.origin.at);
    po_index_release(&own.children);
    return status;
}
