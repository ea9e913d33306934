#include "experiments/tournament/tournament.h"
#include "runner/failures.h"
#include "solvers/exact.h"
#include <math.h>

enum { MOST_ENTRANTS = 100, MOST_SEATINGS = 20000 };
enum { USUAL_TOTAL = 4000000, FEWEST_USUAL_GAMES = 2000, MOST_USUAL_GAMES = 500000 };
static const double MOST_TOTAL = 1e12;

/* Roles that overlap are no teams, and then every seat plays for itself. */
static void find_sides(po_tournament *tournament) {
    const po_schema *schema = &tournament->plain->schema;
    const unsigned all = (1U << schema->layout.seats) - 1;
    unsigned placed = 0;
    for (int seat = 0; seat < schema->layout.seats; seat++) {
        unsigned side = po_seats_compete(schema) ? 1U << seat : all;
        for (int role = 0; role < schema->role_count; role++) {
            unsigned team = schema->roles[role].seats;
            if (team >> seat & 1 && team != all && !(team & placed) && team > side) side = team;
        }
        if (placed >> seat & 1) continue;
        tournament->sides[tournament->side_count++] = side;
        placed |= side;
    }
}

po_status po_tournament_seat(po_tournament *tournament, const int *entrants,
                             const po_scenario **scenario, po_error *error) {
    g_autoptr(po_setup) setup = po_setup_copy(tournament->context->setup);
    const int seats = tournament->plain->schema.layout.seats;
    for (int side = 0; side < tournament->side_count; side++)
        for (int seat = 0; seat < seats; seat++)
            if (tournament->sides[side] >> seat & 1)
                PO_TRY(po_entrant_seat(&tournament->entrants[entrants[side]], seat, setup, error));
    if (tournament->has_one_game)
        setup->lenders = (po_lenders){(const void *)tournament->scenarios->pdata,
                                      MIN((int)tournament->scenarios->len, tournament->count)};
    po_scenario *made = NULL;
    PO_TRY(po_context_build(tournament->context, setup, &made, error));
    g_ptr_array_add(tournament->scenarios, made);
    int table[PO_MAX_SEATS] = {0};
    for (int side = 0; side < tournament->side_count; side++) table[side] = entrants[side];
    g_array_append_vals(tournament->tables, table, PO_MAX_SEATS);
    *scenario = made;
    if (made->schema.layout.seats == seats) return PO_OK;
    return PO_REFUSE(error, "an entrant may not change the number of seats");
}

po_status po_tournament_size(po_tournament *tournament, int seatings, po_error *error) {
    if (seatings > MOST_SEATINGS)
        return PO_REFUSE(
            error, "%d entrants on %d sides make %s seatings, and the limit is %s; enter fewer",
            tournament->count, tournament->side_count, po_say_integer(seatings).text,
            po_say_integer(MOST_SEATINGS).text);
    int usual = CLAMP(USUAL_TOTAL / seatings / 1000 * 1000, FEWEST_USUAL_GAMES, MOST_USUAL_GAMES);
    tournament->games = po_context_games(tournament->context, (uint64_t)usual);
    tournament->context->expected_games = (double)tournament->games * seatings;
    if (tournament->context->expected_games >= MOST_TOTAL)
        return PO_REFUSE(
            error,
            "%s games in each of %d seatings would be %.3g games, and the limit is %g; "
            "give fewer --games",
            po_say_integer((int64_t)tournament->games).text, seatings,
            tournament->context->expected_games, MOST_TOTAL);
    for (unsigned i = 0; i < tournament->surveys->len; i++)
        ((po_task *)tournament->surveys->pdata[i])->games = tournament->games;
    po_record_fact(tournament->record, PO_FACT_SETUP, "Games",
                   "%s in each of %d seatings, on the same dice",
                   po_say_integer((int64_t)tournament->games).text, seatings);
    return PO_OK;
}

int *po_rank_entrants(const double *values, int count) {
    int *order = g_new(int, (size_t)count);
    for (int entrant = 0; entrant < count; entrant++) {
        int place = entrant;
        for (; place > 0 && values[order[place - 1]] < values[entrant] - 1e-9; place--)
            order[place] = order[place - 1];
        order[place] = entrant;
    }
    return order;
}

json_t *po_put_entrant(const po_tournament *tournament, po_sheet *standings, int entrant,
                       int dominator) {
    const char *name = tournament->entrants[entrant].name;
    const po_scenario *alone = tournament->scenarios->pdata[entrant];
    po_place_next_object(standings, (size_t)entrant);
    json_t *row = PO_PUT(standings, name);
    PO_SET(row, "name", name, "plays", alone->seats[0]->spec);
    PO_SET(row, "distance", tournament->distances[entrant]);
    return PO_SET(row, "dominated_by", dominator < 0 ? NULL : tournament->entrants[dominator].name);
}

/* Seats the entrant against itself first, so that an error of its own is told with its name. */
static po_status admit(po_tournament *tournament, int entrant, po_error *error) {
    const po_entrant *own = &tournament->entrants[entrant];
    PO_TRY(po_entrant_check(own, &tournament->plain->schema, error));
    int everywhere[PO_MAX_SEATS];
    for (int side = 0; side < PO_MAX_SEATS; side++) everywhere[side] = entrant;
    const po_scenario *scenario = NULL;
    po_status status = po_tournament_seat(tournament, everywhere, &scenario, error);
    bool has_name = g_strcmp0(own->name, own->agent) != 0;
    if (status != PO_OK && has_name)
        po_error_set(error, "entrant %s: %s", own->name, error->message);
    PO_TRY(status);
    po_entrant resolved = *own;
    resolved.agent = scenario->seats[0]->spec;
    g_autofree char *description = po_entrant_describe(&resolved);
    if (has_name) po_record_fact(tournament->record, PO_FACT_SETUP, own->name, "%s", description);
    po_task *survey = po_task_new(tournament->context, 0, 0);
    g_ptr_array_add(tournament->surveys, survey);
    tournament->distances[entrant] = NAN;
    return po_task_survey(survey, scenario, error);
}

