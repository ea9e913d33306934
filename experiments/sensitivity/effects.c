#include "experiments/sensitivity/sensitivity.h"

#include "experiments/common/summary/summary.h"
#include <math.h>

enum { MOST_BARS = 20, MOST_NAMED = 6 };

static bool is_measured(const po_effect *effect) {
    return !isnan(effect->difference.mean);
}

static bool is_proved(const po_effect *effect) {
    return effect->difference.low > 0 || effect->difference.high < 0;
}

static int largest_first(const void *a, const void *b) {
    const po_effect *first = a, *second = b;
    double own = is_measured(first) ? fabs(first->difference.mean) : -1,
           other = is_measured(second) ? fabs(second->difference.mean) : -1;
    return (own < other) - (own > other);
}

static const char *new_value(const po_effect *effect) {
    return po_level_text(effect->factor, effect->level);
}

static const char *old_value(const po_effect *effect) {
    return *effect->factor->present ? effect->factor->present : "unset";
}

static json_t *name_change(json_t *object, const po_effect *effect) {
    const po_factor *factor = effect->factor;
    return PO_SET(object, "set", PO_OBJECT(factor->key, new_value(effect)), "from", factor->present,
                  "assumed", json_boolean(factor->assumed));
}

static void add_effects(const po_effects *all, po_record *record) {
    const po_request *request = all->design->context->request;
    unsigned hints = po_hints_for(all->quantity);
    po_sheet *sheet =
        PO_SHEET(record, "effects", "Each change, largest effect first", PO_SHEET_SUMMARY,
                 {"key", "Rule", PO_CELL_TEXT, .key = PO_NO_KEY},
                 {"from", "From", PO_CELL_TEXT, .key = PO_NO_KEY},
                 {"to", "To", PO_CELL_TEXT, .key = PO_NO_KEY},
                 {"difference", "Effect", PO_CELL_ESTIMATE, hints | PO_HINT_SIGNED},
                 {"value", all->quantity->text, PO_CELL_ESTIMATE, hints | PO_HINT_HIDDEN},
                 {"scenario", NULL, PO_CELL_INTEGER, PO_HINT_HIDDEN, PO_NO_KEY},
                 {"assumed", "Source", PO_CELL_TEXT, .key = PO_NO_KEY});
    record->main_sheet = sheet;
    po_answer_rows(record, "effects", sheet);
    po_order_keys(sheet, "set from assumed");
    if (!po_given(request, "exact"))
        po_sheet_note(sheet, "These intervals hold for all the changes at once.");
    PO_FOR_ITEMS (po_effect, effect, all->effects) {
        if (!is_measured(effect)) continue;
        json_t *row = PO_PUT(sheet, effect->factor->key, old_value(effect), new_value(effect),
                             effect->difference, effect->value, effect->arm,
                             effect->factor->assumed ? "assumed" : "");
        PO_SET(name_change(row, effect), "proved", json_boolean(is_proved(effect)));
        if (po_given(request, "adapt"))
            PO_SET(row, "agents", po_json_agents(effect->variant->scenario));
    }
}

/* The answer always has the list, but there is no sheet unless it has a row. */
static void add_skipped(const po_effects *all, po_record *record) {
    po_sheet *sheet = NULL;
    PO_SET(record->answer, "skipped", json_array());
    PO_FOR_ITEMS (po_effect, effect, all->effects) {
        if (!effect->variant->refusal) continue;
        if (!sheet) {
            sheet = PO_SHEET(record, "skipped", "Changes that cannot be measured", PO_SHEET_DETAIL,
                             {"change", "Change", PO_CELL_TEXT, .key = PO_NO_KEY},
                             {"reason", "Why not", PO_CELL_TEXT});
            po_answer_rows(record, "skipped", sheet);
        }
        g_autofree char *change = g_strconcat(effect->factor->key, "=", new_value(effect), NULL);
        name_change(PO_PUT(sheet, change, effect->variant->refusal), effect);
    }
}

/* The first item in which two lists differ, or the whole of two single values. */
static double direction_of(const po_effect *effect, int *item, int *items) {
    g_auto(GStrv) before = g_strsplit(effect->factor->present, "/", -1);
    g_auto(GStrv) after = g_strsplit(new_value(effect), "/", -1);
    *items = (int)g_strv_length(before);
    for (*item = 0; before[*item] && after[*item]; ++*item) {
        double from = 0, to = 0;
        if (!po_parse_number(before[*item], &from) || !po_parse_number(after[*item], &to)) break;
        if (from != to) return to - from;
    }
    return 0;
}

