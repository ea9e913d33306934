/* What all searches through imagined games share: who may have them, and the check of a redraw. */
#include "engine/state/internal.h"
#include "engine/state/secrets.h"
#include "engine/state/walk.h"

/* A view that passes the second, as one that contains itself may, counts as showing nothing. */
enum { MOST_ITEMS_IN_TABLE = 10000, MOST_ITEMS = 30000, MOST_DEPTH = 8 };

po_status po_require_imagining(const po_scenario *scenario, const char *agent, po_error *error) {
    g_autofree char *purpose = g_strdup_printf("be played by %s", agent);
    PO_TRY(po_require_snapshots(scenario, purpose, error));
    po_warn_of_secrets(scenario);
    if (!scenario->schema.layout.hidden || scenario->game->redraw) return PO_OK;
    return PO_REFUSE(error,
                     "agent %s cannot play %s: the game hides something from a seat, and cannot "
                     "draw it anew, so a search would see it%s",
                     agent, scenario->game->name,
                     *po_hidden_advice(scenario)
                         ? po_hidden_advice(scenario)
                         : "; give it a `redraw`, or train a player with 'playout learn'");
}

po_status po_imagined_stage(po_strategy *base, po_isa isa, po_stage **stage, po_error *error) {
    po_strategy *seats[PO_MAX_SEATS];
    for (int seat = 0; seat < PO_MAX_SEATS; seat++) seats[seat] = base;
    PO_TRY(po_require_snapshots(base->scenario, "be imagined", error));
    PO_TRY(po_require_redraw(base->scenario, error));
    PO_TRY(po_stage_create(base->scenario, seats, isa, stage, error));
    (*stage)->imagined = true;
    return PO_OK;
}

/* A sum, since the items come in no order. */
static uint64_t hash_table(po_view_hasher *hasher, const po_view_walk *walk, uintptr_t table,
                           int depth) {
    if (!table || depth == MOST_DEPTH || hasher->count > MOST_ITEMS) return 0;
    po_view_item *item = (po_view_item *)hasher->items + hasher->count;
    int count = po_view_list(walk, table, item, MOST_ITEMS_IN_TABLE);
    hasher->count += count;
    uint64_t sum = 0;
    for (; count > 0; count--, item++) {
        const uint64_t value = item->kind == PO_ITEM_TABLE
                                   ? hash_table(hasher, walk, item->table, depth + 1)
                                   : item->word;
        sum += po_mix((item->key * 0x9E3779B97F4A7C15 + item->kind) ^ po_mix(value));
    }
    return sum;
}

uint64_t po_hash_view(po_view_hasher *hasher, const po_state *state) {
    if (!hasher->items) hasher->items = g_new(po_view_item, MOST_ITEMS + MOST_ITEMS_IN_TABLE);
    hasher->count = 0;
    po_view_walk walk;
    po_view_open(state, &walk);
    const uint64_t view = hash_table(hasher, &walk, walk.view, 0),
                   moves = hash_table(hasher, &walk, walk.moves, 0);
    po_view_close(&walk);
    const uint64_t shown = hasher->count > MOST_ITEMS ? 0 : po_mix(view) + moves;
    const po_fingerprint question = {
        shown, (uint32_t)(po_state_decision(state) << 16 | po_state_role(state))};
    return po_append_domains(question, state, NULL).high;
}

po_status po_fail_for_changed_view(const po_state *state, po_error *error) {
    const po_scenario *scenario = state->stage->scenario;
    return PO_FAIL(error,
                   "the redraw of %s changed the view or the legal moves of seat %d at '%s'; it "
                   "must deal anew only what that seat cannot see",
                   scenario->game->name, state->turn + 1,
                   scenario->schema.decisions[po_state_decision(state)].decision.name);
}

po_status po_fail_for_lost_turn(const po_state *from, po_error *error) {
    return PO_FAIL(error, "after its redraw, %s did not ask seat %d again", from->stage->game->name,
                   from->turn + 1);
}