/* If it fails because of one entrant, it takes that one out and notes it. */
static po_status hold(po_context *context, GArray *entrants, po_record *record, po_error *error) {
    const int count = (int)entrants->len;
    g_autoptr(GArray) tables = g_array_new(false, false, sizeof(int));
    g_autoptr(GPtrArray) scenarios =
        g_ptr_array_new_with_free_func((GDestroyNotify)po_scenario_free);
    g_autoptr(GPtrArray) surveys = g_ptr_array_new_with_free_func((GDestroyNotify)po_task_free);
    g_autofree double *distances = g_new(double, (size_t)count);
    po_tournament tournament = {context,
                                record,
                                context->alpha,
                                (const void *)entrants->data,
                                count,
                                .has_one_game = true,
                                .scenarios = scenarios,
                                .surveys = surveys,
                                .distances = distances,
                                .tables = tables};
    PO_FOR_ITEMS (po_entrant, entrant, entrants)
        if (json_array_size(entrant->grants) || json_object_size(entrant->settings))
            tournament.has_one_game = false;
    PO_TRY(po_context_scenario(context, &tournament.plain, error));
    PO_TRY(po_check_fairness_margin(context->request, &tournament.plain->schema, error));
    find_sides(&tournament);
    for (int entrant = 0; entrant < count; entrant++) PO_TRY(admit(&tournament, entrant, error));

    po_record_title(record, "%s: a tournament of %d", tournament.plain->game->name, count);
    po_summarize_setup(record, context->setup, tournament.plain);
    PO_SET(record->answer, "agents", json_array());
    const po_status status =
        (tournament.side_count > 1 ? po_play_rivals : po_play_solo)(&tournament, error);
    g_autofree char *failure = tournament.failure;
    if (failure) {
        po_context_note_failure(context, tournament.entrants[tournament.failed].name, failure);
        g_array_remove_index(entrants, (unsigned)tournament.failed);
    }
    PO_TRY(status);
    for (int entrant = 0; entrant < count; entrant++)
        po_store_distributions(record, entrant, &((po_scenario *)scenarios->pdata[entrant])->schema,
                               ((po_task *)surveys->pdata[entrant])->counts->tallies[0]);
    return PO_OK;
}

static po_status run_tournament(po_context *context, po_record *record, po_error *error) {
    g_autoptr(GArray) entrants = NULL;
    int count = po_given(context->request, "entrants");
    if (count < 2 || count > MOST_ENTRANTS)
        return PO_REFUSE(error, "a tournament needs at least two agents and at most %d, not %d",
                         MOST_ENTRANTS, count);
    PO_TRY(po_entrants_read(context->request, &entrants, error));
    /* Without an entrant that fails, it is the tournament that the others would have had. */
    for (const uint64_t digest = context->digest;; context->digest = digest) {
        const unsigned entered = entrants->len, facts = record->facts->len;
        const po_status status = hold(context, entrants, record, error);
        if (entrants->len == entered || entrants->len < 2) return status;
        g_array_set_size(record->facts, facts);
    }
}

const po_command po_tournament_command = {
    .name = "tournament",
    .summary = "rank agents or factions: ratings, who beats whom, cycles and the equilibrium mix",
    .details =
        "Every entrant plays every other from each seat, on the same dice. With more than two "
        "sides each also plays alone against a field of each other, and at mixed tables. Where "
        "the seats are no rivals, each entrant has the table to itself.",
    .examples =
        "playout tournament dragonslayer cover ascending descending random\n"
        "playout tournament dragonslayer --set players=2 bold=cover:factor=1 timid=cover:factor=4\n"
        "playout tournament robots kiter trapper bomber camper --set teams=2 --report robots.html",
    .groups = (PO_OPTIONS_EXPERIMENT | PO_OPTIONS_SHARD | PO_OPTIONS_ONLY) &
              ~(PO_OPTIONS_SEATS | PO_OPTIONS_GAMES),
    .options =
        (const po_option[]){
            {"entrants", PO_TAKES_TEXT, "[NAME=]AGENT",
             "two or more; in a study each may bring a set-up of its own", .repeats = true,
             .bare = true, .required = true},
            {"grant", PO_TAKES_TEXT, "SEAT=THING[@PRICE]",
             "whoever holds that seat starts with that thing, free or at a price", .repeats = true},
            {"games", PO_TAKES_COUNT, "N", "games in each seating; default: about 4M in all", 1,
             PO_MOST_GAMES},
            {"confidence", PO_TAKES_NUMBER, "P", "of the intervals; default: 95%", 0.5, 0.999999},
            PO_FAIRNESS_OPTION,
            PO_GOAL_OPTIONS_WITH_OF,
            {"max-positions", PO_TAKES_COUNT, "N",
             "give the distance from best play if the game has no more; default: 1M, or 10,000 "
             "with Lua; 1 skips it",
             1, PO_MOST_POSITIONS},
            {0}},
    .why_no_agent =
        "a tournament's entrants take turns in every seat, so list them without --agent, as in "
        "'playout tournament GAME AGENT AGENT'; 'playout compare' keeps the other seats fixed",
    .experiment = run_tournament,
};
