/* play GAME SETTING AGENT GRANT: plays 300 games of seed 1 through every function of the library,
 * and prints JSON. An empty word is left out. */
#include <inttypes.h>
#include <playout/playout.h>
#include <stdio.h>

static po_status play(const po_scenario *scenario, po_error *error) {
    po_result *result = NULL;
    PO_TRY(po_play(scenario, 1, 0, 300, 0, &result, error));
    po_estimate win;
    po_status status = po_result_estimate(result, "win.1", 0.95, &win, error);
    if (status == PO_OK)
        printf("{\"version\": \"%s\", \"seats\": %d, \"digest\": \"%016" PRIx64 "\", "
               "\"win.1\": {\"mean\": %.17g, \"low\": %.17g, \"high\": %.17g}}\n",
               po_version(), po_scenario_seats(scenario), po_result_digest(result), win.mean,
               win.low, win.high);
    po_result_free(result);
    return status;
}

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    const po_scenario_words words = {
        .size = sizeof words,
        .game = argv[1],
        .settings = (const char *const[]){*argv[2] ? argv[2] : NULL, NULL},
        .agents = (const char *const[]){*argv[3] ? argv[3] : NULL, NULL},
        .grants = (const char *const[]){*argv[4] ? argv[4] : NULL, NULL},
    };
    po_scenario *scenario = NULL;
    po_error error;
    po_status status = po_scenario_open(&words, &scenario, &error);
    if (status == PO_OK) status = play(scenario, &error);
    po_scenario_close(scenario);
    if (status == PO_OK) return 0;
    (void)fprintf(stderr, "%s: %s\n", status == PO_BAD_INPUT ? "refused" : "failed", error.message);
    return 1;
}
