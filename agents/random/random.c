/* An agent for any game: each field in turn is uniform among what the earlier ones leave legal. */
#include "engine/play/legal.h"
#include "engine/play/stage.h"
#include <playout/module.h>

enum { FEW_OPTIONS = 8 }; /* worth a loop of their own, which the compiler unrolls */

typedef struct {
    po_form form;
    const po_turn *turn;
} random_form;

static po_status configure(void *plan, po_agent_setup *setup, po_error *error) {
    (void)plan, (void)error;
    for (int decision = 0; decision < setup->schema->decision_count; decision++)
        setup->draws[decision] = setup->schema->decisions[decision].field_count;
    return PO_OK;
}

static __attribute__((noinline)) void choose_among_many(const po_turn *turn, po_draw draw,
                                                        const po_field *declared,
                                                        const po_domain *domain, po_wide *move) {
    PO_EACH (v, turn) {
        po_legal legal[PO_LANES];
        po_wide counts = {0};
        for (int lane = 0; lane < PO_LANES; lane++) {
            legal[lane] =
                po_legal_in_lane(turn->stage->kernels, (int)v * PO_LANES + lane, declared, domain);
            counts[lane] = (po_lane)po_legal_count(legal[lane]);
        }
        const po_wide places = po_below(draw, v, turn->who[v], counts) & turn->who[v];
        for (int lane = 0; lane < PO_LANES; lane++)
            move[v][lane] = (po_lane)po_legal_at(legal[lane], places[lane]);
        move[v] &= turn->who[v];
    }
}

static void choose(po_form *form, int field, const po_field *declared, const po_domain *domain,
                   void *column) {
    const po_turn *turn = ((random_form *)form)->turn;
    const po_draw draw = po_draw_at(turn->dice, field);
    const po_mask *who = turn->who;
    const po_wide *options = domain->options, least = po_all(declared->low),
                  most = po_all(declared->high);
    const int width = declared->high + 1;
    po_wide *move = column;
    if (options && po_option_columns(declared) > 1) {
        choose_among_many(turn, draw, declared, domain, move);
        return;
    }
    if (options) {
        const po_wide declared_bits = po_all((1 << width) - 1);
        if (width <= FEW_OPTIONS)
            PO_EACH (v, turn) {
                const po_wide bits = options[v] & declared_bits,
                              place = po_below(draw, v, who[v], po_small_bit_count(bits));
                move[v] = po_nth_bit(bits, FEW_OPTIONS, place) & who[v];
            }
        else
            PO_EACH (v, turn)
                move[v] = po_one_of(draw, v, who[v], options[v] & declared_bits, width) & who[v];
        return;
    }
    PO_EACH (v, turn) {
        po_wide low = domain->low ? po_max(domain->low[v], least) : least;
        po_wide high = domain->high ? po_min(domain->high[v], most) : most;
        move[v] = (low + po_below(draw, v, who[v], high - low + 1)) & who[v];
    }
}

static po_status decide(const void *plan, const po_turn *turn) {
    (void)plan;
    random_form chooser = {{.visit = choose}, turn};
    if (turn->who == turn->ask->who) {
        po_stage_walk(turn->stage, turn->ask, &chooser.form);
        return PO_OK;
    }
    po_ask own_lanes = *turn->ask;
    own_lanes.who = turn->who;
    own_lanes.move = turn->move;
    po_stage_walk(turn->stage, &own_lanes, &chooser.form);
    return PO_OK;
}

static const po_agent random_agent = {
    .size = sizeof(po_agent),
    .name = "random",
    .help = "any legal move: each of its parts is uniform among what the earlier ones allow",
    .configure = configure,
    .decide = decide,
};

PO_MODULE(.agents = (const po_agent *const[]){&random_agent, NULL});
