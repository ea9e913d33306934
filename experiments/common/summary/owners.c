/* Who came to own what, and how the owners fared. None of this shows cause: `prices` tests that. */
#include "experiments/common/summary/summary.h"

#include <math.h>

enum { CODE_MASK = (1 << PO_WINNING_OWNERS_SHIFT) - 1, FEWEST_PLOTTED = 3 };

typedef struct {
    const char *name;
    po_ownership seen;
} owned;

static void add_games(po_sums *sums, po_int128 games, po_int128 total, po_int128 scores) {
    po_sums_merge(sums, &(po_sums){games * scores, games * total, games * total * total,
                                   games * total * scores, games * scores * scores});
}

/* A game is one observation, since the fates of its seats depend on each other. */
po_ownership po_observe_thing(const po_summary *summary, const po_thing_entry *entry) {
    const po_layout *layout = &summary->scenario->schema.layout;
    const po_tally *tally = summary->task->counts->tallies[0];
    po_ownership seen = {po_no_estimate(), po_no_estimate(), po_no_estimate()};
    g_autofree char *price = g_strconcat("price.", entry->thing.name, NULL);
    if (po_task_quantity(summary->task, price))
        seen.paid = po_summary_value(summary, "%s", price).estimate;
    if (entry->outcome < 0) return seen;
    const po_histogram *codes = &tally->outcomes[entry->outcome];
    po_sums picks = {0}, wins = {0};
    for (int i = 0; i < codes->size; i++) {
        const int code = codes->values[i], owners = code >> PO_OWNERS_SHIFT & CODE_MASK,
                  winning = code >> PO_WINNING_OWNERS_SHIFT & CODE_MASK,
                  joint = code >> PO_JOINT_WINNERS_SHIFT & CODE_MASK,
                  share = PO_WHOLE_WIN / (layout->contest == PO_RIVALS ? MAX(joint, 1) : 1);
        add_games(&picks, codes->counts[i], owners, layout->seats);
        add_games(&wins, codes->counts[i], (po_int128)winning * share, owners);
    }
    const double alpha = summary->context->alpha;
    seen.pick_rate = po_side_mean((po_side){&picks, 1, true}, tally->games, alpha);
    if (layout->contest != PO_NO_WINNER)
        seen.win = po_side_mean((po_side){&wins, 1.0 / PO_WHOLE_WIN, true}, tally->games, alpha);
    return seen;
}

static int most_winning_first(const void *first, const void *second) {
    const double a = fmax(((const owned *)first)->seen.win.mean, -1),
                 b = fmax(((const owned *)second)->seen.win.mean, -1);
    return (a < b) - (a > b);
}

/* The things that some seat owned or paid for. */
static GArray *owned_things(const po_summary *summary) {
    const po_schema *schema = &summary->scenario->schema;
    GArray *things = g_array_new(false, false, sizeof(owned));
    for (int i = 0; i < schema->thing_count; i++) {
        const owned one = {schema->things[i].thing.name,
                           po_observe_thing(summary, &schema->things[i])};
        if (one.seen.pick_rate.mean > 0 || !isnan(one.seen.paid.mean))
            g_array_append_vals(things, &one, 1);
    }
    g_array_sort(things, most_winning_first);
    return things;
}

/* Lists the sheet in the answer under `key`, unless that is NULL. */
static void add_sheet(const po_summary *summary, const GArray *things, const char *key) {
    const po_layout *layout = &summary->scenario->schema.layout;
    if (things->len == 0) return;
    bool any_paid = false;
    PO_FOR_ITEMS (owned, one, things) any_paid |= !isnan(one->seen.paid.mean);
    po_sheet *sheet =
        PO_SHEET(summary->record, "owners", "Observed: who owned what", PO_SHEET_SUMMARY,
                 {"name", "Thing", PO_CELL_TEXT},
                 {"pick_rate", "Seats owning it", PO_CELL_ESTIMATE, PO_HINT_PERCENT},
                 {"price_paid", "Price paid", PO_CELL_ESTIMATE, any_paid ? 0 : PO_HINT_HIDDEN},
                 {"owners_win", "An owner wins", PO_CELL_ESTIMATE,
                  layout->contest == PO_NO_WINNER ? PO_HINT_HIDDEN : PO_HINT_PERCENT});
    po_sheet_note(sheet, "This shows no cause: owners may differ from other seats in more than the "
                         "thing.");
    if (key) po_answer_rows(summary->record, key, sheet);
    PO_FOR_ITEMS (owned, one, things)
        PO_PUT(sheet, one->name, one->seen.pick_rate, one->seen.paid, one->seen.win);
    if (things->len < FEWEST_PLOTTED || layout->contest == PO_NO_WINNER) return;
    const double decided = 1 - po_summary_value(summary, "no_winner").estimate.mean;
    PO_FIGURE(summary->record, PO_FIGURE_FOREST, "owners", "How the owners of each thing fared",
              "Observed, not tested.", sheet, "name", "owners_win", .has_reference = true,
              .reference = layout->contest == PO_TOGETHER ? decided : decided / layout->seats,
              .reference_label = "any seat");
}

void po_tabulate_owners(const po_summary *summary) {
    g_autoptr(GArray) things = owned_things(summary);
    add_sheet(summary, things, NULL);
}

void po_summarize_owners(const po_summary *summary) {
    g_autoptr(GArray) things = owned_things(summary);
    add_sheet(summary, things, "owners");
    if (things->len < 2) return;
    const owned *best = &g_array_index(things, owned, 0),
                *worst = &g_array_index(things, owned, things->len - 1);
    if (best->seen.win.low > worst->seen.win.high)
        po_record_finding(
            summary->record, PO_TONE_NEUTRAL,
            "Owners of %s fared best, with %s of the wins each, and owners of %s "
            "worst, with %s. 'playout prices' tests whether the things are the cause.",
            best->name, po_say_mean(best->seen.win, PO_HINT_PERCENT).text, worst->name,
            po_say_mean(worst->seen.win, PO_HINT_PERCENT).text);
}
