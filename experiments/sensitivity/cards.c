/* How often a card is taken before and after a change to its own row. All seats meet the change, so
 * the wins alone may not show that it has priced the card out of the game. */
#include "experiments/sensitivity/sensitivity.h"

#include "analysis/render/numbers.h"
#include "analysis/stats/intervals.h"
#include "engine/names.h"
#include "experiments/common/moves/moves.h"
#include <string.h>

enum { USUAL_GAMES = 100000, MOST_GAMES = 5000 };

/* The ROW of TABLE.ROW.COLUMN, to g_free; NULL for any other key. */
static char *row_of(const po_effect *effect) {
    const char *first = strchr(effect->factor->key, '.'), *last = strrchr(effect->factor->key, '.');
    return first != last ? g_strndup(first + 1, (size_t)(last - first - 1)) : NULL;
}

/* Smithy, or an amount of it such as buy.Smithy. */
static bool is_move_of(const po_move_usage *move, const char *row) {
    const char *dot = move->is_listed ? NULL : strchr(move->move, '.');
    return po_same_name(move->move, row) || (dot && po_same_name(dot + 1, row));
}

static const po_move_usage *find_move(const po_usage *usage, const po_move_usage *like) {
    PO_FOR_ITEMS (po_move_usage, own, usage->moves)
        if (g_str_equal(own->choice, like->choice) && g_str_equal(own->move, like->move))
            return own;
    return NULL;
}

static po_estimate uses_in_a_game(const po_usage *usage, const po_move_usage *like, double alpha) {
    const po_move_usage *own = find_move(usage, like);
    const po_move_counts counts = own ? own->counts : (po_move_counts){0};
    po_estimate uses = po_mean_interval(
        (po_moments){usage->decisions->len, counts.taken + counts.forced, counts.uses_squared},
        alpha);
    uses.low = MAX(uses.low, 0);
    return uses;
}

typedef struct {
    po_record *record;
    po_sheet *sheet; /* NULL until it has a row */
    const po_usage *before;
    double alpha;
} card_list;

static void add_row(card_list *list, const po_effect *effect, const po_move_usage *move,
                    const po_usage *after) {
    const po_estimate then = uses_in_a_game(list->before, move, list->alpha),
                      now = uses_in_a_game(after, move, list->alpha);
    if (then.mean == 0 && now.mean == 0) return;
    if (!list->sheet) {
        list->sheet =
            PO_SHEET(list->record, "taken", "How often the changed card is taken in a game",
                     PO_SHEET_SUMMARY, {"key", "Rule", PO_CELL_TEXT}, {"to", "To", PO_CELL_TEXT},
                     {"decision", "Decision", PO_CELL_TEXT}, {"before", "Before", PO_CELL_ESTIMATE},
                     {"after", "After", PO_CELL_ESTIMATE});
        po_answer_rows(list->record, "taken", list->sheet);
        po_sheet_note(list->sheet,
                      "By all seats, in the first %s; a card that is never taken is left out. Each "
                      "interval holds by itself.",
                      po_say_count(list->before->decisions->len, "game").text);
    }
    PO_PUT(list->sheet, effect->factor->key, po_level_text(effect->factor, effect->level),
           move->choice, then, now);
}

static bool varies_a_column(const po_request *request) {
    for (int i = 0; i < po_given(request, "vary"); i++)
        if (strstr(po_given_item(request, "vary", i), ".*.")) return true;
    return false;
}

po_status po_effects_count_cards(const po_effects *all, uint64_t games, po_record *record,
                                 po_error *error) {
    po_context *context = all->design->context;
    if (!varies_a_column(context->request) || po_given(context->request, "exact")) return PO_OK;
    games = MIN(games, MIN(po_context_usual(context, USUAL_GAMES), MOST_GAMES));
    context->activity = "Counting moves";
    g_autoptr(po_usage) before = NULL;
    PO_TRY(po_count_moves(context, all->present->scenario, ~0U, games, &before, error));
    if (!before || before->moves->len == 0) return PO_OK;
    card_list list = {record, NULL, before, context->alpha};
    PO_FOR_ITEMS (po_effect, effect, all->effects) {
        g_autofree char *row = row_of(effect);
        g_autoptr(po_usage) after = NULL;
        if (!row || effect->arm == 0) continue;
        PO_TRY(po_count_moves(context, effect->variant->scenario, ~0U, games, &after, error));
        if (!after) break;
        PO_FOR_ITEMS (po_move_usage, move, before->moves)
            if (is_move_of(move, row)) add_row(&list, effect, move, after);
        PO_FOR_ITEMS (po_move_usage, move, after->moves)
            if (is_move_of(move, row) && !find_move(before, move))
                add_row(&list, effect, move, after);
    }
    return PO_OK;
}
