#include "experiments/common/matchup.h"

#include "engine/names.h"
#include "experiments/common/summary/summary.h"

enum { MOST_QUICK_COLUMNS = 64 };

static po_status choose_seats(po_matchup *matchup, int wanted, po_error *error) {
    int seats = matchup->plain->schema.layout.seats;
    if (wanted >= seats)
        return PO_REFUSE(error, "there is no seat %d: this game has seats 1 to %d", wanted + 1,
                         seats);
    for (int seat = 0; seat < seats; seat++)
        if (wanted == PO_EVERY_SEAT ? !matchup->setup->agents[seat] : seat == wanted)
            matchup->seats[matchup->seat_count++] = seat;
    if (matchup->seat_count > 0) return PO_OK;
    for (int seat = 0; seat < seats; seat++) matchup->seats[matchup->seat_count++] = seat;
    return PO_OK;
}

static po_status check_quantity(po_matchup *matchup, po_error *error) {
    const po_schema *schema = &matchup->plain->schema;
    if (!po_matchup_has_winners(matchup) && po_same_name(matchup->goal.quantity, PO_OWN_WIN))
        return PO_REFUSE(
            error, "%s has no winner, so say what counts with --payoff%s",
            matchup->plain->game->name,
            po_command_find_option(matchup->context->request->command, "maximize", error)
                ? ", --maximize or --minimize"
                : "");
    g_autofree char *text = po_quantity_for_seat(schema, matchup->goal.quantity, matchup->seats[0]);
    g_autoptr(po_quantity) quantity = NULL;
    PO_TRY(po_quantity_parse(schema, text, &quantity, error));
    matchup->hints = po_hints_for(quantity);
    return PO_OK;
}

po_status po_matchup_open(po_context *context, const po_setup *setup, int seat, po_goal goal,
                          po_matchup **matchup, po_error *error) {
    g_autoptr(po_matchup) made = g_new(po_matchup, 1);
    *made = (po_matchup){.context = context,
                         .setup = setup,
                         .goal = goal,
                         .field = g_ptr_array_new_with_free_func(g_free),
                         .scenarios = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                            (GDestroyNotify)po_scenario_free)};
    PO_TRY(po_context_build(context, setup, &made->plain, error));
    if (!goal.quantity) made->goal = po_payoff_goal(&made->plain->schema);
    if (!made->goal.quantity) made->goal.quantity = PO_OWN_WIN;
    PO_TRY(choose_seats(made, seat, error));
    PO_TRY(check_quantity(made, error));
    *matchup = g_steal_pointer(&made);
    return PO_OK;
}

po_status po_matchup_read(po_context *context, po_matchup **matchup, po_error *error) {
    const po_request *request = context->request;
    const int seat = po_given_seat(request);
    po_goal goal;
    PO_TRY(po_given_goal_with_of(request, &goal, error));
    if (seat != PO_EVERY_SEAT && context->setup->agents[seat])
        return PO_REFUSE(error, "--seat %d needs that seat free, but --agent gives it to %s",
                         seat + 1, context->setup->agents[seat]);
    if (po_given(request, "against") && context->setup->other_agents)
        return PO_REFUSE(error, "--against and --agent %s both fill the other seats; give one",
                         context->setup->other_agents);
    if (po_given(request, "against"))
        po_setup_seat(context->setup, -1, po_given_text(request, "against"));
    return po_matchup_open(context, context->setup, seat, goal, matchup, error);
}

void po_matchup_free(po_matchup *matchup) {
    if (!matchup) return;
    g_hash_table_unref(matchup->scenarios);
    g_ptr_array_unref(matchup->field);
    po_scenario_free(matchup->plain);
    g_free(matchup);
}

po_status po_matchup_seat(po_matchup *matchup, const char *agent, const char *opponent, int turn,
                          const po_scenario **scenario, po_error *error) {
    g_autofree char *key = g_strdup_printf("%d\n%s\n%s", turn, agent, opponent ? opponent : "");
    po_scenario *found = g_hash_table_lookup(matchup->scenarios, key);
    if (!found) {
        g_autoptr(po_setup) setup = po_setup_copy(matchup->setup);
        if (opponent) po_setup_seat(setup, -1, opponent);
        po_setup_seat(setup, matchup->seats[turn], agent);
        PO_TRY(po_context_build(matchup->context, setup, &found, error));
        g_hash_table_insert(matchup->scenarios, g_steal_pointer(&key), found);
    }
    *scenario = found;
    return PO_OK;
}

void po_matchup_forget(po_matchup *matchup) {
    g_hash_table_remove_all(matchup->scenarios);
}

