/* Two versions of a game on the same dice, and every quantity that they share. */
#include "experiments/diff/diff.h"

#include <math.h>
#include <string.h>

enum { USUAL_GAMES = 1000000 };

static void clear_change(void *item) {
    g_free(((po_change *)item)->text);
    g_free(((po_change *)item)->mean);
}

static po_change *find_change(const GArray *changes, const char *text) {
    for (unsigned i = 0; i < changes->len; i++)
        if (g_str_equal(g_array_index(changes, po_change, i).text, text))
            return &g_array_index(changes, po_change, i);
    return NULL;
}

static GArray *changes_new(void) {
    GArray *changes = g_array_new(false, false, sizeof(po_change));
    g_array_set_clear_func(changes, clear_change);
    return changes;
}

static void add(GArray *changes, po_change added) {
    g_array_append_val(changes, added);
}

/* Kinds have no mean, so each gets its chance. A main amount may change in its spread alone. */
static GArray *usual_changes(const po_schema *schema) {
    GArray *changes = changes_new();
    g_autoptr(GArray) variables = po_variables_of(schema);
    PO_FOR_ITEMS (po_variable, variable, variables) {
        const po_metric *metric = &schema->outcomes[variable->outcome].metric;
        const bool is_metric =
            variable->kind == PO_VARIABLE_OUTCOME && variable->outcome >= PO_FIRST_METRIC;
        const char *name = variable->name;
        if (variable->outcome == PO_OUTCOME_WINNERS && schema->layout.contest == PO_NO_WINNER)
            continue;
        g_auto(GStrv) labels =
            g_strsplit(is_metric && metric->labels ? metric->labels : "", "/", -1);
        for (char **label = labels; *label; label++)
            add(changes, (po_change){g_strdup_printf("P(%s=%s)", name, *label), metric->main});
        if (*labels) continue;
        add(changes,
            (po_change){g_strdup(name), is_metric ? metric->main
                                                  : variable->outcome == PO_OUTCOME_WINNERS &&
                                                        variable->kind != PO_VARIABLE_NO_WINNER});
        for (int percent = 10; is_metric && metric->main && percent < 100; percent += 80)
            add(changes,
                (po_change){g_strdup_printf("p%d(%s)", percent, name), false, g_strdup(name)});
    }
    return changes;
}

static void choose_quantities(po_diff *d) {
    const po_request *request = d->context->request;
    for (int i = 0; i < po_given(request, "of"); i++)
        if (!find_change(d->changes, po_given_item(request, "of", i)))
            add(d->changes, (po_change){g_strdup(po_given_item(request, "of", i)), true});
    g_autoptr(GArray) old = usual_changes(&d->versions.scenarios[PO_OLD]->schema),
                      new = usual_changes(&d->versions.scenarios[PO_NEW]->schema);
    PO_FOR_ITEMS (po_change, usual, old)
        if (!usual->mean && !find_change(new, usual->text))
            g_ptr_array_add(d->unmatched[PO_OLD], g_strdup(usual->text));
    PO_FOR_ITEMS (po_change, usual, new) {
        const bool is_shared = find_change(old, usual->text);
        if (!is_shared && !usual->mean)
            g_ptr_array_add(d->unmatched[PO_NEW], g_strdup(usual->text));
        if (is_shared && !find_change(d->changes, usual->text) &&
            (!po_given(request, "only") || g_str_has_prefix(usual->text, "win.") ||
             g_str_equal(usual->text, PO_TABLE_WIN)))
            add(d->changes,
                (po_change){g_strdup(usual->text), usual->is_main, g_strdup(usual->mean)});
    }
}

static po_status add_arms(po_diff *d, po_error *error) {
    for (unsigned i = 0; i < d->changes->len; i++) {
        po_change *own = &g_array_index(d->changes, po_change, i);
        own->arm = PO_UNPAIRED;
        for (int which = PO_OLD; which < PO_VERSIONS; which++) {
            own->arm = po_task_arm(d->task, own->arm);
            if (po_task_score(d->task, own->arm, d->versions.scenarios[which], own->text, error) !=
                PO_OK)
                return PO_REFUSE(error, "the %s version: %s", which == PO_OLD ? "old" : "new",
                                 error->message);
        }
        own->hints = po_hints_for(g_array_index(d->task->arms, po_arm, own->arm).quantity);
    }
    if (d->changes->len > 0) return PO_OK;
    return PO_REFUSE(error, "the two versions have no quantity in common");
}

