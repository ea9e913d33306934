#include "tests/support/games.h"

#include "bench/references/scenarios.h"
#include <stdio.h>

po_scenario *scenario_from(const char *words_format, ...) {
    ref_words words;
    char text[sizeof words.text];
    va_list arguments;
    va_start(arguments, words_format);
    (void)vsnprintf(text, sizeof text, words_format, arguments);
    va_end(arguments);
    ref_read_words(text, &words);
    po_scenario *scenario = NULL;
    po_error error;
    require(po_catalog_build(&words.recipe, &scenario, &error) == PO_OK, "%s: %s", text,
            error.message);
    return scenario;
}

void assert_refused(const char *words, const char *part_of_message) {
    ref_words read;
    ref_read_words(words, &read);
    po_scenario *scenario = NULL;
    po_error error;
    require(po_catalog_build(&read.recipe, &scenario, &error) == PO_BAD_INPUT, "%s is accepted",
            words);
    assert_contains(error.message, part_of_message);
}

po_tally *tally_of(const po_scenario *scenario, uint64_t games) {
    po_tally *tally = po_tally_for(&scenario->schema);
    po_error error;
    assert_ok(po_play_range(scenario, TEST_SEED, 0, games, po_isa_best(), 1, tally, &error), error);
    return tally;
}

typedef struct {
    double mean, standard_error;
} measure;

static measure measure_in(const po_scenario *scenario, const po_tally *tally,
                          const char *quantity) {
    bool is_win = strncmp(quantity, "win.", 4) == 0, is_nobody = strcmp(quantity, "no_winner") == 0;
    int outcome =
        is_win || is_nobody ? PO_OUTCOME_WINNERS : po_find_outcome(&scenario->schema, quantity);
    require(outcome >= 0, "there is no quantity %s", quantity);
    const po_histogram *histogram = &tally->outcomes[outcome];
    double games = 0, sum = 0, squares = 0;
    for (int i = 0; i < histogram->size; i++) {
        int32_t raw = histogram->values[i];
        if (raw == PO_NOT_RECORDED) continue;
        double value = is_win ? (double)po_win_share(raw, (int)strtol(quantity + 4, NULL, 10) - 1) /
                                    PO_WHOLE_WIN
                       : is_nobody ? raw == 0
                                   : raw * scenario->schema.outcomes[outcome].metric.step;
        double count = (double)histogram->counts[i];
        games += count;
        sum += count * value;
        squares += count * value * value;
    }
    double mean = sum / games;
    return (measure){mean, sqrt(fmax(squares / games - mean * mean, 0) / games)};
}

static measure measure_of(const char *words, uint64_t games, const char *quantity) {
    po_scenario *scenario = scenario_from("%s", words);
    po_tally *tally = tally_of(scenario, games);
    measure result = measure_in(scenario, tally, quantity);
    po_tally_free(tally);
    po_scenario_free(scenario);
    return result;
}

double mean_in(const po_scenario *scenario, const po_tally *tally, const char *quantity) {
    return measure_in(scenario, tally, quantity).mean;
}

double mean_of(const char *words, uint64_t games, const char *quantity) {
    return measure_of(words, games, quantity).mean;
}

void assert_mean_is(const char *words, uint64_t games, const char *quantity, double exact) {
    measure result = measure_of(words, games, quantity);
    require(fabs(result.mean - exact) <= 4.5 * result.standard_error + 1e-12,
            "%s: %s is %.6f, not %.6f", words, quantity, result.mean, exact);
}