po_status po_matchup_score_against(po_matchup *matchup, po_task *task, int arm, const char *agent,
                                   const char *opponent, const char *quantity, po_error *error) {
    for (int turn = 0; turn < matchup->seat_count; turn++) {
        const po_scenario *scenario = NULL;
        PO_TRY(po_matchup_seat(matchup, agent, opponent, turn, &scenario, error));
        g_autofree char *own = po_quantity_for_seat(
            &scenario->schema, quantity ? quantity : matchup->goal.quantity, matchup->seats[turn]);
        PO_TRY(po_task_score(task, arm, scenario, own, error));
    }
    return PO_OK;
}

po_status po_matchup_score(po_matchup *matchup, po_task *task, int arm, const char *agent,
                           const char *quantity, po_error *error) {
    if (matchup->field->len == 0)
        return po_matchup_score_against(matchup, task, arm, agent, NULL, quantity, error);
    for (unsigned i = 0; i < matchup->field->len; i++)
        PO_TRY(po_matchup_score_against(matchup, task, arm, agent, matchup->field->pdata[i],
                                        quantity, error));
    return PO_OK;
}

bool po_matchup_is_quick(const po_matchup *matchup) {
    return matchup->plain->schema.layout.columns <= MOST_QUICK_COLUMNS &&
           !matchup->plain->game->open;
}

const char *po_matchup_label(const po_matchup *matchup) {
    if (!po_same_name(matchup->goal.quantity, PO_OWN_WIN)) return matchup->goal.quantity;
    return matchup->plain->schema.layout.contest == PO_TOGETHER ? "win rate" : "win share";
}

char *po_matchup_say_seats(const po_matchup *matchup) {
    if (matchup->seat_count == 1) return g_strdup_printf("seat %d", matchup->seats[0] + 1);
    if (matchup->seat_count == matchup->plain->schema.layout.seats)
        return g_strdup("every seat in turn");
    GString *text = g_string_new("seats");
    for (int turn = 0; turn < matchup->seat_count; turn++)
        g_string_append_printf(text, "%s %d", turn ? "," : "", matchup->seats[turn] + 1);
    return g_string_free(g_string_append(text, " in turn"), false);
}

/* Each distinct agent of the other seats, once; empty for solitaire. */
static char *say_others(const po_matchup *matchup) {
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (int seat = 0; seat < matchup->plain->schema.layout.seats; seat++) {
        char *spec = matchup->plain->seats[seat]->spec;
        if ((matchup->seat_count > 1 || seat != matchup->seats[0]) &&
            !g_ptr_array_find_with_equal_func(others, spec, g_str_equal, NULL))
            g_ptr_array_add(others, spec);
    }
    g_ptr_array_add(others, NULL);
    return g_strjoinv(" and ", (char **)others->pdata);
}

char *po_matchup_say_place(const po_matchup *matchup) {
    g_autofree char *seats = po_matchup_say_seats(matchup), *others = say_others(matchup);
    if (!*others) return g_strdup("in solitaire");
    const char *beside = matchup->plain->schema.layout.contest == PO_RIVALS ? "against" : "with";
    return matchup->seat_count == 1 ? g_strdup_printf("in %s %s %s", seats, beside, others)
                                    : g_strdup_printf("%s %s (in %s)", beside, others, seats);
}

void po_matchup_summarize(const po_matchup *matchup, po_record *record) {
    po_summarize_setup(record, matchup->setup, matchup->plain);
    g_autofree char *seats = po_matchup_say_seats(matchup), *others = say_others(matchup);
    po_record_fact(record, PO_FACT_SETUP, "Plays in", "%s", seats);
    if (*others)
        po_record_fact(record, PO_FACT_SETUP, "Others", "%s",
                       matchup->field->len ? "the population" : others);
    po_record_fact(record, PO_FACT_SETUP, "Aim", "the %s %s",
                   matchup->goal.minimize ? "lowest" : "highest", po_matchup_label(matchup));
    PO_SET(record->answer, "of", matchup->goal.quantity, "seat",
           matchup->seat_count == 1 ? json_integer(matchup->seats[0] + 1) : json_null());
}

void po_matchup_keep_distributions(po_task *task) {
    for (unsigned i = 0; i < task->entries->len; i++)
        g_array_index(task->entries, po_entry, i).tallied = true;
    task->shape = po_digest_text(task->shape, "distributions");
}

void po_matchup_store_distributions(const po_task *task, po_record *record) {
    for (unsigned i = 0; i < task->entries->len; i++)
        po_store_scenario(record, g_array_index(task->entries, po_entry, i).scenario,
                          task->counts->tallies[i]);
}
