#include "experiments/common/search/trial.h"

#include "engine/names.h"
#include "experiments/common/summary/summary.h"
#include <string.h>

enum { MOST_QUICK_COLUMNS = 64 };

static bool belongs_to_a_seat(const po_schema *schema, const char *word) {
    g_autofree char *numbered = g_strconcat(word, ".1", NULL);
    bool per_seat = po_same_name(word, PO_OWN_WIN);
    for (const po_outcome *outcome = schema->outcomes;
         outcome < schema->outcomes + schema->outcome_count; outcome++) {
        if (po_same_name(outcome->name, word)) return false;
        per_seat |= outcome->seat == 1 && po_same_name(outcome->name, numbered);
    }
    return per_seat;
}

char *po_quantity_for_seat(const po_schema *schema, const char *quantity, int seat) {
    /* Where all win together, a seat's share of that would only confuse. */
    if (schema->layout.contest == PO_TOGETHER && po_same_name(quantity, PO_OWN_WIN))
        quantity = "P(win>0)";
    GString *text = g_string_new(NULL);
    while (*quantity) {
        g_autofree char *word = g_strndup(quantity, MAX(strcspn(quantity, " ()<>=!&|"), 1));
        g_string_append(text, word);
        if (belongs_to_a_seat(schema, word)) g_string_append_printf(text, ".%d", seat + 1);
        quantity += strlen(word);
    }
    return g_string_free(text, false);
}

static po_status choose_seats(po_trial *trial, int wanted, po_error *error) {
    int seats = trial->plain->schema.layout.seats;
    if (wanted >= seats)
        return PO_REFUSE(error, "there is no seat %d: this game has seats 1 to %d", wanted + 1,
                         seats);
    for (int seat = 0; seat < seats; seat++)
        if (wanted == PO_EVERY_SEAT ? !trial->setup->agents[seat] : seat == wanted)
            trial->seats[trial->seat_count++] = seat;
    if (trial->seat_count > 0) return PO_OK;
    for (int seat = 0; seat < seats; seat++) trial->seats[trial->seat_count++] = seat;
    return PO_OK;
}

static po_status check_quantity(po_trial *trial, po_error *error) {
    const po_schema *schema = &trial->plain->schema;
    if (!po_trial_has_winners(trial) && po_same_name(trial->quantity, PO_OWN_WIN))
        return PO_REFUSE(error,
                         "%s has no winner, so say what counts with --maximize or --minimize",
                         trial->plain->game->name);
    g_autofree char *text = po_quantity_for_seat(schema, trial->quantity, trial->seats[0]);
    g_autoptr(po_quantity) quantity = NULL;
    PO_TRY(po_quantity_parse(schema, text, &quantity, error));
    trial->hints = po_hints_for(quantity);
    return PO_OK;
}

po_status po_trial_open(po_context *context, const po_search *search, po_trial **trial,
                        po_error *error) {
    g_autoptr(po_trial) made = g_new(po_trial, 1);
    *made = (po_trial){.context = context,
                       .setup = search->setup,
                       .quantity = g_strdup(search->quantity ? search->quantity : PO_OWN_WIN),
                       .minimize = search->minimize,
                       .field = g_ptr_array_new_with_free_func(g_free),
                       .scenarios = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                          (GDestroyNotify)po_scenario_free)};
    PO_TRY(po_context_build(context, search->setup, &made->plain, error));
    PO_TRY(choose_seats(made, search->seat, error));
    PO_TRY(check_quantity(made, error));
    *trial = g_steal_pointer(&made);
    return PO_OK;
}

po_status po_trial_read_aim(const po_request *request, po_search *search, po_error *error) {
    search->seat = (int)po_given_count(request, "seat", 0) - 1;
    search->minimize = po_given(request, "minimize") > 0;
    static const char *const aims[] = {"of", "maximize", "minimize"};
    for (int i = 0; i < PO_COUNT(aims); i++) {
        if (!po_given(request, aims[i])) continue;
        if (search->quantity)
            return PO_REFUSE(error, "give only one of --of, --maximize and --minimize");
        search->quantity = po_given_text(request, aims[i]);
    }
    return PO_OK;
}

po_status po_trial_read(po_context *context, po_trial **trial, po_error *error) {
    const po_request *request = context->request;
    po_search search = {.setup = context->setup};
    PO_TRY(po_trial_read_aim(request, &search, error));
    if (search.seat != PO_EVERY_SEAT && context->setup->agents[search.seat])
        return PO_REFUSE(error, "--seat %d needs that seat free, but --agent gives it to %s",
                         search.seat + 1, context->setup->agents[search.seat]);
    if (po_given(request, "against") && context->setup->other_agents)
        return PO_REFUSE(error, "--against and --agent %s both fill the other seats; give one",
                         context->setup->other_agents);
    if (po_given(request, "against"))
        po_setup_seat(context->setup, -1, po_given_text(request, "against"));
    return po_trial_open(context, &search, trial, error);
}

void po_trial_free(po_trial *trial) {
    if (!trial) return;
    g_hash_table_unref(trial->scenarios);
    g_ptr_array_unref(trial->field);
    po_scenario_free(trial->plain);
    g_free(trial->quantity);
    g_free(trial);
}

