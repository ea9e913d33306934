/* Two agents on the same dice, until the difference is clear. See docs/methods/compare.md. */
#include "analysis/render/numbers.h"
#include "experiments/common/evidence.h"
#include "experiments/common/matchup.h"
#include <math.h>

/* The task's arms. FIRST comes later, as an arm is paired with an earlier one. */
enum { SECOND, FIRST };
enum { USUAL_LIMIT = 1 << 24, QUICK_FACTOR = 16 };
static const double USUAL_MARGIN = 0.001;
/* Play goes on until the winner's lead is known to within this share of itself. */
static const double WANTED_SHARPNESS = 0.2;

typedef struct {
    po_matchup *matchup;
    po_task *task;
    const char *agents[2]; /* by arm */
    double margin;
    uint64_t limit;
    po_estimate difference;
    po_sheet *looks;
} comparison;

static bool are_equal(const comparison *c) {
    return po_judge(c->difference, -c->margin, c->margin) == PO_INSIDE;
}

static bool differ(const comparison *c) {
    return po_judge(c->difference, 0, 0) == PO_OUTSIDE;
}

static bool is_settled(const comparison *c) {
    double reach =
        fmax(c->difference.high - c->difference.mean, c->difference.mean - c->difference.low);
    if (reach > po_given_number(c->matchup->context->request, "precision", INFINITY)) return false;
    return are_equal(c) ||
           (differ(c) && reach <= fmax(c->margin, WANTED_SHARPNESS * fabs(c->difference.mean)));
}

static po_status play_looks(comparison *c, po_error *error) {
    po_context *context = c->matchup->context;
    po_task *task = c->task;
    for (int look = 1;; look++) {
        task->games = MIN(po_look_games(look), c->limit);
        context->expected_games = (double)task->games * task->entries->len;
        PO_TRY(po_context_play(context, &task, 1, error));
        c->difference =
            po_arm_difference(task, FIRST, po_look_alpha(look, context->alpha), PO_ANY_LOOK);
        const uint64_t games = task->counts->games;
        PO_PUT(c->looks, po_say_integer((int64_t)games).text, games, c->difference);
        if (context->stopped || task->games == c->limit || is_settled(c)) return PO_OK;
    }
}

static void say_undecided(const comparison *c, const char *place, po_record *record) {
    uint64_t games = c->task->counts->games;
    if (isnan(c->difference.mean)) {
        po_record_finding(record, PO_TONE_WARNING, "Undecided: no game gave a value of %s.",
                          po_matchup_label(c->matchup));
        return;
    }
    double needed = fmin(po_games_to_settle(c->difference, -c->margin, c->margin, (double)games),
                         po_games_to_settle(c->difference, 0, 0, (double)games));
    po_record_finding(record, PO_TONE_WARNING,
                      "Undecided after %s: %s, the %s of %s minus that of %s is %s. %s",
                      po_say_count((int64_t)games, "game").text, place,
                      po_matchup_label(c->matchup), c->agents[FIRST], c->agents[SECOND],
                      po_say_estimate(c->difference, c->matchup->hints | PO_HINT_SIGNED).text,
                      po_say_games_to_settle(needed, "games").text);
    PO_SET(record->answer, "games_to_settle", isnan(needed) ? PO_MISSING_INTEGER : (int64_t)needed);
}

static const char *give_verdict(const comparison *c, po_record *record) {
    const po_matchup *matchup = c->matchup;
    g_autofree char *place = po_matchup_say_place(matchup);
    if (po_task_lacks_winners(c->task, g_array_index(c->task->arms, po_arm, 0).quantity)) {
        po_warn_of_no_winners(record);
        return "undecided";
    }
    if (matchup->context->stopped || (!are_equal(c) && !differ(c))) {
        say_undecided(c, place, record);
        return "undecided";
    }
    if (are_equal(c)) {
        po_record_finding(
            record, PO_TONE_NEUTRAL, "%s and %s are equal within %s %s: they differ in %s by %s.",
            c->agents[FIRST], c->agents[SECOND], po_say_real(c->margin, matchup->hints).text, place,
            po_matchup_label(matchup),
            po_say_estimate(c->difference, matchup->hints | PO_HINT_SIGNED).text);
        return "equal";
    }
    po_estimate lead = c->difference;
    bool first_is_better = (lead.mean > 0) != matchup->goal.minimize;
    if (lead.mean < 0) lead = po_negated(lead);
    po_record_finding(record, PO_TONE_GOOD, "%s is better than %s %s: it comes out %s in %s by %s.",
                      c->agents[first_is_better ? FIRST : SECOND],
                      c->agents[first_is_better ? SECOND : FIRST], place,
                      matchup->goal.minimize ? "lower" : "higher", po_matchup_label(matchup),
                      po_say_estimate(lead, matchup->hints).text);
    return first_is_better ? "first" : "second";
}

static void say_how_often_it_matters(const comparison *c, po_record *record) {
    const po_counts *counts = c->task->counts;
    if (isnan(c->difference.mean) || counts->games == 0 ||
        !po_quantity_is_mean(g_array_index(c->task->arms, po_arm, 0).quantity))
        return;
    double share = (double)counts->sums[FIRST].differing / (double)counts->games;
    if (share == 0)
        po_record_finding(record, PO_TONE_NEUTRAL, "The two scored alike in every single game.");
    else
        po_record_finding(record, PO_TONE_NEUTRAL,
                          "On the same dice, the two scored differently %s of the time.",
                          po_say_fixed(share, 1, PO_HINT_PERCENT).text);
}

