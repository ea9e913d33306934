/* One toss of a coin. The environment variable FAULT names a way for it to spoil itself. */
#include <playout/module.h>
#include <stdlib.h>
#include <string.h>

extern const char coins_csv[];

static po_status configure(void *heads, const po_values *values, po_schema *schema,
                           po_error *error) {
    (void)error;
    *(double *)heads = po_real(po_row(values, "coins", 0), "heads");
    po_declare_layout(schema, &(po_layout){1, PO_TOGETHER, .columns = 1, .slots = 1});
    return PO_OK;
}

static po_step advance(const void *heads, po_batch *batch) {
    const po_draw coin = po_draw_at(batch->dice, 0);
    PO_EACH (v, batch) {
        batch->winners[v] = po_chance(coin, v, batch->playing[v], *(const double *)heads) & 1;
        batch->playing[v] = po_all(0);
    }
    return PO_DONE;
}

static void never_released(void *rules) {
    (void)rules;
    abort();
}

static const po_parameter columns[] = {{"name", PO_TEXT}, {"heads", PO_REAL, .high = 1}, {0}};
static const po_parameter parameters[] = {
    {"coins", PO_TABLE, coins_csv, .fewest = 1, .most = 1, .columns = columns}, {0}};

static struct {
    po_game game;
    long member_of_a_later_release;
} toss = {{.size = sizeof(po_game),
           .name = "toss",
           .parameters = parameters,
           .rules_size = sizeof(double),
           .configure = configure,
           .advance = advance}};

static bool has_fault(const char *name) {
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

__attribute__((constructor)) static void spoil(void) {
    if (has_fault("runs")) abort();
    if (has_fault("no size")) toss.game.size = 0;
    if (has_fault("no advance")) toss.game.advance = NULL;
    if (has_fault("later") || has_fault("later, in use")) toss.game.size = sizeof toss;
    toss.member_of_a_later_release = has_fault("later, in use");
    if (has_fault("earlier")) {
        toss.game.size = offsetof(po_game, release);
        toss.game.release = never_released;
    }
}

PO_MODULE(.game = &toss.game);
