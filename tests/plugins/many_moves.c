/* A seat names one of 40 cards. A d4 tells which are legal: the multiples of its roll plus 1. */
#include <playout/module.h>
#include <stdio.h>

enum { CARDS = 40 };

typedef struct {
    po_column roll, card, seats, options[(CARDS + 15) / 16];
} table;

static po_status configure(void *rules, const po_values *values, po_schema *schema,
                           po_error *error) {
    (void)rules, (void)values, (void)error;
    char names[CARDS][16];
    const char *labels[CARDS];
    for (int card = 0; card < CARDS; card++) {
        (void)snprintf(names[card], sizeof names[card], "c%d", card);
        labels[card] = names[card];
    }
    po_declare_layout(schema, &(po_layout){2, PO_NO_WINNER, PO_COLUMNS(table), .slots = 1});
    po_declare_columns(schema, PO_POSITION, PO_COLUMN(table, roll), 1);
    po_declare_metric(schema, &(po_metric){"card", .column = PO_COLUMN(table, card)});
    po_declare_decision(schema, &(po_decision){"name"});
    po_declare_field(schema, &(po_field){"card", .high = CARDS - 1, labels, .counted = true});
    return PO_OK;
}

static po_step advance(const void *rules, po_batch *batch) {
    (void)rules;
    table *state = batch->state;
    if ((*(int *)batch->cursor)++) {
        PO_EACH (v, batch) batch->playing[v] = po_all(0);
        return PO_DONE;
    }
    const po_draw die = po_draw_at(batch->dice, 0);
    PO_EACH (v, batch) state->roll[v] = po_roll(die, v, batch->playing[v], po_all(4));
    return PO_ASK;
}

/* Seat 2 is asked after an odd roll. */
static void ask(const void *rules, po_batch *batch, po_ask *question) {
    (void)rules;
    table *state = batch->state;
    PO_EACH (v, batch) state->seats[v] = state->roll[v] & 1;
    question->who = batch->playing;
    question->seats = state->seats;
    question->move = &state->card;
}

static void legal(const void *rules, po_batch *batch, const po_ask *question, po_form *form) {
    (void)rules, (void)question;
    table *state = batch->state;
    PO_EACH (v, batch)
        for (int card = 0; card < CARDS; card++) {
            po_wide *options = &state->options[card / 16][v];
            if (card % 16 == 0) *options = po_all(0);
            for (int roll = 1; roll <= 4; roll++)
                if (card % (roll + 1) == 0)
                    *options |= po_bit(po_all(card % 16)) & (state->roll[v] == po_all(roll));
        }
    po_allow(form, 0, &(po_domain){.options = state->options[0]});
}

static const po_game game = {.size = sizeof(po_game),
                             .name = "many",
                             .configure = configure,
                             .advance = advance,
                             .ask = ask,
                             .legal = legal};

PO_MODULE(.game = &game);
