#include "experiments/common/moves/moves.h"

#include "engine/names.h"
#include "runner/failures.h"
#include <math.h>

enum { USUAL_COUNTED = 500000, MOST_COUNTED = 20000, MOST_NUMBERS = 16, MOST_MOVES = 1000 };
static const double MARGIN_SHARE = 0.1, DEAD_RATE = 0.02;

static void clear_move(void *item) {
    po_move_review *move = item;
    g_free(move->failure);
    for (int seat = 0; seat < PO_MAX_SEATS; seat++) po_scenario_free(move->banned[seat]);
}

void po_moves_review_free(po_moves_review *review) {
    if (!review) return;
    g_array_unref(review->moves);
    g_ptr_array_unref(review->amounts);
    po_usage_free(review->usage);
    po_matchup_free(review->matchup);
    po_setup_free(review->setup);
    g_free(review);
}

static unsigned seats_of(const po_matchup *matchup) {
    unsigned seats = 0;
    for (int turn = 0; turn < matchup->seat_count; turn++) seats |= 1U << matchup->seats[turn];
    return seats;
}

static bool is_number(const po_move_usage *usage) {
    return usage->is_listed &&
           g_ascii_string_to_signed(usage->move, 10, G_MININT64, G_MAXINT64, NULL, NULL);
}

/* A few listed numbers are places or kinds, such as columns. Many are amounts, such as bids. */
static bool is_amount(const po_usage *all, const po_move_usage *usage) {
    int numbers = 0;
    if (!is_number(usage)) return false;
    PO_FOR_ITEMS (po_move_usage, other, all->moves)
        if (is_number(other) && g_str_equal(other->choice, usage->choice) &&
            ++numbers > MOST_NUMBERS)
            return true;
    return false;
}

static bool matches(const char *pattern, const po_move_usage *usage) {
    g_autofree char *full = g_strconcat(usage->choice, ":", usage->move, NULL);
    return po_same_name(pattern, usage->choice) || po_same_name(pattern, usage->move) ||
           po_same_name(pattern, full);
}

static po_status check_pattern(const po_moves_review *review, const char *pattern,
                               po_error *error) {
    po_suggestion known = {.typed = pattern};
    PO_FOR_ITEMS (po_move_usage, usage, review->usage->moves) {
        if (matches(pattern, usage)) return PO_OK;
        g_autofree char *full = g_strconcat(usage->choice, ":", usage->move, NULL);
        po_suggestion_add(&known, strchr(pattern, ':') ? full : usage->move);
    }
    return po_refuse_unknown(&known, "move", review->matchup->plain->game->name, error);
}

/* Offers in one game are not independent, so they count for no more than that game. */
static po_estimate rate_of(const po_move_counts *counts, double alpha) {
    const po_sums sums = {.n = counts->offered, .x = counts->taken, .nn = counts->offers_squared};
    return po_side_mean((po_side){&sums, 1, .is_rate = true}, counts->offered, alpha);
}

static po_status list_moves(po_moves_review *review, const char *const *only, po_error *error) {
    for (int i = 0; only && only[i]; i++) PO_TRY(check_pattern(review, only[i], error));
    unsigned offered = 0;
    PO_FOR_ITEMS (po_move_usage, usage, review->usage->moves) {
        bool is_wanted = !only && !is_amount(review->usage, usage);
        for (int i = 0; only && only[i]; i++) is_wanted |= matches(only[i], usage);
        if (!is_wanted && !only &&
            !g_ptr_array_find_with_equal_func(review->amounts, usage->choice, g_str_equal, NULL))
            g_ptr_array_add(review->amounts, usage->choice);
        if (!is_wanted) continue;
        const po_move_counts *counts = &usage->counts;
        const po_move_review move = {usage, rate_of(counts, review->context->alpha),
                                     po_no_estimate(), po_no_estimate(),
                                     counts->offered  ? PO_MOVE_UNDECIDED
                                     : counts->forced ? PO_MOVE_FORCED
                                                      : PO_MOVE_NEVER_OFFERED};
        g_array_append_val(review->moves, move);
        offered += counts->offered > 0;
    }
    if (offered <= MOST_MOVES) return PO_OK;
    return PO_REFUSE(error, "%u moves are offered, and the most is %d; choose some with --move",
                     offered, MOST_MOVES);
}

