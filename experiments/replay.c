/* Narrates one game, which it finds by its index or by a condition. */
#include "analysis/render/numbers.h"
#include "analysis/store/store.h"
#include "engine/play/player.h"
#include "engine/text.h"
#include "runner/context.h"
#include <inttypes.h>
#include <math.h>

enum { USUAL_SEARCH = 1000000, FIRST_STRIDE = 16 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_player, po_player_free)

typedef struct {
    const po_scenario *scenario;
    uint64_t seed, index;
    const po_host *host;
    const po_inputs *inputs;
    const po_condition *wanted;
    bool found;
    GString *text;
    json_t *answer;
} replaying;

static po_status note_first_fit(void *context, const po_outcomes *outcomes, po_error *error) {
    (void)error;
    replaying *replay = context;
    bool fits[PO_MAX_LANES];
    po_condition_test(replay->wanted, outcomes, fits);
    for (int row = 0; row < outcomes->count; row++)
        if (fits[row] && (!replay->found || po_outcomes_game(outcomes, row) < replay->index))
            replay->found = true, replay->index = po_outcomes_game(outcomes, row);
    return PO_OK;
}

static po_status find(replaying *replay, const char *condition, po_isa isa, uint64_t end,
                      po_error *error) {
    g_autoptr(po_condition) wanted = NULL;
    g_autoptr(po_player) player = NULL;
    PO_TRY(po_condition_parse(&replay->scenario->schema, condition, &wanted, error));
    PO_TRY(po_player_create(replay->scenario, isa, &player, error));
    replay->wanted = wanted;
    const uint64_t start = replay->index;
    po_job job = {replay->seed, start, .take = note_first_fit, .context = replay,
                  .abandon = replay->host->stop};
    for (; job.first < end && !replay->found; job.first += job.count) {
        job.count = MIN(CLAMP(job.first - start, FIRST_STRIDE, PO_PAGE_GAMES), end - job.first);
        PO_TRY(po_player_play(player, &job, error));
        po_inputs_advise(replay->inputs, replay->host, false);
        if (replay->host->progress)
            replay->host->progress(
                &(po_progress){"Searching", "games", (double)job.first, (double)end, 0});
    }
    replay->wanted = NULL;
    if (replay->found) return PO_OK;
    return PO_FAIL(error, "none of the games from %" PRIu64 " to %" PRIu64 " fits '%s'", start,
                   end - 1, condition);
}

/* A script's words must not steer the terminal. */
static void tell(void *context, const char *line) {
    replaying *replay = context;
    g_autofree char *valid = g_utf8_make_valid(line, -1);
    json_array_append_new(json_object_get(replay->answer, "narration"), json_string(valid));
    g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
    for (char **own = lines; *own; own++) po_sanitize(*own);
    g_autofree char *shown = g_strjoinv("\n", lines);
    g_string_append_printf(replay->text, "%s\n", shown);
}

static po_status tell_result(void *context, const po_outcomes *outcomes, po_error *error) {
    (void)error;
    replaying *replay = context;
    g_autoptr(GArray) variables = po_variables_of(outcomes->schema);
    json_t *values = json_object();
    g_string_append(replay->text, "\nResult\n");
    PO_FOR_ITEMS (po_variable, variable, variables) {
        const po_metric *metric = &outcomes->schema->outcomes[variable->outcome].metric;
        int32_t score = 0;
        po_variable_scores(variable, outcomes, &score);
        PO_SET(values, variable->name, score == PO_NOT_RECORDED ? NAN : score * variable->unit);
        if (score == PO_NOT_RECORDED || (score == 0 && !metric->main)) continue;
        g_autofree char *label = po_metric_label(metric, score);
        g_string_append_printf(replay->text, "  %s = %s\n", variable->name,
                               label ? label : po_say_real(score * variable->unit, 0).text);
    }
    PO_SET(replay->answer, "values", values);
    return PO_OK;
}

