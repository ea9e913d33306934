#include "tests/support/games.h"

#include "bench/references/scenarios.h"

typedef struct {
    int *fields;
    size_t length, capacity, read;
} move_list;

typedef struct {
    ref_game game;
    const char *words;
    const po_schema *schema;
    move_list moves[PO_MAX_SEATS][PO_MAX_DECISIONS];
    int32_t *outcomes; /* the engine's, a row for each game */
    int *places;
} trial;

static po_status keep_outcomes(void *context, const po_outcomes *outcomes, po_error *error) {
    (void)error;
    trial *run = context;
    int32_t values[PO_MAX_LANES];
    size_t width = (size_t)run->schema->outcome_count;
    for (size_t outcome = 0; outcome < width; outcome++) {
        po_outcomes_read(outcomes, (int)outcome, values);
        for (int row = 0; row < outcomes->count; row++)
            run->outcomes[po_outcomes_game(outcomes, row) * width + outcome] = values[row];
    }
    return PO_OK;
}

static void play_in_batches(trial *run, const po_scenario *scenario, int games) {
    po_player *player = NULL;
    po_error error;
    assert_ok(po_player_create(scenario, po_isa_best(), &player, &error), error);
    po_job job = {
        .seed = TEST_SEED, .count = (uint64_t)games, .take = keep_outcomes, .context = run};
    require(po_player_play(player, &job, &error) == PO_OK, "%s: %s", run->words, error.message);
    po_player_free(player);
}

static void record_move(trial *run, const po_stage *stage) {
    const po_ask *ask = &stage->ask;
    move_list *list = &run->moves[ask->seats ? po_lane_get(stage->kernels, ask->seats, 0)
                                             : ask->seat][ask->decision];
    int fields = run->schema->decisions[ask->decision].field_count;
    if (list->length + (size_t)fields > list->capacity) {
        list->capacity = 2 * (list->length + (size_t)fields);
        int *grown = realloc(list->fields, list->capacity * sizeof *grown);
        require(grown, "out of memory");
        list->fields = grown;
    }
    for (int field = 0; field < fields; field++)
        list->fields[list->length++] =
            po_lane_get(stage->kernels, po_column_at(stage->kernels, ask->move, field), 0);
}

static void record_game(trial *run, po_stage *stage, int game) {
    for (int seat = 0; seat < run->schema->layout.seats; seat++)
        for (int decision = 0; decision < run->schema->decision_count; decision++)
            run->moves[seat][decision].length = 0;
    stage->page = (uint64_t)(game - game % PO_PAGE_GAMES);
    po_stage_start(stage, game % PO_PAGE_GAMES, 1);
    for (po_step step = PO_LAP; step != PO_DONE && stage->kernels->any(stage->batch.playing, 1);) {
        step = po_stage_advance(stage);
        require(step != PO_STOPPED && (step != PO_ASK || po_stage_decide(stage)), "%s",
                stage->error.message);
        if (step == PO_ASK) record_move(run, stage);
    }
}

static const int *next_move(ref_game *game, int seat, int decision) {
    trial *run = (trial *)game;
    move_list *list = &run->moves[seat][decision];
    require(list->read < list->length,
            "%s, game %d: the reference asks seat %d for one %s more than the engine", run->words,
            (int)game->index, seat + 1, run->schema->decisions[decision].decision.name);
    list->read += (size_t)run->schema->decisions[decision].field_count;
    return list->fields + list->read - run->schema->decisions[decision].field_count;
}

static void compare_game(trial *run, const ref_rules *rules, const void *setup, const char *how) {
    ref_game *game = &run->game;
    for (int seat = 0; seat < run->schema->layout.seats; seat++)
        for (int decision = 0; decision < run->schema->decision_count; decision++)
            run->moves[seat][decision].read = 0;
    game->illegal = NULL;
    rules->play(setup, game);
    require(!game->illegal, "%s, game %d: the engine allowed a move that breaks: %s", run->words,
            (int)game->index, game->illegal);
    for (int outcome = 0; outcome < run->schema->outcome_count; outcome++) {
        int32_t engine =
            run->outcomes[game->index * (size_t)run->schema->outcome_count + (size_t)outcome];
        int32_t reference = outcome == PO_OUTCOME_WINNERS  ? (int32_t)game->winners
                            : outcome == PO_OUTCOME_CAPPED ? game->capped
                                                           : game->metrics[run->places[outcome]];
        require(engine == reference,
                "%s, game %d, %s: %s is %d in the engine and %d in the reference", run->words,
                (int)game->index, how, run->schema->outcomes[outcome].name, engine, reference);
    }
}

static void compare_games(trial *run, const po_scenario *scenario, const po_recipe *recipe,
                          int games) {
    const ref_rules *rules = ref_rules_for(scenario);
    require(rules, "%s has no reference", scenario->game->name);
    void *recorded = ref_set_up(rules, scenario, recipe, false),
         *own = ref_set_up(rules, scenario, recipe, true);
    for (int outcome = PO_FIRST_METRIC; outcome < run->schema->outcome_count; outcome++) {
        run->places[outcome] = rules->metric_place(recorded, run->schema->outcomes[outcome].name);
        require(run->places[outcome] >= 0, "the reference lacks %s",
                run->schema->outcomes[outcome].name);
    }
    po_stage *stage = NULL;
    po_error error;
    assert_ok(po_stage_create(scenario, NULL, PO_ISA_SCALAR, &stage, &error), error);
    stage->key = run->game.key;
    for (int game = 0; game < games; game++) {
        run->game.index = (uint64_t)game;
        record_game(run, stage, game);
        compare_game(run, rules, recorded, "on recorded moves");
        compare_game(run, rules, own, "with its own agents");
    }
    po_stage_free(stage);
    free(recorded);
    free(own);
}

void assert_agrees_with_reference(const char *words, int games) {
    ref_words read;
    ref_read_words(words, &read);
    po_scenario *scenario = scenario_from("%s", words);
    size_t width = (size_t)scenario->schema.outcome_count;
    trial run = {.game = {.key = po_key_from_seed(TEST_SEED), .next_move = next_move},
                 .words = words,
                 .schema = &scenario->schema,
                 .outcomes = calloc((size_t)games * width, sizeof(int32_t)),
                 .places = calloc(width, sizeof(int))};
    require(run.outcomes && run.places, "out of memory");
    play_in_batches(&run, scenario, games);
    compare_games(&run, scenario, &read.recipe, games);
    for (int seat = 0; seat < PO_MAX_SEATS; seat++)
        for (int decision = 0; decision < PO_MAX_DECISIONS; decision++)
            free(run.moves[seat][decision].fields);
    free(run.outcomes);
    free(run.places);
    po_scenario_free(scenario);
}
