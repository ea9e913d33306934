#include "tests/support/games.h"

#include <stdio.h>

static int next_draw(void *context, const po_address *address, int n, const double *odds) {
    const char **draws = context;
    char *rest = NULL;
    long drawn = address->stream == 0 ? strtol(*draws, &rest, 10) : 0;
    if (!rest || rest == *draws) {
        int first_possible = 0;
        while (odds && odds[first_possible] == 0) first_possible++;
        return first_possible;
    }
    require(drawn >= 1 && drawn <= n, "the draw at '%s' must be from 1 to %d", *draws, n);
    *draws = rest;
    return (int)drawn - 1;
}

static void write_down(void *context, const char *line) {
    scripted_game *game = context;
    size_t used = strlen(game->narration);
    (void)snprintf(game->narration + used, sizeof game->narration - used, "%s\n", line);
}

typedef struct {
    po_form form;
    char words[1024]; /* with a space before each */
} dictated_move;

static void fill_field(po_form *form, int field, const po_field *declared, const po_domain *domain,
                       void *move) {
    const po_kernels *kernels = form->stage->kernels;
    const char *words = ((dictated_move *)form)->words;
    int options = domain->options ? po_lane_get(kernels, domain->options, 0) & 0xFFFF : 0;
    int low = domain->low ? po_lane_get(kernels, domain->low, 0) : declared->low;
    int high = domain->high ? po_lane_get(kernels, domain->high, 0) : declared->high;
    if (low < declared->low) low = declared->low;
    if (options) low = __builtin_ctz((unsigned)options);

    char key[256];
    (void)snprintf(key, sizeof key, " %s=",
                   form->stage->scenario->schema.decisions[form->ask->decision].fields[field].name);
    const char *given = strstr(words, key);
    int value = given ? (int)strtol(given + strlen(key), NULL, 10) : low;
    require(value >= low && value <= high && (!options || options >> value & 1), "%s%d is illegal",
            key, value);
    po_lane_set(kernels, move, 0, value);
}

static void answer(po_stage *stage, const char **moves) {
    *moves += strspn(*moves, " ");
    size_t length = strcspn(*moves, ";");
    dictated_move move = {{.visit = fill_field}};
    (void)snprintf(move.words, sizeof move.words, " %.*s", (int)length, *moves);
    if (**moves == '\0' || **moves == '-')
        require(po_stage_decide(stage), "%s", stage->error.message);
    else
        po_stage_walk(stage, &stage->ask, &move.form);
    *moves += length + ((*moves)[length] == ';');
}

scripted_game *play_scripted(const char *words, const char *draws, const char *moves) {
    scripted_game *game = calloc(1, sizeof *game);
    require(game, "out of memory");
    game->scenario = scenario_from("%s", words);
    po_error error;
    assert_ok(po_stage_create(game->scenario, NULL, PO_ISA_SCALAR, &game->stage, &error), error);
    po_stage *stage = game->stage;
    stage->dice_override = (po_dice_override){next_draw, (void *)&draws};
    stage->narrator = (po_narrator){write_down, game};
    po_stage_start(stage, 0, 1);
    for (po_step step = PO_LAP; step != PO_DONE && stage->kernels->any(stage->batch.playing, 1);) {
        step = po_stage_advance(stage);
        require(step != PO_STOPPED, "%s", stage->error.message);
        if (step == PO_ASK) answer(stage, &moves);
    }
    stage->dice_override = (po_dice_override){0};
    return game;
}

int scripted_outcome(const scripted_game *game, const char *name) {
    const po_schema *schema = &game->scenario->schema;
    const po_kernels *kernels = game->stage->kernels;
    int outcome = po_find_outcome(schema, name);
    require(outcome >= 0, "there is no outcome %s", name);
    return po_outcome_value(schema, kernels, outcome,
                            po_lane_get(kernels, po_stage_outcome(game->stage, outcome), 0));
}

void scripted_free(scripted_game *game) {
    po_stage_free(game->stage);
    po_scenario_free(game->scenario);
    free(game);
}
