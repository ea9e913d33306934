/* How often does the dragon win a lone fight of Dragonslayer, for each head start? */
#include <playout/playout.h>
#include <stdio.h>

static po_status measure(int head_start, po_estimate *dragon, po_error *error) {
    char setting[32];
    (void)snprintf(setting, sizeof setting, "head_start=%d", head_start);
    const po_scenario_words words = {
        .size = sizeof words,
        .game = "dragonslayer",
        .settings = (const char *const[]){"mode=fight", setting, NULL},
        .agents = (const char *const[]){"1=random", "cover", NULL},
    };
    po_scenario *scenario = NULL;
    PO_TRY(po_scenario_open(&words, &scenario, error));

    const uint64_t seed = 1, games = 200000;
    po_result *result = NULL;
    po_status status = po_play(scenario, seed, 0, games, 0, &result, error);
    if (status == PO_OK) status = po_result_estimate(result, "win.dragon", 0.95, dragon, error);
    po_result_free(result);
    po_scenario_close(scenario);
    return status;
}

int main(void) {
    for (int head_start = 0; head_start <= 4; head_start++) {
        po_estimate dragon;
        po_error error;
        if (measure(head_start, &dragon, &error) != PO_OK) {
            (void)fprintf(stderr, "%s\n", error.message);
            return 1;
        }
        printf("head start %d: the dragon wins %.2f%% (%.2f%% to %.2f%%)\n", head_start,
               100 * dragon.mean, 100 * dragon.low, 100 * dragon.high);
    }
    return 0;
}
