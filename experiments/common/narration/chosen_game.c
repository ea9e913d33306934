#include "experiments/common/narration/chosen_game.h"

#include "analysis/render/numbers.h"
#include "analysis/store/store.h"
#include <inttypes.h>
#include <math.h>

enum { USUAL_SEARCH = 1000000, FIRST_STRIDE = 16 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_player, po_player_free)

typedef struct {
    const po_condition *wanted;
    po_game_table *table;
    bool found;
    uint64_t index;
} finding;

static po_status note_first_fit(void *context, const po_outcomes *outcomes, po_error *error) {
    (void)error;
    finding *search = context;
    bool fits[PO_MAX_LANES];
    po_game_table_put(search->table, outcomes, 0);
    po_condition_test(search->wanted, (po_finished_games){search->table, NULL, outcomes->count},
                      fits);
    for (int row = 0; row < outcomes->count; row++)
        if (fits[row] && (!search->found || po_outcomes_game(outcomes, row) < search->index))
            search->found = true, search->index = po_outcomes_game(outcomes, row);
    return PO_OK;
}

static po_status find(po_chosen_game *game, const char *condition, po_isa isa, uint64_t end,
                      po_error *error) {
    g_autoptr(po_condition) wanted = NULL;
    g_autoptr(po_player) player = NULL;
    PO_TRY(po_condition_parse(&game->scenario->schema, condition, &wanted, error));
    PO_TRY(po_player_create(game->scenario, isa, &player, error));
    g_auto(po_game_table) table = po_game_table_for(&game->scenario->schema, isa);
    for (int outcome = 0; outcome < game->scenario->schema.outcome_count; outcome++)
        if (po_condition_reads(wanted, outcome)) po_game_table_keep(&table, outcome);
    po_game_table_allocate(&table, PO_MAX_LANES);
    finding search = {wanted, &table};
    const uint64_t start = game->index;
    po_job job = {game->seed, start, .take = note_first_fit, .context = &search,
                  .abandon = game->host->stop};
    for (; job.first < end && !search.found; job.first += job.count) {
        job.count = MIN(CLAMP(job.first - start, FIRST_STRIDE, PO_PAGE_GAMES), end - job.first);
        PO_TRY(po_player_play(player, &job, error));
        po_inputs_advise(game->inputs, game->host, false);
        if (game->host->progress)
            game->host->progress(
                &(po_progress){"Searching", "games", (double)job.first, (double)end, 0});
    }
    game->index = search.index;
    if (search.found) return PO_OK;
    return PO_FAIL(error, "none of the games from %" PRIu64 " to %" PRIu64 " fits '%s'", start,
                   end - 1, condition);
}

bool po_names_result(const char *source) {
    return g_str_has_suffix(source, ".h5") || g_str_has_suffix(source, ".hdf5") ||
           (!g_str_has_suffix(source, ".lua") && !g_str_has_suffix(source, ".so") &&
            g_file_test(source, G_FILE_TEST_IS_REGULAR));
}

/* The experiment whose games are meant: the file's, or a run; with this command's flags on top. */
static po_status experiment_for(const po_request *request, const po_host *host, po_record **stored,
                                po_request **experiment, po_error *error) {
    const char *source = po_given_text(request, "source");
    if (po_names_result(source)) {
        PO_TRY(po_store_load(source, stored, error));
        if (po_request_restore(host->commands, (*stored)->request, experiment, error) != PO_OK)
            return PO_REFUSE(error, "cannot replay %s: %s", source, error->message);
    } else {
        *experiment = po_request_new(po_find_command(host->commands, "run", error));
        PO_TRY(po_request_add(*experiment, "game", source, error));
    }
    g_autoptr(po_request) flags = po_request_copy(request);
    po_request_remove(flags, "game");
    return po_request_override(*experiment, flags, error);
}

static uint64_t games_in(const po_record *stored, const po_request *experiment) {
    bool counted = stored && g_str_equal(stored->kind, "run") && !stored->partial &&
                   !po_given(experiment, "shard") && !po_given(experiment, "exact");
    return counted ? (uint64_t)json_integer_value(json_object_get(stored->answer, "games"))
                   : po_given_count(experiment, "games", USUAL_SEARCH);
}

