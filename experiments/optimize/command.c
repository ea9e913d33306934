#include "experiments/optimize/optimize.h"

enum { QUICK_GAMES = 1000000, USUAL_GAMES = 400000, QUICK_BUDGET = 100, USUAL_BUDGET = 25 };
enum { USUAL_ROUNDS = 5, MOST_ROUNDS = 30, FEWEST_SEARCH_GAMES = 100 };
static const double MOST_SEARCH_GAMES = 1e12;

static po_status plan_games(po_optimization *job, po_error *error) {
    po_context *context = job->matchup->context;
    bool quick = po_matchup_is_quick(job->matchup);
    uint64_t seats = po_matchup_cost(job->matchup);
    job->games = po_context_games(context, (quick ? QUICK_GAMES : USUAL_GAMES) / seats);
    job->budget = po_given_count(context->request, "budget",
                                 job->games * seats * (quick ? QUICK_BUDGET : USUAL_BUDGET));
    double total = (double)job->budget + (double)job->games * (double)seats;
    if (total >= MOST_SEARCH_GAMES)
        return PO_REFUSE(error,
                         "this search would play %.3g games, and must stay below %.0e: lower "
                         "--games or --budget",
                         total, MOST_SEARCH_GAMES);
    return PO_OK;
}

static po_status optimize(po_context *context, po_record *record, po_error *error) {
    const po_request *request = context->request;
    const char *agent = po_given_text(request, "candidates");
    if (po_given(request, "rounds") && !po_given(request, "self-play"))
        return PO_REFUSE(error, "--rounds counts the rounds of --self-play, which is not given");
    g_autoptr(po_matchup) matchup = NULL;
    g_autoptr(po_agent_family) family = NULL;
    PO_TRY(po_matchup_read(context, &matchup, error));
    PO_TRY(po_agent_family_read(matchup, agent, &family, error));
    if (family->space->width == 0)
        return PO_REFUSE(error,
                         "%s leaves nothing to optimize: give a parameter a range, as in "
                         "NAME:KEY=0..4 ('playout describe GAME' lists them)",
                         agent);
    po_optimization job = {matchup, family, .record = record};
    PO_TRY(plan_games(&job, error));
    po_record_title(record, "%s: the best %s", matchup->plain->game->name, family->spec.name);
    po_record_fact(record, PO_FACT_SETUP, "Searched", "%s", agent);
    if (!po_given(request, "self-play")) return po_optimize_reply(&job, error);
    return po_optimize_self_play(&job, (int)po_given_count(request, "rounds", USUAL_ROUNDS), error);
}

const po_command po_optimize_command = {
    .name = "optimize",
    .summary = "find the best parameters of an agent, and confirm them on fresh games",
    .details = "A value may be a range (0..4, 0..1:0.25), some alternatives (a|b), or any: all "
               "numbers, choices, subsets or orders that the parameter allows. A list of numbers "
               "takes one range for all items, or one for each (0..9/5/any). Without any range, "
               "all parameters that are not given are searched.",
    .examples =
        "playout optimize dragonslayer --set mode=fight --seat 1 --against cover order:dice=any\n"
        "playout optimize dragoneering --seat 1 --against mix 'mix:train=0..4,eat=0..4' --maximize "
        "renown\n"
        "playout optimize robots kiter --self-play",
    .groups = PO_OPTIONS_EXPERIMENT | PO_OPTIONS_ONLY,
    .options =
        (const po_option[]){
            {"candidates", PO_TAKES_TEXT, "AGENT", "the agent, with ranges for what to search",
             .bare = true, .required = true},
            PO_MATCHUP_OPTIONS,
            {"games", PO_TAKES_COUNT, "N",
             "fresh games in each seat to measure the winner on; default: up to 1M, fewer with Lua "
             "or rollout",
             1, PO_MOST_GAMES},
            {"budget", PO_TAKES_COUNT, "N",
             "games for the whole search; default: 25 times the winner's fresh games, or 100 times "
             "in a small game",
             FEWEST_SEARCH_GAMES, PO_MOST_GAMES},
            {"self-play", PO_TAKES_NOTHING, NULL,
             "repeat best replies to the growing population, and tell how exploitable the "
             "result is: exactly in a small game, or else as a lower bound"},
            {"rounds", PO_TAKES_COUNT, "N", "of --self-play; default: 5", 1, MOST_ROUNDS},
            {0}},
    .experiment = optimize,
};
