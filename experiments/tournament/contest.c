/* Seats rivals, plays them, and turns the totals into statistics.
 *
 * An account is a pair of arms, for wins and for games without a winner. There is one for each
 * score of po_contest_layout, under the same number. */
#include "experiments/tournament/contest.h"

#include "analysis/stats/ratings.h"
#include <math.h>
#include <string.h>

/* Short groups would leave lanes idle, and with many entrants each group has many sums to store. */
enum { USUAL_GROUPS = 64, FEW_GROUPS = 24, FEW_GAMES = 64000, MANY_ENTRANTS = 24 };
enum { MIXED_SEATINGS = 120, PATTERN_DRAWS = 4000 };

typedef struct {
    po_tournament *tournament;
    po_contest_layout at;
    GArray *meetings; /* of po_meeting: one against a field, then the mixed tables */
    unsigned first_mixed;
    po_task *task;
    GPtrArray *groups; /* its parts */
    double *ratings, *leverage;
} contest;

static int mixed_tables(const contest *c) {
    return (int)(c->meetings->len - c->first_mixed);
}

/* With two sides, one against a field is the same meeting from either end. */
static void schedule_fields(contest *c) {
    const int count = c->tournament->count, sides = c->tournament->side_count;
    for (int entrant = 0; entrant < count; entrant++)
        for (int field = 0; field < (sides == 2 ? entrant : count); field++) {
            po_meeting meeting = {{entrant}, sides};
            for (int side = 1; side < sides; side++) meeting.players[side] = field;
            if (field != entrant) g_array_append_val(c->meetings, meeting);
        }
    c->first_mixed = c->meetings->len;
}

static void shuffle(int *items, int count, uint64_t *state) {
    for (int i = count - 1; i > 0; i--) {
        *state = po_digest_words(*state, (uint64_t[]){(uint64_t)i}, 1);
        int chosen = (int)((*state >> 32) % (uint64_t)(i + 1)), item = items[chosen];
        items[chosen] = items[i];
        items[i] = item;
    }
}

/* A table with as many different entrants as fit, and the first entrant on the first side. */
static po_meeting draw_pattern(int count, int sides, uint64_t *state) {
    g_autofree int *entrants = g_new(int, (size_t)count);
    for (int i = 0; i < count; i++) entrants[i] = i;
    shuffle(entrants, count, state);
    po_meeting pattern = {.times = 1};
    for (int side = 0; side < sides; side++) pattern.players[side] = entrants[side % count];
    shuffle(pattern.players, sides, state);
    for (int side = sides - 1; side >= 0; side--)
        pattern.players[side] = (pattern.players[side] + count - pattern.players[0]) % count;
    return pattern;
}

/* Each pattern is played with every entrant in every place of it, so all hold each side equally
 * often. The patterns do not depend on the seed, which leaves the dice as the only chance. */
static void schedule_mixed_tables(contest *c) {
    const int count = c->tournament->count, sides = c->tournament->side_count;
    if (sides < 3 || (sides == 3 && count == 2)) return;
    uint64_t state = 0;
    for (int draw = 0; draw < PATTERN_DRAWS && mixed_tables(c) + count <= MIXED_SEATINGS; draw++) {
        po_meeting table = draw_pattern(count, sides, &state);
        bool known = false;
        PO_FOR_ITEMS (po_meeting, meeting, c->meetings)
            known |= memcmp(meeting, &table, sizeof table) == 0;
        for (int shift = 0; !known && shift < count; shift++) {
            g_array_append_val(c->meetings, table);
            for (int side = 0; side < sides; side++)
                table.players[side] = (table.players[side] + 1) % count;
        }
    }
}

static po_status credit(const contest *c, int account, const po_scenario *scenario, int side,
                        po_error *error) {
    for (int seat = 0; seat < scenario->schema.layout.seats; seat++) {
        g_autofree char *quantity = g_strdup_printf("win.%d", seat + 1);
        if (c->tournament->sides[side] >> seat & 1)
            PO_TRY(po_task_score(c->task, 2 * account, scenario, quantity, error));
    }
    return po_task_score(c->task, 2 * account + 1, scenario, "no_winner", error);
}

static po_status credit_alone(const contest *c, const po_scenario *scenario, int entrant, int field,
                              int side, po_error *error) {
    const po_tournament *t = c->tournament;
    PO_TRY(credit(c, c->at.payoff + entrant * t->count + field, scenario, side, error));
    return credit(c, c->at.by_side + entrant * t->side_count + side, scenario, side, error);
}

static po_status seat_field(const contest *c, int entrant, int field, po_error *error) {
    const int sides = c->tournament->side_count;
    for (int alone = 0; alone < sides; alone++) {
        int players[PO_MAX_SEATS];
        for (int side = 0; side < sides; side++) players[side] = side == alone ? entrant : field;
        const po_scenario *scenario = NULL;
        PO_TRY(po_tournament_seat(c->tournament, players, &scenario, error));
        PO_TRY(credit_alone(c, scenario, entrant, field, alone, error));
        if (sides == 2) PO_TRY(credit_alone(c, scenario, field, entrant, 1 - alone, error));
    }
    return PO_OK;
}

static po_status seat_mixed_table(const contest *c, const int *players, po_error *error) {
    const po_scenario *scenario = NULL;
    PO_TRY(po_tournament_seat(c->tournament, players, &scenario, error));
    for (int side = 0; side < c->tournament->side_count; side++)
        PO_TRY(credit(c, c->at.mixed + players[side], scenario, side, error));
    return PO_OK;
}

