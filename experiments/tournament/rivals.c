/* Seats rivals, plays them, and turns the totals into statistics.
 *
 * Each score of po_score_layout is summed in an account of the same number: a pair of arms, one for
 * wins and one for games without a winner. Where seats play for a metric, an arm for each entrant
 * and field follows those. */
#include "experiments/tournament/tournament.h"

#include "analysis/stats/ratings.h"
#include <math.h>
#include <string.h>

/* The jackknife splits the games into groups. It gets fewer if they would be too short to fill the
 * lanes, or if many entrants give each group many sums to store. */
enum { USUAL_GROUPS = 64, FEW_GROUPS = 24, FEW_GAMES = 64000, MANY_ENTRANTS = 24 };
enum { MIXED_SEATINGS = 120, PATTERN_DRAWS = 4000 };

typedef struct {
    po_tournament *tournament;
    po_score_layout at;
    GArray *meetings; /* of po_meeting: one against a field, then the mixed tables */
    po_task *task;
    GPtrArray *groups; /* the task's parts, one for each group of games */
    double *ratings, *leverage;
    unsigned first_mixed; /* among the meetings */
} round_robin;

static int mixed_tables(const round_robin *robin) {
    return (int)(robin->meetings->len - robin->first_mixed);
}

/* A field is one entrant on all other sides. With two sides, each pair meets only once. */
static void schedule_fields(round_robin *robin) {
    const int count = robin->tournament->count, sides = robin->tournament->side_count;
    for (int entrant = 0; entrant < count; entrant++)
        for (int field = 0; field < (sides == 2 ? entrant : count); field++) {
            po_meeting meeting = {{entrant}, sides};
            for (int side = 1; side < sides; side++) meeting.players[side] = field;
            if (field != entrant) g_array_append_val(robin->meetings, meeting);
        }
    robin->first_mixed = robin->meetings->len;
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
static void schedule_mixed_tables(round_robin *robin) {
    const int count = robin->tournament->count, sides = robin->tournament->side_count;
    if (sides < 3 || (sides == 3 && count == 2)) return;
    uint64_t state = 0;
    for (int draw = 0; draw < PATTERN_DRAWS && mixed_tables(robin) + count <= MIXED_SEATINGS;
         draw++) {
        po_meeting table = draw_pattern(count, sides, &state);
        bool known = false;
        PO_FOR_ITEMS (po_meeting, meeting, robin->meetings)
            known |= memcmp(meeting, &table, sizeof table) == 0;
        for (int shift = 0; !known && shift < count; shift++) {
            g_array_append_val(robin->meetings, table);
            for (int side = 0; side < sides; side++)
                table.players[side] = (table.players[side] + 1) % count;
        }
    }
}

static po_status credit(const round_robin *robin, int account, const po_scenario *scenario,
                        int side, po_error *error) {
    for (int seat = 0; seat < scenario->schema.layout.seats; seat++) {
        g_autofree char *quantity = g_strdup_printf("win.%d", seat + 1);
        if (robin->tournament->sides[side] >> seat & 1)
            PO_TRY(po_task_score(robin->task, 2 * account, scenario, quantity, error));
    }
    return po_task_score(robin->task, 2 * account + 1, scenario, "no_winner", error);
}

static int metric_arms(const po_tournament *tournament) {
    return tournament->plain->schema.payoff ? tournament->count * tournament->count : 0;
}

static po_status credit_metric(const round_robin *robin, const po_scenario *scenario, int entrant,
                               int field, unsigned seats, po_error *error) {
    const po_schema *schema = &scenario->schema;
    const int arm = 2 * robin->at.win + entrant * robin->tournament->count + field;
    for (int seat = 0; schema->payoff && seat < schema->layout.seats; seat++)
        if (seats >> seat & 1)
            PO_TRY(po_task_score(robin->task, arm, scenario,
                                 schema->outcomes[schema->payoff + seat].name, error));
    return PO_OK;
}

static po_status credit_alone(const round_robin *robin, const po_scenario *scenario, int entrant,
                              int field, int side, po_error *error) {
    const po_tournament *t = robin->tournament;
    PO_TRY(credit_metric(robin, scenario, entrant, field, t->sides[side], error));
    PO_TRY(credit(robin, robin->at.payoff + entrant * t->count + field, scenario, side, error));
    return credit(robin, robin->at.by_side + entrant * t->side_count + side, scenario, side, error);
}

static po_status seat_field(const round_robin *robin, int entrant, int field, po_error *error) {
    const int sides = robin->tournament->side_count;
    for (int alone = 0; alone < sides; alone++) {
        int players[PO_MAX_SEATS];
        for (int side = 0; side < sides; side++) players[side] = side == alone ? entrant : field;
        const po_scenario *scenario = NULL;
        PO_TRY(po_tournament_seat(robin->tournament, players, &scenario, error));
        PO_TRY(credit_alone(robin, scenario, entrant, field, alone, error));
        if (sides == 2) PO_TRY(credit_alone(robin, scenario, field, entrant, 1 - alone, error));
    }
    return PO_OK;
}

static po_status seat_mixed_table(const round_robin *robin, const int *players, po_error *error) {
    const po_scenario *scenario = NULL;
    PO_TRY(po_tournament_seat(robin->tournament, players, &scenario, error));
    for (int side = 0; side < robin->tournament->side_count; side++)
        PO_TRY(credit(robin, robin->at.mixed + players[side], scenario, side, error));
    return PO_OK;
}

static po_status prepare(round_robin *robin, po_error *error) {
    po_tournament *t = robin->tournament;
    schedule_fields(robin);
    schedule_mixed_tables(robin);
    PO_TRY(po_tournament_size(
        t, t->count + (int)robin->first_mixed * t->side_count + mixed_tables(robin), error));
    for (int arm = 0; arm < 2 * robin->at.win + metric_arms(t); arm++)
        po_task_arm(robin->task, PO_UNPAIRED);
    for (int entrant = 0; metric_arms(t) && entrant < t->count; entrant++) {
        PO_TRY(credit_metric(robin, t->scenarios->pdata[entrant], entrant, entrant, ~0U, error));
        t->context->expected_games += (double)t->games;
    }
    for (unsigned i = 0; i < robin->meetings->len; i++) {
        const int *players = g_array_index(robin->meetings, po_meeting, i).players;
        PO_TRY(i < robin->first_mixed ? seat_field(robin, players[0], players[1], error)
                                      : seat_mixed_table(robin, players, error));
    }
    uint64_t groups =
        MIN(t->games, t->games < FEW_GAMES || t->count > MANY_ENTRANTS ? FEW_GROUPS : USUAL_GROUPS);
    for (uint64_t group = 0; group < groups; group++) {
        uint64_t first = t->games * group / groups, end = t->games * (group + 1) / groups;
        g_ptr_array_add(robin->groups, po_task_part(robin->task, first, end - first));
    }
    return PO_OK;
}

static void rate(const round_robin *robin, const double *scores, double games, double *ratings) {
    const int count = robin->tournament->count, sides = robin->tournament->side_count;
    g_autofree double *wins = g_memdup2(scores + robin->at.mixed, (size_t)count * sizeof *wins);
    for (unsigned i = 0; i < robin->first_mixed; i++) {
        const int *players = g_array_index(robin->meetings, po_meeting, i).players;
        double alone = scores[robin->at.payoff + players[0] * count + players[1]];
        wins[players[0]] += alone;
        wins[players[1]] += games * sides - alone;
    }
    po_schedule schedule = {count, sides, (const void *)robin->meetings->data,
                            (int)robin->meetings->len};
    bool fitted = po_fit_ratings(&schedule, wins, games, robin->ratings, robin->leverage);
    for (int i = 0; i < count; i++) ratings[i] = fitted ? robin->ratings[i] : NAN;
}

/* Each of the metric's arms has two sums: its total, and how often it was recorded. */
static void average_metric(const round_robin *robin, const double *sums, double *values) {
    const int count = robin->tournament->count;
    for (int entrant = 0; entrant < count; entrant++) {
        double *mean = &values[robin->at.mean_metric + entrant];
        *mean = 0;
        for (int field = 0; field < count; field++, sums += 2) {
            values[robin->at.metric + entrant * count + field] = sums[0] / sums[1];
            if (field != entrant) *mean += sums[0] / sums[1] / (count - 1);
        }
    }
}

static void compute_statistics(void *data, const double *sums, double games, double *values) {
    const round_robin *robin = data;
    const int count = robin->tournament->count, sides = robin->tournament->side_count;
    for (int account = 0; account < robin->at.win; account++)
        values[account] = sums[2 * account] + sums[2 * account + 1] / sides;
    rate(robin, values, games, values + robin->at.rating);
    for (int entrant = 0; entrant < count; entrant++) {
        double *payoffs = values + robin->at.payoff + entrant * count, wins = 0;
        for (int field = 0; field < count; field++) payoffs[field] /= games * sides;
        payoffs[entrant] = 1.0 / sides;
        for (int side = 0; side < sides; side++) {
            int account = robin->at.by_side + entrant * sides + side;
            values[account] /= games * (count - 1);
            wins += sums[2 * account];
        }
        values[robin->at.mixed + entrant] /= games * MAX(mixed_tables(robin), 1) * sides / count;
        values[robin->at.win + entrant] = wins / (games * sides * (count - 1));
    }
    if (metric_arms(robin->tournament)) average_metric(robin, sums + 2 * robin->at.win, values);
}

static void sum_up_metric(const round_robin *robin, const po_counts *counts, double *sums,
                          po_standings *results) {
    const po_schema *schema = &robin->tournament->plain->schema;
    const double step = schema->outcomes[schema->payoff].metric.step;
    for (int i = 0; i < metric_arms(robin->tournament); i++) {
        const po_sums *own = &counts->sums[2 * robin->at.win + i];
        sums[2 * i] = (double)own->x * step;
        sums[2 * i + 1] = (double)own->n;
        if (own->n > 0)
            results->span = fmax(results->span, (double)own->largest * step *
                                                    (double)counts->games / (double)own->n);
    }
}

static po_jackknife *sum_up(round_robin *robin, po_standings *results) {
    const int groups = (int)robin->groups->len, win_arms = 2 * robin->at.win;
    const int width = win_arms + 2 * metric_arms(robin->tournament);
    g_autofree double *games = g_new(double, (size_t)groups),
                      *sums = g_new(double, (size_t)groups *(size_t)width);
    for (int group = 0; group < groups; group++) {
        const po_counts *counts = ((const po_task *)robin->groups->pdata[group])->counts;
        games[group] = (double)counts->games;
        for (int arm = 0; arm < win_arms; arm++) {
            sums[group * width + arm] = (double)counts->sums[arm].x / (arm % 2 ? 1 : PO_WHOLE_WIN);
            results->has_draws |= arm % 2 && counts->sums[arm].x > 0;
        }
        sum_up_metric(robin, counts, sums + group * width + win_arms, results);
    }
    return po_jackknife_new((po_grouped_sums){groups, width, games, sums}, compute_statistics,
                            robin, robin->at.end);
}

static po_score_layout lay_out(int count, int sides, bool has_metric) {
    po_score_layout at = {.by_side = count * count};
    at.mixed = at.by_side + count * sides;
    at.win = at.mixed + count;
    at.rating = at.win + count;
    at.metric = at.rating + count;
    at.mean_metric = at.metric + count * count;
    at.end = has_metric ? at.mean_metric + count : at.metric;
    return at;
}

po_status po_play_rivals(po_tournament *tournament, po_error *error) {
    po_context *context = tournament->context;
    po_goal goal;
    if (po_given_goal_with_of(context->request, &goal, error) != PO_OK || goal.quantity)
        return PO_REFUSE(error, "rivals are ranked by their wins, or by --payoff; 'playout compare "
                                "--of' measures any other quantity");
    const size_t count = (size_t)tournament->count;
    g_autoptr(GArray) meetings = g_array_new(false, false, sizeof(po_meeting));
    g_autoptr(po_task) task = po_task_new(context, 0, 0);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)po_task_part_free);
    g_autofree double *ratings = g_new0(double, count), *leverage = g_new0(double, count);
    const char *metric = tournament->plain->schema.payoff_name;
    const po_score_layout at = lay_out(tournament->count, tournament->side_count, metric);
    round_robin robin = {tournament, at, meetings, task, groups, ratings, leverage};
    PO_TRY(prepare(&robin, error));
    PO_TRY(po_tournament_play(tournament, (po_task **)groups->pdata, (int)groups->len, error));
    po_measure_distances(tournament, goal);

    po_standings results = {tournament, robin.at, .leverage = leverage,
                            .has_mixed_tables = mixed_tables(&robin) > 0, .metric = metric};
    g_autoptr(po_jackknife) jackknife = results.jackknife = sum_up(&robin, &results);
    if (jackknife->games == 0) return PO_OK;
    for (int i = at.metric; i < at.end; i++)
        if (isnan(jackknife->values[i]))
            return PO_REFUSE(
                error, "the entrants cannot be ranked by %s: in some pairing no game recorded it",
                metric);
    g_autofree int *order = po_rank_entrants(
        jackknife->values + (metric ? at.mean_metric : at.rating), tournament->count);
    results.order = order;
    return po_report_standings(&results, error);
}
