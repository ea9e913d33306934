#include "experiments/balance/balance.h"

#include "experiments/common/summary/summary.h"
#include <math.h>

static const char *const verdict_names[] = {
    [PO_UNDECIDED] = "undecided", [PO_INSIDE] = "met", [PO_OUTSIDE] = "not met"};

static const po_target *target_at(const po_balance_search *search, unsigned number) {
    return search->targets->pdata[number];
}

static unsigned hints_at(const po_balance_search *search, unsigned number) {
    return po_hints_for(search->design->watched->pdata[number]);
}

static po_estimate value_at(const po_confirmation *c, const po_variant *variant, unsigned number) {
    return po_variant_value(variant, target_at(c->search, number)->quantity, c->alpha);
}

static po_verdict verdict_at(const po_confirmation *c, unsigned number) {
    return po_target_judge(target_at(c->search, number), value_at(c, c->chosen, number));
}

/* "head_start from 0 to 2, and ring from none to spikes", to g_free; empty if nothing changes. */
static char *say_changes(const po_confirmation *c) {
    const po_design *design = c->search->design;
    GString *text = g_string_new(NULL);
    PO_FOR_ITEMS (po_factor, factor, design->space->factors) {
        if (c->choice->point[factor->first] == po_present_level(factor)) continue;
        g_string_append_printf(text, "%s%s %s%s%sto %s", text->len ? ", and " : "", factor->key,
                               *factor->present ? "from " : "", factor->present,
                               *factor->present ? " " : "",
                               po_level_text(factor, c->choice->point[factor->first]));
    }
    return g_string_free(text, false);
}

static double games_to_settle(const po_confirmation *c) {
    double games = 0;
    for (unsigned i = 0; i < c->search->targets->len; i++) {
        if (verdict_at(c, i) != PO_UNDECIDED) continue;
        const po_target *target = target_at(c->search, i);
        const double needed = po_games_to_settle(value_at(c, c->chosen, i), target->low,
                                                 target->high, (double)c->chosen->task->games);
        if (isnan(needed)) return NAN;
        games = fmax(games, needed);
    }
    return games;
}

static void find_failure(const po_confirmation *c, const char *targets, const char *point,
                         po_record *record) {
    const po_balance_search *search = c->search;
    int64_t tried = 0, ruled_out = 0;
    for (unsigned i = 0; i < search->candidates->len; i++) {
        const po_balance_candidate *candidate = search->candidates->pdata[i];
        tried += candidate->games > 0;
        ruled_out +=
            candidate->verdict == PO_OUTSIDE || candidate->refusal || candidate == c->choice;
    }
    if (search->whole && ruled_out == search->candidates->len)
        po_record_finding(record, PO_TONE_WARNING,
                          "No value in these ranges meets %s. The closest is %s.", targets, point);
    else
        po_record_finding(record, PO_TONE_WARNING,
                          "No value was found that meets %s, among the %s tried. The "
                          "closest is %s.",
                          targets, po_say_count(tried, "design").text, point);
}

static void find_verdict(const po_confirmation *c, po_verdict verdict, po_record *record) {
    const char *targets = c->search->targets->len == 1 ? "the target" : "all the targets";
    g_autofree char *changes = say_changes(c);
    g_autofree char *point = po_design_say(c->search->design, c->choice->point);
    const char *proof = c->chosen->task->counts->exact ? "exactly" : "as fresh games confirm";
    if (verdict == PO_OUTSIDE)
        find_failure(c, targets, point, record);
    else if (verdict == PO_UNDECIDED)
        po_record_finding(record, PO_TONE_WARNING,
                          "The best candidate is %s, but whether it meets %s is undecided. %s",
                          point, targets,
                          po_say_games_to_settle(games_to_settle(c), "games (--games)").text);
    else if (*changes)
        po_record_finding(record, PO_TONE_GOOD, "Change %s. That meets %s, %s.", changes, targets,
                          proof);
    else
        po_record_finding(record, PO_TONE_GOOD, "Change nothing: the game already meets %s, %s.",
                          targets, proof);
    if (*changes && po_balance_judge(c->search, c->present, c->alpha) == PO_INSIDE)
        po_record_finding(record, PO_TONE_NEUTRAL, "The game as it stands meets %s too.", targets);
}