static po_status prepare(contest *c, po_error *error) {
    po_tournament *t = c->tournament;
    schedule_fields(c);
    schedule_mixed_tables(c);
    PO_TRY(po_tournament_size(t, t->count + (int)c->first_mixed * t->side_count + mixed_tables(c),
                              error));
    for (int arm = 0; arm < 2 * c->at.win; arm++) po_task_arm(c->task, PO_UNPAIRED);
    for (unsigned i = 0; i < c->meetings->len; i++) {
        const int *players = g_array_index(c->meetings, po_meeting, i).players;
        PO_TRY(i < c->first_mixed ? seat_field(c, players[0], players[1], error)
                                  : seat_mixed_table(c, players, error));
    }
    uint64_t groups =
        MIN(t->games, t->games < FEW_GAMES || t->count > MANY_ENTRANTS ? FEW_GROUPS : USUAL_GROUPS);
    for (uint64_t group = 0; group < groups; group++) {
        uint64_t first = t->games * group / groups, end = t->games * (group + 1) / groups;
        g_ptr_array_add(c->groups, po_task_part(c->task, first, end - first));
    }
    return PO_OK;
}

static void rate(const contest *c, const double *scores, double games, double *ratings) {
    const int count = c->tournament->count, sides = c->tournament->side_count;
    g_autofree double *wins = g_memdup2(scores + c->at.mixed, (size_t)count * sizeof *wins);
    for (unsigned i = 0; i < c->first_mixed; i++) {
        const int *players = g_array_index(c->meetings, po_meeting, i).players;
        double alone = scores[c->at.payoff + players[0] * count + players[1]];
        wins[players[0]] += alone;
        wins[players[1]] += games * sides - alone;
    }
    po_schedule schedule = {count, sides, (const void *)c->meetings->data, (int)c->meetings->len};
    bool fitted = po_fit_ratings(&schedule, wins, games, c->ratings, c->leverage);
    for (int i = 0; i < count; i++) ratings[i] = fitted ? c->ratings[i] : NAN;
}

static void work_out(void *data, const double *sums, double games, double *values) {
    const contest *c = data;
    const int count = c->tournament->count, sides = c->tournament->side_count;
    for (int account = 0; account < c->at.win; account++)
        values[account] = sums[2 * account] + sums[2 * account + 1] / sides;
    rate(c, values, games, values + c->at.rating);
    for (int entrant = 0; entrant < count; entrant++) {
        double *payoffs = values + c->at.payoff + entrant * count, wins = 0;
        for (int field = 0; field < count; field++) payoffs[field] /= games * sides;
        payoffs[entrant] = 1.0 / sides;
        for (int side = 0; side < sides; side++) {
            int account = c->at.by_side + entrant * sides + side;
            values[account] /= games * (count - 1);
            wins += sums[2 * account];
        }
        values[c->at.mixed + entrant] /= games * MAX(mixed_tables(c), 1) * sides / count;
        values[c->at.win + entrant] = wins / (games * sides * (count - 1));
    }
}

static po_jackknife *sum_up(contest *c, bool *has_draws) {
    const int groups = (int)c->groups->len, width = 2 * c->at.win;
    g_autofree double *games = g_new(double, (size_t)groups),
                      *sums = g_new(double, (size_t)groups *(size_t)width);
    for (int group = 0; group < groups; group++) {
        const po_counts *counts = ((const po_task *)c->groups->pdata[group])->counts;
        games[group] = (double)counts->games;
        for (int arm = 0; arm < width; arm++) {
            sums[group * width + arm] = (double)counts->sums[arm].x / (arm % 2 ? 1 : PO_WHOLE_WIN);
            *has_draws |= arm % 2 && counts->sums[arm].x > 0;
        }
    }
    return po_jackknife_new((po_grouped_sums){groups, width, games, sums}, work_out, c, c->at.end);
}

static po_contest_layout lay_out(int count, int sides) {
    po_contest_layout at = {.by_side = count * count};
    at.mixed = at.by_side + count * sides;
    at.win = at.mixed + count;
    at.rating = at.win + count;
    at.end = at.rating + count;
    return at;
}

po_status po_hold_contest(po_tournament *tournament, po_error *error) {
    po_context *context = tournament->context;
    po_goal goal;
    if (po_given_goal_with_of(context->request, &goal, error) != PO_OK || goal.quantity)
        return PO_REFUSE(
            error,
            "rivals are ranked by their wins; 'playout compare --of' measures any other quantity");
    const size_t count = (size_t)tournament->count;
    g_autoptr(GArray) meetings = g_array_new(false, false, sizeof(po_meeting));
    g_autoptr(po_task) task = po_task_new(context, 0, 0);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)po_task_part_free);
    g_autofree double *ratings = g_new0(double, count), *leverage = g_new0(double, count);
    contest c = {tournament,
                 lay_out(tournament->count, tournament->side_count),
                 meetings,
                 .task = task,
                 .groups = groups,
                 .ratings = ratings,
                 .leverage = leverage};
    PO_TRY(prepare(&c, error));
    PO_TRY(po_context_play(context, (po_task **)groups->pdata, (int)groups->len, error));
    PO_TRY(
        po_context_play(context, (po_task **)tournament->surveys->pdata, tournament->count, error));
    po_measure_distances(tournament, goal);

    po_contest_results results = {tournament, c.at, .leverage = leverage,
                                  .has_mixed_tables = mixed_tables(&c) > 0};
    g_autoptr(po_jackknife) jackknife = results.results = sum_up(&c, &results.has_draws);
    if (jackknife->games == 0) return PO_OK;
    g_autofree int *order = po_rank_entrants(jackknife->values + c.at.rating, tournament->count);
    results.order = order;
    return po_report_standings(&results, error);
}
