/* The quick ways of checking moves: fields that share a budget, as two groups in Power Auction's
 * orders do, and fields that nobody uses. */
#include "tests/support/games.h"

#include "engine/play/legal.h"
#include "engine/play/stage.h"

enum { LANES = 150, TRIES = 40 }; /* several vectors and a part of one, in every instruction set */

/* Changes one number in a move of the real agent, and judges the result field by field. */
typedef struct {
    po_form form;
    const po_agent *honest;
    int field, lane, change;
    bool in_move, illegal; /* some rounds lack some fields */
} forgery;

static forgery forged;

static void judge(po_form *form, int field, const po_field *declared, const po_domain *domain,
                  void *move) {
    forged.in_move |= field == forged.field;
    const po_kernels *kernels = form->stage->kernels;
    if (po_lane_get(kernels, form->ask->who, forged.lane))
        forged.illegal |= !po_legal_allows(po_legal_in_lane(kernels, forged.lane, declared, domain),
                                           po_lane_get(kernels, move, forged.lane));
}

static po_status forge(const void *plan, const po_turn *turn) {
    const po_kernels *kernels = turn->stage->kernels;
    PO_TRY(forged.honest->decide(plan, turn));
    void *column = po_column_at(kernels, turn->move, forged.field);
    po_lane_set(kernels, column, forged.lane,
                po_lane_get(kernels, column, forged.lane) + forged.change);
    forged.in_move = forged.illegal = false;
    forged.form = (po_form){.visit = judge};
    po_stage_walk(turn->stage, turn->ask, &forged.form);
    return PO_OK;
}

/* Returns whether the move was refused. */
static bool try_forgery(po_stage *stage, uint64_t bits) {
    static const int changes[] = {1, 1, 1, -1, 2, 9, 50, 4096, INT16_MAX, INT16_MIN};
    const int fields = stage->scenario->schema.decisions[stage->ask.decision].field_count;
    forged.field = (int)(bits % (uint64_t)fields);
    forged.lane = (int)((bits >> 16) % (uint64_t)stage->lanes);
    forged.change = changes[(bits >> 32) % PO_COUNT(changes)];
    stage->failed = false;
    const bool accepted = po_stage_decide(stage);
    assert_int_equal(accepted, !forged.illegal);
    if (forged.illegal) {
        assert_contains(stage->error.message, "made an illegal move");
        assert_int_equal(stage->failed_game, forged.lane);
    } else if (forged.in_move && !po_lane_get(stage->kernels, stage->ask.who, forged.lane)) {
        const void *column = po_column_at(stage->kernels, stage->ask.move, forged.field);
        assert_int_equal(po_lane_get(stage->kernels, column, forged.lane), 0);
    }
    return forged.illegal;
}

static void forge_throughout(const po_scenario *scenario, po_isa isa) {
    po_stage *stage = NULL;
    po_error error;
    assert_ok(po_stage_create(scenario, NULL, isa, &stage, &error), error);
    forged.honest = stage->seated[0].agent;
    po_agent forger = *forged.honest;
    forger.decide = forge;
    uint64_t tried = 0, refused = 0;
    po_stage_start(stage, 0, isa == PO_ISA_SCALAR ? 1 : LANES);
    for (po_step step; (step = po_stage_advance(stage)) != PO_DONE;) {
        if (step == PO_LAP) continue;
        stage->seated[0].agent = &forger;
        for (int i = 0; i < TRIES; i++) refused += try_forgery(stage, po_mix(++tried));
        stage->seated[0].agent = forged.honest;
        stage->failed = false;
        assert_true(po_stage_decide(stage));
    }
    assert_in_range(refused, tried / 10, tried - tried / 20);
    po_stage_free(stage);
}

static void a_move_is_refused_exactly_when_one_of_its_fields_is_illegal(void **state) {
    (void)state;
    static const char *const cases[] = {":split:attack=60,defend=40", ":split:purge_above=1000",
                                        "purge_cost=0 :split:purge_above=1000",
                                        "players=3 health=30 :split:attack=10,purge_above=0"};
    for (int i = 0; i < PO_COUNT(cases); i++) {
        po_scenario *scenario = scenario_from("power-auction %s", cases[i]);
        for (int isa = 0; isa < PO_ISA_COUNT; isa++)
            if (po_isa_available((po_isa)isa)) forge_throughout(scenario, (po_isa)isa);
        po_scenario_free(scenario);
    }
}

static void check_zeros(const po_kernels *kernels) {
    char *who = aligned_alloc(64, 64 * kernels->column_bytes);
    require(who, "out of memory");
    void *move = po_column_at(kernels, who, 1), *limit = po_column_at(kernels, who, 2);
    const int last = kernels->column_lanes - 1, vectors = po_vectors_for(kernels, last + 1);
    const struct {
        po_domain domain;
        int allows_0, refuses_0;
    } cases[] = {{{.low = limit}, 0, 1}, {{.high = limit}, 0, -1}, {{.options = limit}, 3, 6}};
    for (int i = 0; i < 2 * PO_COUNT(cases); i++) {
        const bool asked = i % 2;
        for (int lane = 0; lane <= last; lane++) {
            po_lane_set(kernels, who, lane, -(lane < last || asked));
            po_lane_set(kernels, move, lane, 0);
            po_lane_set(kernels, limit, lane,
                        lane < last ? cases[i / 2].allows_0 : cases[i / 2].refuses_0);
        }
        assert_int_equal(
            kernels->check(&(po_field){.high = 3}, &cases[i / 2].domain, who, vectors, move),
            asked ? last : -1);
    }
    assert_int_equal(
        kernels->check(&(po_field){.low = 1, .high = 3}, &(po_domain){0}, who, vectors, move), 0);
    free(who);
}

static void a_field_of_zeros_is_refused_where_0_is_not_allowed(void **state) {
    (void)state;
    for (int isa = 0; isa < PO_ISA_COUNT; isa++)
        for (int bits = 16; bits <= 32 && po_isa_available((po_isa)isa); bits += 16)
            check_zeros(po_kernels_for((po_isa)isa, bits));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_move_is_refused_exactly_when_one_of_its_fields_is_illegal),
        cmocka_unit_test(a_field_of_zeros_is_refused_where_0_is_not_allowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
