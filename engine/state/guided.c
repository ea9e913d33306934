#include "engine/state/guided.h"

#include "engine/state/internal.h"

struct po_guided_games {
    po_stage *stage;
    po_goal goal;
    po_state from;
    po_bytes saved;
    po_view_hasher hasher;
    uint64_t view;              /* at `from` */
    po_stage_observer observer; /* without `decided`, once the guide is done */
    po_guide *guide;
    bool has_met_root;
    int32_t *move, *proposal;
};

po_status po_guided_create(po_strategy *base, po_goal goal, po_guided_games **games,
                           po_error *error) {
    po_stage *stage;
    PO_TRY(po_imagined_stage(base, PO_ISA_SCALAR, &stage, error));
    const size_t width = po_move_width(&base->scenario->schema);
    *games = g_new(po_guided_games, 1);
    **games = (po_guided_games){.stage = stage,
                                .goal = goal,
                                .move = g_new(int32_t, width),
                                .proposal = g_new(int32_t, width)};
    stage->observer = &(*games)->observer;
    return PO_OK;
}

void po_guided_free(po_guided_games *games) {
    if (!games) return;
    po_stage_free(games->stage);
    free(games->saved.at);
    g_free(games->hasher.items);
    g_free(games->move);
    g_free(games->proposal);
    g_free(games);
}

po_status po_guided_begin(po_guided_games *games, const po_state *from, uint64_t seed,
                          po_error *error) {
    PO_TRY(po_require_seat(from, error));
    const po_stage *real = from->stage;
    games->from = *from;
    games->view = po_hash_view(&games->hasher, from);
    games->saved.count = 0;
    games->stage->abandon = real->abandon;
    games->stage->key = po_key_from_seed(seed);
    return real->game->save ? po_save_game(real, &games->saved, error) : PO_OK;
}

/* Each block of the rules' draws leaves a tag, and begin_game has cleared them. */
static bool is_certain(const po_stage *stage) {
    const po_dice *dice = &stage->rules_dice;
    return !stage->scenario->schema.layout.hidden && !dice->tags[0] &&
           memcmp(dice->tags, dice->tags + 1, (size_t)(dice->blocks - 1) * sizeof *dice->tags) == 0;
}

static po_status consult_guide(po_guided_games *games, po_error *error) {
    po_stage *stage = games->stage;
    const size_t size = po_move_width(&stage->scenario->schema) * sizeof *games->move;
    po_guided_turn turn = {.state = {po_asked_seat(stage, 0), 0, stage},
                           .is_certain = is_certain(stage),
                           .move = games->move};
    turn.is_root = !games->has_met_root && turn.state.turn == games->from.turn &&
                   stage->ask.decision == games->from.stage->ask.decision;
    games->has_met_root |= turn.is_root;
    if (!turn.is_certain) turn.view = po_hash_view(&games->hasher, &turn.state);
    if (turn.is_root && !turn.is_certain && turn.view != games->view)
        return po_fail_for_changed_view(&turn.state, error);

    po_move_get(stage, 0, games->proposal);
    memcpy(turn.move, games->proposal, size);
    PO_TRY(games->guide->decide(games->guide, &turn, error));
    if (memcmp(turn.move, games->proposal, size) == 0) return PO_OK;
    /* A later field may have limits that no view shows. */
    if (po_fields_asked(stage) > 1) po_move_make_legal(&turn.state, turn.move);
    po_move_put(stage, stage->ask.move, 0, turn.move);
    return PO_OK;
}

static void follow_decision(po_stage *stage, void *context) {
    po_guided_games *games = context;
    po_error error;
    if (!po_lane_get(stage->kernels, stage->ask.who, 0)) return;
    if (consult_guide(games, &error) != PO_OK) po_stage_fail(stage, -1, "%s", error.message);
    if (games->guide->is_done) games->observer.decided = NULL;
}

static void begin_game(po_stage *stage, void *context) {
    po_guided_games *games = context;
    games->observer =
        (po_stage_observer){.decided = follow_decision, .restarts = begin_game, .context = games};
    games->has_met_root = games->guide->is_done = false;
    memset(stage->rules_dice.tags, 0, (size_t)stage->rules_dice.blocks * sizeof(uint64_t));
    games->guide->begin(games->guide);
}

static void play_to_the_end(po_stage *stage) {
    /* Asking a script where it stands would cost a replay of its own. If it finds that its question
     * was never described to the observer's stage, it puts it as it passes. */
    stage->ask.who = NULL;
    if (!po_replays_history(stage->scenario)) {
        po_stage_ask(stage);
        if (po_lane_get(stage->kernels, stage->ask.who, 0) && !po_stage_decide(stage)) return;
    }
    while (po_stage_play_lap(stage) == PO_LAP &&
           po_lane_get(stage->kernels, stage->batch.playing, 0)) {
    }
}

po_status po_guided_play(po_guided_games *games, uint64_t number, po_guide *guide,
                         po_guided_result *result, po_error *error) {
    po_stage *stage = games->stage;
    games->guide = guide;
    stage->page = number;
    po_stage_start(stage, 0, 1);
    PO_TRY(po_stage_fill(stage, &games->from, &games->saved, error));
    if (stage->game->redraw)
        stage->game->redraw(stage->scenario->rules, &stage->batch, games->from.turn);
    begin_game(stage, games);
    play_to_the_end(stage);
    if (stage->failed) return PO_FAIL(error, "in an imagined game, %s", stage->error.message);
    if (!games->has_met_root) return po_fail_for_lost_turn(&games->from, error);
    for (int seat = 0; seat < stage->scenario->schema.layout.seats; seat++)
        result->payoffs[seat] = po_state_payoff(&(po_state){.stage = stage}, games->goal, seat);
    result->is_certain = !guide->is_done && is_certain(stage);
    return PO_OK;
}
