#include "experiments/common/moves/moves.h"
#include "experiments/common/summary/summary.h"

static void summarize(const po_moves_review *review, po_record *record) {
    const po_matchup *matchup = review->matchup;
    po_record_title(record, "%s: what each move is worth", matchup->plain->game->name);
    po_summarize_setup(record, review->setup, matchup->plain);
    po_summarize_seats(record, matchup->plain);
    const uint64_t counted = review->usage ? review->usage->decisions->len : 0;
    g_autofree char *seats = po_matchup_say_seats(matchup);
    po_record_fact(record, PO_FACT_SETUP, "Games",
                   "%s for each ban, in %s, on the same dice; offers are counted in %s",
                   po_say_integer((int64_t)review->games).text, seats,
                   po_say_integer((int64_t)counted).text);
    PO_SET(record->answer, "of", matchup->goal.quantity, "agents", po_json_agents(matchup->plain),
           "games", review->games, "games_counted", counted, "margin", review->margin);
    po_moves_tabulate(review, record);
    record->main_sheet = po_record_find_sheet(record, "moves");
    po_moves_conclude(review, record);
}

static po_status moves(po_context *context, po_record *record, po_error *error) {
    const po_request *request = context->request;
    g_autoptr(GPtrArray) only = g_ptr_array_new_null_terminated(0, NULL, true);
    for (int i = 0; i < po_given(request, "move"); i++)
        g_ptr_array_add(only, (void *)po_given_item(request, "move", i));
    g_autoptr(po_design) design = NULL;
    if (po_given(request, "adapt")) PO_TRY(po_design_new(context, &design, error));
    po_moves_plan plan = {context->setup,
                          po_given_seat(request) + 1,
                          .games = po_given_count(request, "games", 0),
                          .margin = po_given_number(request, "margin", 0),
                          .only = only->len ? (const void *)only->pdata : NULL,
                          .adapt = design};
    PO_TRY(po_given_goal_with_of(request, &plan.goal, error));
    g_autoptr(po_moves_review) review = NULL;
    PO_TRY(po_review_moves(context, plan, &review, error));
    summarize(review, record);
    if (design) po_adapt_summarize(design, record);
    return PO_OK;
}

const po_command po_moves_command = {
    .name = "moves",
    .summary = "how often each move or card is taken, and what a seat loses without it",
    .details = "Each move is banned for one seat at a time, and compared with the game as it is on "
               "the same dice. The intervals hold for all the moves at once. It names the "
               "must-haves, the traps and the dead moves.",
    .examples = "playout moves dragoneering\n"
                "playout moves robots --move build --seat 1\n"
                "playout moves examples/realm.lua --move buy:Smithy --adapt",
    .groups = PO_OPTIONS_EXPERIMENT | PO_OPTIONS_SHARD,
    .options =
        (const po_option[]){
            {"move", PO_TAKES_TEXT, "[DECISION:]MOVE",
             "only this move, or all of a decision's; default: all that have names",
             .repeats = true},
            {"seat", PO_TAKES_COUNT, "SEAT", "only this seat; default: each in turn", 1,
             PO_MAX_SEATS},
            {"margin", PO_TAKES_NUMBER, "M",
             "a ban matters if it provably changes more than this; default: a tenth of a fair "
             "share of the wins, or of a payoff's standard deviation",
             1e-9, 1e9},
            {"games", PO_TAKES_COUNT, "N",
             "for each move and seat; default: from 1M down to 10,000 as they grow, fewer with Lua",
             1, PO_MOST_GAMES},
            PO_ADAPT_OPTIONS,
            PO_GOAL_OPTIONS_WITH_OF,
            {0}},
    .experiment = moves,
};