/* A run holds only the games that fit its --where. To g_free. */
static char *wanted_in(const po_request *request, const po_request *experiment) {
    const char *find = po_given_text(request, "find"), *where = po_given_text(experiment, "where");
    return where && g_str_equal(experiment->command->name, "run")
               ? g_strdup_printf("(%s) and (%s)", where, find)
               : g_strdup(find);
}

po_status po_choose_game(const po_request *request, const po_host *host, po_chosen_game *game,
                         po_error *error) {
    g_autoptr(po_record) stored = NULL;
    g_autoptr(po_request) experiment = NULL;
    PO_TRY(experiment_for(request, host, &stored, &experiment, error));
    po_inputs *inputs = game->inputs = po_inputs_new(stored);
    inputs->notice = host->notice;
    inputs->guests = host->guests;
    inputs->disk_allowed |= po_given(request, "set") || po_given(request, "agent");
    PO_TRY(po_inputs_compile(inputs, request, host, error));
    g_autoptr(po_setup) setup = NULL;
    PO_TRY(po_setup_read(experiment, inputs, &setup, error));
    PO_TRY(po_setup_build(setup, &game->scenario, error));
    json_auto_t *rules = po_rules_of(game->scenario);
    if (stored)
        PO_TRY(po_check_same_rules(json_object_get(stored->request, "rules"), rules, error));
    po_isa isa = po_isa_best();
    if (po_given(request, "isa")) PO_TRY(po_isa_parse(po_given_text(request, "isa"), &isa, error));

    game->host = host;
    game->seed = po_given_count(experiment, "seed", g_random_int());
    game->index = po_given_count(request, "game", 0);
    uint64_t end = po_given_count(request, "games", games_in(stored, experiment));
    if (game->index >= end &&
        ((stored && g_str_equal(stored->kind, "run")) || po_given(request, "find")))
        return PO_REFUSE(error,
                         "there is no game %" PRIu64 ": the games are 0 to %" PRIu64
                         ", unless --games raises that",
                         game->index, end - 1);
    if (po_given(request, "find")) {
        g_autofree char *wanted = wanted_in(request, experiment);
        PO_TRY(find(game, wanted, isa, end, error));
        po_inputs_advise(inputs, host, true);
    }
    return PO_OK;
}

void po_chosen_game_release(po_chosen_game *game) {
    po_scenario_free(game->scenario);
    po_inputs_free(game->inputs);
}

char *po_chosen_game_heading(const po_chosen_game *game) {
    return g_strdup_printf("Game %" PRIu64 " of %s --seed %" PRIu64, game->index,
                           game->scenario->label, game->seed);
}

typedef struct {
    GString *text;
    json_t *values;
} result;

static po_status tell_result(void *context, const po_outcomes *outcomes, po_error *error) {
    (void)error;
    const result *told = context;
    g_autoptr(GArray) variables = po_variables_of(outcomes->schema);
    g_string_append(told->text, "\nResult\n");
    PO_FOR_ITEMS (po_variable, variable, variables) {
        const po_metric *metric = &outcomes->schema->outcomes[variable->outcome].metric;
        int32_t value = 0;
        po_outcomes_read(outcomes, variable->outcome, &value);
        const int32_t score = po_variable_score(variable, value);
        PO_SET(told->values, variable->name,
               score == PO_NOT_RECORDED ? NAN : score * variable->unit);
        if (score == PO_NOT_RECORDED || (score == 0 && !metric->main)) continue;
        g_autofree char *label = po_metric_label(metric, score);
        g_string_append_printf(told->text, "  %s = %s\n", variable->name,
                               label ? label : po_say_real(score * variable->unit, 0).text);
    }
    return PO_OK;
}

po_status po_narrate_game(const po_chosen_game *game, po_narrator narrator, GString *text,
                          json_t *values, po_error *error) {
    g_autoptr(po_player) player = NULL;
    PO_TRY(po_player_create(game->scenario, PO_ISA_SCALAR, &player, error));
    const po_job job = {game->seed,
                        game->index,
                        1,
                        .take = tell_result,
                        .context = &(result){text, values},
                        .narrator = narrator,
                        .abandon = game->host->stop};
    return po_player_play(player, &job, error);
}
