#include "tests/scripting/scripts.h"

#include "bench/references/scenarios.h"
#include "engine/values/values.h"
#include "solvers/exact.h"
#include <fnmatch.h>
#include <stdio.h>

enum { MOST_FILES = 8 };

typedef struct {
    scripts request;
    char *read[MOST_FILES];
    int count;
} folder;

static po_status read_script(void *context, const char *path, const char **bytes, size_t *size,
                             po_error *error) {
    folder *files = context;
    *bytes = strcmp(path, "game.lua") == 0    ? files->request.game
             : strcmp(path, "agent.lua") == 0 ? files->request.agent
                                              : NULL;
    if (*bytes) {
        *size = strlen(*bytes);
        return PO_OK;
    }
    char in_tree[1024];
    snprintf(in_tree, sizeof in_tree, "%s/%s", SOURCE_DIR, path);
    require(files->count < MOST_FILES, "too many files");
    PO_TRY(po_read_file(in_tree, &files->read[files->count], size, error));
    *bytes = files->read[files->count++];
    return PO_OK;
}

static po_status build(scripts request, po_scenario **scenario, po_error *error) {
    ref_words words;
    ref_read_words(request.words ? request.words : "game.lua", &words);
    folder files = {request};
    words.recipe.files = &(po_file_source){read_script, &files};
    po_status status = po_catalog_build(&words.recipe, scenario, error);
    while (files.count > 0) free(files.read[--files.count]);
    return status;
}

po_scenario *scenario_of(scripts request) {
    po_scenario *scenario = NULL;
    po_error error;
    assert_ok(build(request, &scenario, &error), error);
    return scenario;
}

double script_mean(scripts request, uint64_t games, const char *quantity) {
    po_scenario *scenario = scenario_of(request);
    po_tally *tally = tally_of(scenario, games);
    double mean = mean_in(scenario, tally, quantity);
    po_tally_free(tally);
    po_scenario_free(scenario);
    return mean;
}

static po_status play(scripts request, uint64_t games, po_isa isa, int threads, uint64_t *digest,
                      po_error *error) {
    po_scenario *scenario = scenario_of(request);
    po_tally *tally = po_tally_for(&scenario->schema);
    po_status status = po_play_range(scenario, 1, 0, games, isa, threads, tally, error);
    *digest = po_tally_digest(tally);
    po_tally_free(tally);
    po_scenario_free(scenario);
    return status;
}

uint64_t script_digest(scripts request, uint64_t games, po_isa isa, int threads) {
    uint64_t digest = 0;
    po_error error;
    assert_ok(play(request, games, isa, threads, &digest, &error), error);
    return digest;
}

double script_exactly(scripts request, const char *quantity) {
    po_scenario *scenario = scenario_of(request);
    po_evaluation *evaluation = NULL;
    po_error error;
    assert_ok(po_evaluate(scenario, &(po_exact_limits){0}, &evaluation, &error), error);
    int outcome = po_find_outcome(&scenario->schema, quantity);
    require(outcome >= 0 || strcmp(quantity, "win.1") == 0, "there is no quantity %s", quantity);
    double value =
        outcome < 0 ? po_evaluation_share(evaluation, 1)
                    : evaluation->means[outcome] * scenario->schema.outcomes[outcome].metric.step;
    po_evaluation_free(evaluation);
    po_scenario_free(scenario);
    return value;
}

static void assert_message(const po_error *error, const char *pattern) {
    require(fnmatch(pattern, error->message, FNM_NOESCAPE) == 0, "\"%s\" is not \"%s\"",
            error->message, pattern);
}

void assert_script_refused(scripts request, const char *message) {
    po_scenario *scenario = NULL;
    po_error error;
    require(build(request, &scenario, &error) == PO_BAD_INPUT, "accepted in spite of: %s", message);
    assert_message(&error, message);
}

void assert_script_fails(scripts request, const char *message) {
    uint64_t digest = 0;
    po_error error;
    require(play(request, 200, po_isa_best(), 1, &digest, &error) == PO_FAILED,
            "played in spite of: %s", message);
    assert_message(&error, message);
}