static void add_agents(const comparison *c, po_record *record) {
    const po_matchup *matchup = c->matchup;
    po_sheet *sheet =
        PO_SHEET(record, "agents", "On the same dice", PO_SHEET_SUMMARY,
                 {"which", "Which", PO_CELL_TEXT}, {"agent", "Agent", PO_CELL_TEXT},
                 {"value", po_matchup_label(matchup), PO_CELL_ESTIMATE, matchup->hints});
    for (int arm = FIRST; arm >= SECOND; arm--) {
        const char *which = arm == FIRST ? "first" : "second";
        po_estimate value = po_arm_estimate(c->task, arm, matchup->context->alpha);
        PO_PUT(sheet, which, c->agents[arm], value);
        PO_SET(record->answer, which, PO_OBJECT("agent", c->agents[arm], "value", value));
    }
    PO_PUT(sheet, "difference", "first minus second", c->difference);
    record->main_sheet = sheet;
    PO_FIGURE(record, PO_FIGURE_FOREST, "agents", "The two agents", .sheet = sheet, .x = "agent",
              .y = "value", .row_count = 2);
}

static void summarize(const comparison *c, po_record *record) {
    uint64_t games = c->task->counts->games;
    po_record_title(record, "%s: %s or %s?", c->matchup->plain->game->name, c->agents[FIRST],
                    c->agents[SECOND]);
    po_matchup_summarize(c->matchup, record);
    po_record_fact(record, PO_FACT_SETUP, "Games", "%s for each agent%s",
                   po_say_integer((int64_t)games).text,
                   c->matchup->seat_count > 1 ? " and seat" : "");
    PO_SET(record->answer, "difference", c->difference);
    PO_SET(record->answer, "verdict", give_verdict(c, record), "games", games, "margin", c->margin);
    say_how_often_it_matters(c, record);
    PO_FIGURE(record, PO_FIGURE_FOREST, "difference", "The difference at each look",
              .sheet = c->looks, .x = "look", .y = "difference", .has_reference = true,
              .reference_label = "no difference");
    add_agents(c, record);
    po_matchup_store_distributions(c->task, record);
}

static po_status compare(po_context *context, po_record *record, po_error *error) {
    g_autoptr(po_matchup) matchup = NULL;
    PO_TRY(po_matchup_read(context, &matchup, error));
    g_autoptr(po_task) task = po_task_new(context, 0, 0);
    uint64_t usual = (uint64_t)USUAL_LIMIT * (po_matchup_is_quick(matchup) ? QUICK_FACTOR : 1);
    comparison c = {
        matchup,
        task,
        {po_given_text(context->request, "second"), po_given_text(context->request, "first")},
        po_given_number(context->request, "margin", USUAL_MARGIN),
        po_context_games(context, usual >> g_bit_storage(2 * po_matchup_cost(matchup) - 1))};
    for (int arm = SECOND; arm <= FIRST; arm++)
        PO_TRY(po_matchup_score(matchup, task,
                                po_task_arm(task, arm == FIRST ? SECOND : PO_UNPAIRED),
                                c.agents[arm], NULL, error));
    po_matchup_keep_distributions(task);
    c.looks = PO_SHEET(
        record, "looks", "The difference at each look", PO_SHEET_DETAIL,
        {"look", "Games", PO_CELL_TEXT}, {"games", "Games", PO_CELL_INTEGER, PO_HINT_HIDDEN},
        {"difference", "First minus second", PO_CELL_ESTIMATE, matchup->hints | PO_HINT_SIGNED});
    po_sheet_note(c.looks,
                  "These intervals hold all at once, so the test may stop at any of them.");
    context->activity = "Comparing";
    PO_TRY(play_looks(&c, error));
    summarize(&c, record);
    return PO_OK;
}

const po_command po_compare_command = {
    .name = "compare",
    .summary = "tell which of two agents is better and by how much, on the same dice",
    .details = "It plays until one is clearly better, or the two are equal within the margin, or "
               "the games run out. In a quantity, win and a seat's metric without its number "
               "(points) follow the agent from seat to seat.",
    .examples = "playout compare dragonslayer cover descending\n"
                "playout compare dragonslayer --set mode=fight --seat 1 --against cover descending "
                "ascending\n"
                "playout compare dragonslayer cover cover:factor=1.5 --of points --margin 0.01",
    .groups = PO_OPTIONS_EXPERIMENT | PO_OPTIONS_ONLY,
    .options =
        (const po_option[]){
            {"first", PO_TAKES_TEXT, "AGENT", "the first agent", .bare = true, .required = true},
            {"second", PO_TAKES_TEXT, "OTHER_AGENT", "the second agent", .bare = true,
             .required = true},
            PO_MATCHUP_OPTIONS,
            {"margin", PO_TAKES_NUMBER, "M",
             "the two are equal if they are provably this close; default: 0.001", 0, 1e9},
            {"precision", PO_TAKES_NUMBER, "P", "also play on until the difference is within ±P",
             1e-7, 1e9, .unshardable = true},
            {"games", PO_TAKES_COUNT, "N",
             "the most to play for each agent and seat; default: some millions, fewer with Lua or "
             "rollout",
             1, PO_MOST_GAMES},
            {0}},
    .experiment = compare,
};