po_status po_trial_seat(po_trial *trial, const char *agent, const char *opponent, int turn,
                        const po_scenario **scenario, po_error *error) {
    g_autofree char *key = g_strdup_printf("%d\n%s\n%s", turn, agent, opponent ? opponent : "");
    po_scenario *found = g_hash_table_lookup(trial->scenarios, key);
    if (!found) {
        g_autoptr(po_setup) setup = po_setup_copy(trial->setup);
        if (opponent) po_setup_seat(setup, -1, opponent);
        po_setup_seat(setup, trial->seats[turn], agent);
        PO_TRY(po_context_build(trial->context, setup, &found, error));
        g_hash_table_insert(trial->scenarios, g_steal_pointer(&key), found);
    }
    *scenario = found;
    return PO_OK;
}

void po_trial_forget(po_trial *trial) {
    g_hash_table_remove_all(trial->scenarios);
}

po_status po_trial_score_against(po_trial *trial, po_task *task, int arm, const char *agent,
                                 const char *opponent, const char *quantity, po_error *error) {
    for (int turn = 0; turn < trial->seat_count; turn++) {
        const po_scenario *scenario = NULL;
        PO_TRY(po_trial_seat(trial, agent, opponent, turn, &scenario, error));
        g_autofree char *own = po_quantity_for_seat(
            &scenario->schema, quantity ? quantity : trial->quantity, trial->seats[turn]);
        PO_TRY(po_task_score(task, arm, scenario, own, error));
    }
    return PO_OK;
}

po_status po_trial_score(po_trial *trial, po_task *task, int arm, const char *agent,
                         const char *quantity, po_error *error) {
    if (trial->field->len == 0)
        return po_trial_score_against(trial, task, arm, agent, NULL, quantity, error);
    for (unsigned i = 0; i < trial->field->len; i++)
        PO_TRY(po_trial_score_against(trial, task, arm, agent, trial->field->pdata[i], quantity,
                                      error));
    return PO_OK;
}

bool po_trial_is_quick(const po_trial *trial) {
    return trial->plain->schema.layout.columns <= MOST_QUICK_COLUMNS && !trial->plain->game->open;
}

const char *po_trial_label(const po_trial *trial) {
    return po_same_name(trial->quantity, PO_OWN_WIN) ? "win share" : trial->quantity;
}

char *po_trial_say_seats(const po_trial *trial) {
    if (trial->seat_count == 1) return g_strdup_printf("seat %d", trial->seats[0] + 1);
    if (trial->seat_count == trial->plain->schema.layout.seats)
        return g_strdup("every seat in turn");
    GString *text = g_string_new("seats");
    for (int turn = 0; turn < trial->seat_count; turn++)
        g_string_append_printf(text, "%s %d", turn ? "," : "", trial->seats[turn] + 1);
    return g_string_free(g_string_append(text, " in turn"), false);
}

/* Each distinct agent of the other seats, once; empty for solitaire. */
static char *say_others(const po_trial *trial) {
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (int seat = 0; seat < trial->plain->schema.layout.seats; seat++) {
        char *spec = trial->plain->seats[seat]->spec;
        if ((trial->seat_count > 1 || seat != trial->seats[0]) &&
            !g_ptr_array_find_with_equal_func(others, spec, g_str_equal, NULL))
            g_ptr_array_add(others, spec);
    }
    g_ptr_array_add(others, NULL);
    return g_strjoinv(" and ", (char **)others->pdata);
}

char *po_trial_say_place(const po_trial *trial) {
    g_autofree char *seats = po_trial_say_seats(trial), *others = say_others(trial);
    if (!*others) return g_strdup("in solitaire");
    return g_strdup_printf("in %s %s %s", seats,
                           trial->plain->schema.layout.contest == PO_RIVALS ? "against" : "with",
                           others);
}

void po_trial_summarize(const po_trial *trial, po_record *record) {
    po_summarize_setup(record, trial->setup, trial->plain);
    g_autofree char *seats = po_trial_say_seats(trial), *others = say_others(trial);
    po_record_fact(record, PO_FACT_SETUP, "Plays in", "%s", seats);
    if (*others)
        po_record_fact(record, PO_FACT_SETUP, "Others", "%s",
                       trial->field->len ? "the population" : others);
    po_record_fact(record, PO_FACT_SETUP, "Aim", "the %s %s",
                   trial->minimize ? "lowest" : "highest", po_trial_label(trial));
    json_object_set_new(record->answer, "of", po_json_text(trial->quantity));
    json_object_set_new(record->answer, "seat",
                        trial->seat_count == 1 ? json_integer(trial->seats[0] + 1) : json_null());
}

void po_trial_keep_distributions(po_task *task) {
    for (unsigned i = 0; i < task->entries->len; i++)
        g_array_index(task->entries, po_entry, i).tallied = true;
    task->shape = po_digest_text(task->shape, "distributions");
}

void po_trial_store_distributions(const po_task *task, po_record *record) {
    po_sheet *sheet = po_record_sheet(record, "scenarios", "What was played", PO_SHEET_DATA);
    po_sheet_column(sheet, "scenario", "Scenario", PO_CELL_INTEGER, 0);
    po_sheet_column(sheet, "setup", "Set-up", PO_CELL_TEXT, 0);
    for (unsigned i = 0; i < task->entries->len; i++) {
        const po_scenario *scenario = g_array_index(task->entries, po_entry, i).scenario;
        po_put_integer(sheet, i);
        po_put_text(sheet, scenario->label);
        po_store_distributions(record, i, &scenario->schema, task->counts->tallies[i]);
    }
}