static po_status narrate(replaying *replay, po_reply *reply, po_error *error) {
    g_autoptr(po_player) player = NULL;
    PO_TRY(po_player_create(replay->scenario, PO_ISA_SCALAR, &player, error));
    g_autofree char *seed = g_strdup_printf("%" PRIu64, replay->seed);
    reply->record = po_record_create("replay", "Game %" PRIu64, replay->index);
    replay->answer = reply->record->answer;
    json_t *index = replay->index <= INT64_MAX ? json_integer((json_int_t)replay->index)
                                               : json_sprintf("%" PRIu64, replay->index);
    PO_SET(replay->answer, "game", replay->scenario->game->name, "seed", seed, "index", index,
           "narration", json_array());
    replay->text = g_string_new(NULL);
    g_string_printf(replay->text, "Game %" PRIu64 " of %s --seed %s\n\n", replay->index,
                    replay->scenario->label, seed);
    po_job job = {replay->seed,
                  replay->index,
                  1,
                  .take = tell_result,
                  .context = replay,
                  .narrator = {tell, replay},
                  .abandon = replay->host->stop};
    po_status status = po_player_play(player, &job, error);
    reply->text = g_string_free(replay->text, false);
    return status;
}

static bool is_result_file(const char *source) {
    return g_str_has_suffix(source, ".h5") || g_str_has_suffix(source, ".hdf5") ||
           (!g_str_has_suffix(source, ".lua") && !g_str_has_suffix(source, ".so") &&
            g_file_test(source, G_FILE_TEST_IS_REGULAR));
}

/* The experiment whose games are meant: the file's, or a run; with this command's flags on top. */
static po_status experiment_for(const po_request *request, const po_host *host, po_record **stored,
                                po_request **experiment, po_error *error) {
    const char *source = po_given_text(request, "source");
    if (is_result_file(source)) {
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

static po_status run_replay(const po_request *request, const po_host *host, po_reply *reply,
                            po_error *error) {
    g_autoptr(po_record) stored = NULL;
    g_autoptr(po_request) experiment = NULL;
    PO_TRY(experiment_for(request, host, &stored, &experiment, error));
    g_autoptr(po_inputs) inputs = po_inputs_new(stored);
    inputs->notice = host->notice;
    inputs->disk_allowed |= po_given(request, "set") || po_given(request, "agent");
    PO_TRY(po_inputs_compile(inputs, request, host, error));
    g_autoptr(po_setup) setup = NULL;
    g_autoptr(po_scenario) scenario = NULL;
    PO_TRY(po_setup_read(experiment, inputs, &setup, error));
    PO_TRY(po_setup_build(setup, &scenario, error));
    json_auto_t *rules = po_rules_of(scenario);
    if (stored)
        PO_TRY(po_check_same_rules(json_object_get(stored->request, "rules"), rules, error));
    po_isa isa = po_isa_best();
    if (po_given(request, "isa")) PO_TRY(po_isa_parse(po_given_text(request, "isa"), &isa, error));

    replaying replay = {scenario, po_given_count(experiment, "seed", g_random_int()),
                        po_given_count(request, "game", 0), host, inputs};
    uint64_t end = po_given_count(request, "games", games_in(stored, experiment));
    if (replay.index >= end &&
        ((stored && g_str_equal(stored->kind, "run")) || po_given(request, "find")))
        return PO_REFUSE(error,
                         "there is no game %" PRIu64 ": the games are 0 to %" PRIu64
                         ", unless --games raises that",
                         replay.index, end - 1);
    if (po_given(request, "find")) {
        g_autofree char *wanted = wanted_in(request, experiment);
        PO_TRY(find(&replay, wanted, isa, end, error));
        po_inputs_advise(inputs, host, true);
    }
    return narrate(&replay, reply, error);
}

const po_command po_replay_command = {
    .name = "replay",
    .summary = "narrate one game, chosen by its index or by a condition",
    .details = "The same scenario, seed and index always give the same game. For a file that "
               "varied the game or the agents, --set and --agent pick the variant.",
    .examples =
        "playout replay fight.h5 --game 4711\nplayout replay fight.h5 --find 'rounds<2'\nplayout "
        "replay dragonslayer --agent random --seed 7 --find 'instant_wins and fights=1'",
    .groups = PO_OPTIONS_RULES | PO_OPTIONS_SEATS | PO_OPTIONS_SEED | PO_OPTIONS_MACHINE,
    .options =
        (const po_option[]){
            {"source", PO_TAKES_PATH, "FILE.h5|GAME", "a stored result, or a game as for run",
             .bare = true, .required = true},
            {"game", PO_TAKES_COUNT, "INDEX",
             "which game, counted from 0; with --find, where to start"},
            {"find", PO_TAKES_TEXT, "CONDITION", "the first game that fits"},
            {"games", PO_TAKES_COUNT, "N", "how far --find looks; default: the file's games, or 1M",
             1, PO_MOST_GAMES},
            {"json", PO_TAKES_NOTHING, NULL, "print JSON"},
            {0}},
    .act = run_replay,
};