/* Bonferroni's correction, which holds however the quantities depend on each other. */
static void measure(po_diff *d) {
    const double alpha = d->context->alpha;
    for (unsigned i = 0; i < d->changes->len; i++) {
        po_change *own = &g_array_index(d->changes, po_change, i);
        own->values[PO_OLD] = po_arm_estimate(d->task, own->arm - 1, alpha);
        own->values[PO_NEW] = po_arm_estimate(d->task, own->arm, alpha);
        own->difference =
            po_arm_difference(d->task, own->arm, alpha / d->changes->len, PO_FIXED_GAMES);
        own->has_moved = po_judge(own->difference, 0, 0) == PO_OUTSIDE;
        const po_change *mean = own->mean ? find_change(d->changes, own->mean) : NULL;
        own->is_news = own->has_moved && !(mean && mean->has_moved);
        for (int which = PO_OLD; !own->mean && which < PO_VERSIONS; which++)
            if (!isnan(own->values[which].mean) && isnan(own->values[!which].mean))
                g_ptr_array_add(d->unmatched[which], g_strdup(own->text));
    }
}

static po_status play_both(po_diff *d, po_record *record, po_error *error) {
    po_context *context = d->context;
    PO_TRY(po_versions_build(context, &d->versions, error));
    g_autoptr(po_task) task = d->task =
        po_task_new(context, 0, po_context_games(context, USUAL_GAMES));
    choose_quantities(d);
    PO_TRY(add_arms(d, error));
    context->expected_games = (double)task->games * PO_VERSIONS;
    PO_TRY(po_context_play(context, &task, 1, error));
    measure(d);
    po_report_diff(d, record);
    return PO_OK;
}

static po_status diff(po_context *context, po_record *record, po_error *error) {
    g_autoptr(GArray) changes = changes_new();
    g_autoptr(GPtrArray) only_old = g_ptr_array_new_with_free_func(g_free),
                         only_new = g_ptr_array_new_with_free_func(g_free);
    po_diff d = {context, .changes = changes, .unmatched = {only_old, only_new}};
    const po_status status = play_both(&d, record, error);
    po_versions_release(&d.versions);
    return status;
}

const po_command po_diff_command = {
    .name = "diff",
    .summary = "tell what an edit changed, by playing two versions on the same dice",
    .details =
        "The versions are two games, a game and one or two sheets for its table, or a "
        "stored result and its files as they are today. A stored result gives its seed, and "
        "a stored run its games too, unless you give others. --set and --agent apply to both. "
        "The intervals of the changes hold all at once.",
    .examples = "playout diff old.lua new.lua\n"
                "playout diff realm.lua old.csv new.csv\n"
                "playout diff before.h5\n"
                "playout diff dragonslayer --after head_start=3",
    .groups = PO_OPTIONS_EXPERIMENT | PO_OPTIONS_SHARD,
    .options =
        (const po_option[]){
            {"game", PO_TAKES_PATH, "OLD", "the old version: a game, or a stored result",
             .bare = true, .required = true},
            {"new", PO_TAKES_PATH, "NEW",
             "the new one: a game, a stored result or a sheet; or the old sheet and the new",
             .bare = true, .repeats = true},
            {"before", PO_TAKES_TEXT, "KEY=VALUE", "as --set, for the old version only",
             .repeats = true},
            {"after", PO_TAKES_TEXT, "KEY=VALUE", "as --set, for the new version only",
             .repeats = true},
            {"of", PO_TAKES_TEXT, "QUANTITY", "also compare this", .repeats = true},
            {"only", PO_TAKES_NOTHING, NULL, "compare only the wins and what --of names"},
            {0}},
    .read_words = po_diff_from_words,
    .experiment = diff,
};