/* A number's step up and step down share a row. Returns the series. */
static const char *name_bar(const po_effect *effect, char **label) {
    const po_factor *factor = effect->factor;
    const char *mark = factor->assumed ? " (assumed)" : "";
    int item = 0, items = 0;
    double direction = factor->values ? 0 : direction_of(effect, &item, &items);
    if (direction == 0)
        *label = g_strdup_printf("%s=%s%s", factor->key, new_value(effect), mark);
    else if (items > 1)
        *label = g_strdup_printf("%s, item %d%s", factor->key, item + 1, mark);
    else
        *label = g_strconcat(factor->key, mark, NULL);
    return direction > 0 ? "a step up" : direction < 0 ? "a step down" : "switched";
}

static void add_tornado(const po_effects *all, po_record *record) {
    g_autofree char *axis = g_strdup_printf("Effect on %s", all->quantity->text);
    po_sheet *sheet =
        PO_SHEET(record, "tornado", "The largest effects", PO_SHEET_DATA,
                 {"rule", "Rule", PO_CELL_TEXT}, {"change", "Change", PO_CELL_TEXT},
                 {"effect", axis, PO_CELL_ESTIMATE, po_hints_for(all->quantity) | PO_HINT_SIGNED});
    g_autoptr(GHashTable) rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    PO_FOR_ITEMS (po_effect, effect, all->effects) {
        g_autofree char *label = NULL;
        const char *series = name_bar(effect, &label);
        if (!is_measured(effect) || (effect->changed_no_game && sheet->rows > 0) ||
            (g_hash_table_size(rows) == MOST_BARS && !g_hash_table_contains(rows, label)))
            continue;
        PO_PUT(sheet, label, series, effect->difference);
        g_hash_table_add(rows, g_steal_pointer(&label));
    }
    g_autofree char *title = g_strdup_printf("What moves %s", all->quantity->text);
    PO_FIGURE(record, PO_FIGURE_TORNADO, "tornado", title, .sheet = sheet, .x = "rule",
              .y = "effect", .series = "change");
}

static void find_effect(const po_effects *all, const po_effect *effect, po_tone tone,
                        const char *opening, po_record *record) {
    unsigned hints = po_hints_for(all->quantity);
    po_record_finding(record, tone, "%s %s: from %s to %s it moves %s by %s.", opening,
                      effect->factor->key, old_value(effect), new_value(effect),
                      all->quantity->text,
                      po_say_estimate(effect->difference, hints | PO_HINT_SIGNED).text);
}

static void find_largest(const po_effects *all, po_record *record) {
    const po_effect *largest = NULL, *assumed = NULL;
    int measured = 0, proved = 0, assumptions = 0;
    PO_FOR_ITEMS (po_effect, effect, all->effects) {
        measured += is_measured(effect);
        proved += is_proved(effect);
        assumptions += is_measured(effect) && effect->factor->assumed;
        if (!largest && is_proved(effect)) largest = effect;
        if (!assumed && is_proved(effect) && effect->factor->assumed) assumed = effect;
    }
    po_record_finding(record, PO_TONE_NEUTRAL,
                      "As the game stands, %s is %s. Of %s tried, %s provably move%s it.",
                      all->quantity->text,
                      po_say_estimate(all->baseline, po_hints_for(all->quantity)).text,
                      po_say_count(measured, "change").text,
                      proved ? po_say_integer(proved).text : "none", proved <= 1 ? "s" : "");
    if (largest && largest != assumed)
        find_effect(all, largest, PO_TONE_NEUTRAL, "What matters most is", record);
    if (assumed)
        find_effect(all, assumed, PO_TONE_WARNING,
                    assumed == largest
                        ? "What matters most is a rule that the rulebook leaves open,"
                        : "Of the rules that the rulebook leaves open, the first to settle is",
                    record);
    else if (assumptions > 0)
        po_record_finding(record, PO_TONE_GOOD, "No assumed rule has a proved effect on %s.",
                          all->quantity->text);
}

static void find_idle(const po_effects *all, po_record *record) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    PO_FOR_ITEMS (po_factor, factor, all->design->space->factors) {
        int tried = 0, idle = 0;
        PO_FOR_ITEMS (po_effect, effect, all->effects) {
            tried += effect->factor == factor && (is_measured(effect) || effect->variant->failure);
            idle += effect->factor == factor && effect->changed_no_game;
        }
        if (tried > 0 && idle == tried) g_ptr_array_add(names, (void *)factor->key);
    }
    g_autofree char *list = po_say_list(names, MOST_NAMED);
    if (names->len > 0)
        po_record_finding(record, PO_TONE_NEUTRAL, "Changing %s made no difference at all.", list);
}

void po_effects_summarize(const po_effects *all, po_record *record) {
    g_array_sort(all->effects, largest_first);
    PO_SET(record->answer, "of", all->quantity->text, "baseline", all->baseline);
    add_effects(all, record);
    add_skipped(all, record);
    if (isnan(all->baseline.mean)) {
        if (!all->design->context->stopped)
            po_record_finding(record, PO_TONE_WARNING, "As the game stands, %s has no value.",
                              all->quantity->text);
        return;
    }
    find_largest(all, record);
    find_idle(all, record);
    add_tornado(all, record);
}