/* Whether it played all its games and is still undecided, with a miss that chance could explain. */
static bool is_near_the_edge(const po_balance_search *search,
                             const po_balance_candidate *candidate) {
    bool near = candidate->verdict == PO_UNDECIDED && candidate->games == search->games;
    for (unsigned i = 0; i < search->targets->len; i++) {
        po_estimate value = candidate->values[i];
        near &= po_target_miss(target_at(search, i), value.mean) <= (value.high - value.low) / 4;
    }
    return near;
}

static void find_smaller_change(const po_confirmation *c, po_record *record) {
    const po_balance_candidate *smallest = c->choice;
    for (unsigned i = 0; i < c->search->candidates->len; i++) {
        const po_balance_candidate *other = c->search->candidates->pdata[i];
        if (is_near_the_edge(c->search, other) && other->distance < smallest->distance)
            smallest = other;
    }
    if (smallest == c->choice || c->choice->verdict != PO_INSIDE) return;
    g_autofree char *point = po_design_say(c->search->design, smallest->point);
    po_record_finding(record, PO_TONE_NEUTRAL,
                      "A smaller change, %s, may do too, but it is too near the edge to tell "
                      "without more --games.",
                      point);
}

static void find_values(const po_confirmation *c, po_record *record) {
    for (unsigned i = 0; i < c->search->targets->len; i++) {
        po_estimate before = value_at(c, c->present, i);
        if (isnan(before.mean) || before.mean == value_at(c, c->chosen, i).mean) continue;
        unsigned hints = hints_at(c->search, i);
        po_record_finding(record, PO_TONE_NEUTRAL, "%s goes from %s to %s.",
                          target_at(c->search, i)->quantity, po_say_mean(before, hints).text,
                          po_say_estimate(value_at(c, c->chosen, i), hints).text);
    }
}

/* A column has one unit, but targets differ in theirs. So people see texts, and the numbers go into
 * hidden columns. */
static void add_targets(const po_confirmation *c, po_record *record) {
    po_sheet *sheet = PO_SHEET(record, "targets", "The targets", PO_SHEET_SUMMARY,
                               {"quantity", "Quantity", PO_CELL_TEXT, .key = PO_NO_KEY},
                               {"wanted", "Wanted", PO_CELL_TEXT, .key = PO_NO_KEY},
                               {"before", NULL, PO_CELL_ESTIMATE, PO_HINT_HIDDEN},
                               {"after", NULL, PO_CELL_ESTIMATE, PO_HINT_HIDDEN, "value"},
                               {"before_text", "Before", PO_CELL_TEXT, .key = PO_NO_KEY},
                               {"after_text", "After", PO_CELL_TEXT, .key = PO_NO_KEY},
                               {"verdict", "Verdict", PO_CELL_TEXT});
    record->main_sheet = sheet;
    po_answer_rows(record, "targets", sheet);
    po_order_keys(sheet, "target verdict");
    for (unsigned i = 0; i < c->search->targets->len; i++) {
        const po_target *target = target_at(c->search, i);
        unsigned hints = hints_at(c->search, i);
        po_estimate before = value_at(c, c->present, i), after = value_at(c, c->chosen, i);
        const char *verdict = verdict_names[verdict_at(c, i)];
        g_autofree char *wanted = po_target_describe(target, hints);
        json_t *row =
            PO_PUT(sheet, target->quantity, wanted, before, after, po_say_mean(before, hints).text,
                   po_say_estimate(after, hints).text, verdict);
        PO_SET(row, "target", target->text);
    }
}