static po_status build_bans(const po_moves_review *review, const po_moves_plan *plan,
                            po_move_review *move, po_error *error) {
    for (int seat = 0; seat < review->matchup->plain->schema.layout.seats; seat++) {
        if (!(move->usage->counts.seats >> seat & 1)) continue;
        g_autoptr(po_setup) setup = po_setup_copy(plan->setup);
        po_setup_ban(setup, (po_ban_request){seat, move->usage->choice, move->usage->move});
        if (plan->adapt) PO_TRY(po_adapt(plan->adapt, setup, error));
        if (review->context->stopped) return PO_OK;
        PO_TRY(po_context_build(review->context, setup, &move->banned[seat], error));
    }
    return PO_OK;
}

static void leave_out(const po_moves_review *review, po_move_review *move, const char *cause) {
    g_autofree char *name =
        g_strdup_printf("the ban of %s:%s", move->usage->choice, move->usage->move);
    move->verdict = PO_MOVE_FAILED;
    move->failure = g_strdup(cause);
    po_context_note_failure(review->context, name, cause);
}

/* `banned` is NULL for the game as it is. */
static po_status add_arm(const po_moves_review *review, po_task *task, int versus, uint64_t seats,
                         po_scenario *const *banned, po_error *error) {
    const po_matchup *matchup = review->matchup;
    const int arm = po_task_arm(task, versus);
    for (int seat = 0; seat < matchup->plain->schema.layout.seats; seat++) {
        if (!(seats >> seat & 1)) continue;
        g_autofree char *quantity =
            po_quantity_for_seat(&matchup->plain->schema, matchup->goal.quantity, seat);
        PO_TRY(po_task_score(task, arm, banned ? banned[seat] : matchup->plain, quantity, error));
    }
    return PO_OK;
}

/* Each tested move has two arms in turn: its seats without the ban, and with it. The games without
 * are played only once. */
static po_status add_arms(const po_moves_review *review, po_task *task, po_error *error) {
    PO_FOR_ITEMS (po_move_review, move, review->moves) {
        if (move->verdict != PO_MOVE_UNDECIDED) continue;
        const uint64_t seats = move->usage->counts.seats;
        PO_TRY(add_arm(review, task, PO_UNPAIRED, seats, NULL, error));
        PO_TRY(add_arm(review, task, (int)task->arms->len - 1, seats, move->banned, error));
    }
    return PO_OK;
}

static po_status play_bans(po_moves_review *review, uint64_t games, po_task **task,
                           po_error *error) {
    for (;;) {
        po_task_free(*task);
        *task = po_task_new(review->context, 0, games);
        PO_TRY(add_arms(review, *task, error));
        if ((*task)->arms->len == 0) return PO_OK;
        g_array_index((*task)->entries, po_entry, 0).tallied = true;
        PO_TRY(po_context_attempt_games(review->context, task, 1, error));
        if (!(*task)->failure) return PO_OK;
        if ((*task)->failed_scenario == review->matchup->plain)
            return PO_FAIL(error, "%s", (*task)->failure);
        for (unsigned i = 0; i < review->moves->len; i++) {
            po_move_review *move = &g_array_index(review->moves, po_move_review, i);
            for (int seat = 0; seat < PO_MAX_SEATS; seat++)
                if (move->banned[seat] == (*task)->failed_scenario)
                    leave_out(review, move, (*task)->failure);
        }
    }
}

/* A part of a fair share of the wins, or of the standard deviation. */
static double usual_margin(const po_schema *schema, const po_task *task) {
    const po_quantity *quantity = g_array_index(task->arms, po_arm, 0).quantity;
    if (quantity->variable.is_rate)
        return MARGIN_SHARE /
               (schema->layout.contest == PO_RIVALS ? MAX(schema->layout.seats, 2) : 2);
    const po_variable *variable = &quantity->variable;
    po_histogram scores = {0};
    po_arm_distribution(task, 0, &scores);
    const double deviation = po_standard_deviation(po_histogram_moments(&scores));
    po_histogram_release(&scores);
    return (deviation > 0 ? deviation : 1) * variable->unit * MARGIN_SHARE;
}