void po_summarize_confirmation(const po_confirmation *c, po_record *record) {
    const po_design *design = c->search->design;
    const po_task *task = c->chosen->task;
    po_verdict verdict = po_balance_judge(c->search, c->chosen, c->alpha);
    PO_SET(record->answer, "met", json_boolean(verdict == PO_INSIDE), "verdict",
           verdict_names[verdict], "values",
           po_json_values(task, task->counts, design->context->alpha), "agents",
           po_json_agents(c->chosen->scenario));
    find_verdict(c, verdict, record);
    find_values(c, record);
    find_smaller_change(c, record);
    add_targets(c, record);
    po_store_counts(record, 0, &c->chosen->scenario->schema, task->counts);
    if (po_variant_has_values(c->present))
        po_store_counts(record, 1, &c->present->scenario->schema, c->present->task->counts);
    if (po_given(design->context->request, "adapt")) {
        g_autofree char *agents = po_say_agents(c->chosen->scenario);
        po_record_fact(record, PO_FACT_SETUP, "Adapted to", "%s", agents);
    }
    po_record_fact(record, PO_FACT_PROVENANCE, "Play it", "playout run %s",
                   c->chosen->scenario->label);
}

static void draw_candidates(const po_balance_search *search, const po_sheet *sheet, unsigned number,
                            po_record *record) {
    const po_target *target = target_at(search, number);
    int width = search->design->space->width;
    const po_factor *factor = po_space_factor(search->design->space, 0);
    g_autofree char *wanted = po_target_describe(target, hints_at(search, number));
    g_autofree char *title = g_strdup_printf("%s by %s; wanted: %s", target->quantity,
                                             width == 1 ? factor->key : "size of change", wanted);
    double edge = isfinite(target->high) ? target->high : target->low;
    PO_FIGURE(record, width == 1 ? po_figure_along(factor) : PO_FIGURE_SCATTER, target->quantity,
              title, "From the search, which spends few games on what is clearly off.", sheet,
              .x = sheet->columns[width == 1 ? 0 : width].name,
              .y = sheet->columns[(unsigned)width + 1 + number].name,
              .series = width == 1 ? NULL : sheet->columns[sheet->column_count - 1].name,
              .point_label = width == 1 ? NULL : sheet->columns[sheet->column_count - 2].name,
              .has_reference = true,
              .reference =
                  isfinite(target->high - target->low) ? (target->low + target->high) / 2 : edge,
              .reference_label = "target");
}

void po_summarize_candidates(const po_balance_search *search, po_record *record) {
    const po_design *design = search->design;
    po_sheet *sheet =
        po_record_sheet(record, "candidates", "What the search tried, best first", PO_SHEET_DETAIL);
    po_design_columns(design, sheet);
    PO_HEADINGS(sheet, {"change", "Size of change", PO_CELL_REAL});
    for (unsigned i = 0; i < search->targets->len; i++)
        PO_HEADINGS(sheet,
                    {target_at(search, i)->quantity, NULL, PO_CELL_ESTIMATE, hints_at(search, i)});
    PO_HEADINGS(sheet, {"games", "Games", PO_CELL_INTEGER},
                {"choice", NULL, PO_CELL_TEXT, PO_HINT_HIDDEN},
                {"verdict", "Verdict", PO_CELL_TEXT});
    const bool exact = po_given(design->context->request, "exact");
    for (unsigned row = 0; row < search->candidates->len; row++) {
        const po_balance_candidate *candidate = search->candidates->pdata[row];
        if (candidate->games == 0) continue;
        po_put_point(sheet, design, candidate->point);
        PO_PUT(sheet, candidate->distance);
        for (unsigned i = 0; i < search->targets->len; i++) PO_PUT(sheet, candidate->values[i]);
        PO_PUT(sheet, exact ? PO_MISSING_INTEGER : (int64_t)candidate->games,
               row == 0 ? "the choice" : "", verdict_names[candidate->verdict]);
    }
    double size = po_space_size(design->space);
    PO_SET(record->answer, "tried", sheet->rows);
    po_record_fact(record, PO_FACT_SETUP, "Designs", "%s tried of %s",
                   po_say_integer((int64_t)sheet->rows).text, po_say_fixed(size, 0, 0).text);
    for (unsigned i = 0; sheet->rows > 0 && i < search->targets->len; i++)
        draw_candidates(search, sheet, i, record);
}