static void judge(po_moves_review *review, const po_task *task, double alpha) {
    const int tests = (int)task->arms->len / 2;
    review->alpha = alpha / tests;
    for (unsigned i = 0, arm = 1; i < review->moves->len; i++) {
        po_move_review *move = &g_array_index(review->moves, po_move_review, i);
        if (move->verdict != PO_MOVE_UNDECIDED) continue;
        move->tested_rate = rate_of(&move->usage->counts, review->alpha);
        move->ban = po_arm_difference(task, (int)arm, review->alpha, PO_FIXED_GAMES);
        arm += 2;
        const po_estimate gain = po_goal_gain(review->matchup->goal, move->ban);
        const po_verdict size = po_judge(gain, -review->margin, review->margin);
        if (size == PO_OUTSIDE) move->verdict = gain.mean < 0 ? PO_MOVE_MUST_HAVE : PO_MOVE_TRAP;
        if (size == PO_INSIDE)
            move->verdict = move->tested_rate.high < DEAD_RATE ? PO_MOVE_DEAD : PO_MOVE_REPLACEABLE;
    }
}

static int most_missed_first(const void *a, const void *b, void *goal) {
    const po_move_review *first = a, *second = b;
    const double own = po_goal_gain(*(po_goal *)goal, first->ban).mean,
                 other = po_goal_gain(*(po_goal *)goal, second->ban).mean;
    if (isnan(own) != isnan(other)) return isnan(own) ? 1 : -1;
    if (isnan(own)) return (int)first->verdict - (int)second->verdict;
    return (own > other) - (own < other);
}

static po_status test_bans(po_moves_review *review, const po_moves_plan *plan, po_error *error) {
    po_context *context = review->context;
    int scenarios = 1;
    for (unsigned i = 0; i < review->moves->len && !context->stopped; i++) {
        po_move_review *move = &g_array_index(review->moves, po_move_review, i);
        scenarios += __builtin_popcountll(move->usage->counts.seats);
        if (build_bans(review, plan, move, error) != PO_OK && !context->stopped)
            leave_out(review, move, error->message);
    }
    if (context->stopped) return PO_OK;
    g_autoptr(po_task) task = NULL;
    context->activity = "Banning";
    uint64_t games = plan->games ? plan->games : po_games_for_points(context, scenarios);
    if (plan->most_games) games = CLAMP(plan->most_games / (uint64_t)scenarios, 1, games);
    PO_TRY(play_bans(review, games, &task, error));
    if (task->arms->len == 0 || task->counts->games == 0) return PO_OK;
    review->games = task->counts->games;
    review->margin =
        plan->margin > 0 ? plan->margin : usual_margin(&review->matchup->plain->schema, task);
    judge(review, task, plan->alpha > 0 ? plan->alpha : context->alpha);
    return PO_OK;
}

static po_status open_matchup(po_moves_review *review, const po_moves_plan *plan, po_error *error) {
    PO_TRY(po_matchup_open(review->context, review->setup, plan->seat - 1, plan->goal,
                           &review->matchup, error));
    po_matchup *matchup = review->matchup;
    if (plan->seat) return PO_OK;
    matchup->seat_count = matchup->plain->schema.layout.seats;
    for (int seat = 0; seat < matchup->seat_count; seat++) matchup->seats[seat] = seat;
    return PO_OK;
}

po_status po_review_moves(po_context *context, po_moves_plan plan, po_moves_review **review,
                          po_error *error) {
    g_autoptr(po_moves_review) made = g_new(po_moves_review, 1);
    *made = (po_moves_review){context,
                              po_setup_copy(plan.setup),
                              .moves = g_array_new(false, false, sizeof(po_move_review)),
                              .amounts = g_ptr_array_new(),
                              .is_complete = !plan.only,
                              .margin = NAN};
    g_array_set_clear_func(made->moves, clear_move);
    const char *activity = context->activity;
    if (plan.adapt) PO_TRY(po_adapt(plan.adapt, made->setup, error));
    PO_TRY(open_matchup(made, &plan, error));
    context->activity = "Counting moves";
    const uint64_t counted = MIN(MIN(po_context_usual(context, USUAL_COUNTED), MOST_COUNTED),
                                 plan.games ? plan.games : UINT64_MAX);
    PO_TRY(po_count_moves(context, made->matchup->plain, seats_of(made->matchup), counted,
                          &made->usage, error));
    if (made->usage) {
        PO_TRY(list_moves(made, plan.only, error));
        PO_TRY(test_bans(made, &plan, error));
    }
    context->activity = activity;
    g_array_sort_with_data(made->moves, most_missed_first, &made->matchup->goal);
    *review = g_steal_pointer(&made);
    return PO_OK;
}
