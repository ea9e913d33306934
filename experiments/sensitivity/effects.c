#include "experiments/sensitivity/sensitivity.h"

#include "analysis/render/numbers.h"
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

static json_t *json_of(const po_effects *all, const po_effect *effect) {
    json_t *entry = json_pack(
        "{s{so}sosb}", "set", effect->factor->key, po_json_text(new_value(effect)), "from",
        po_json_text(effect->factor->present), "assumed", effect->factor->assumed);
    if (effect->variant->refusal) {
        json_object_set_new(entry, "reason", po_json_text(effect->variant->refusal));
        return entry;
    }
    json_object_set_new(entry, "difference", po_json_estimate(effect->difference));
    json_object_set_new(entry, "value", po_json_estimate(effect->value));
    json_object_set_new(entry, "proved", json_boolean(is_proved(effect)));
    if (po_given(all->design->context->request, "adapt"))
        json_object_set_new(entry, "agents", po_json_agents(effect->variant->scenario));
    return entry;
}

static void add_answer(const po_effects *all, po_record *record) {
    json_t *effects = json_array(), *skipped = json_array();
    PO_FOR_ITEMS (po_effect, effect, all->effects)
        if (effect->variant->refusal || is_measured(effect))
            json_array_append_new(effect->variant->refusal ? skipped : effects,
                                  json_of(all, effect));
    json_object_set_new(record->answer, "of", po_json_text(all->quantity->text));
    json_object_set_new(record->answer, "baseline", po_json_estimate(all->baseline));
    json_object_set_new(record->answer, "effects", effects);
    json_object_set_new(record->answer, "skipped", skipped);
}

static void add_effects_sheet(const po_effects *all, po_record *record) {
    unsigned hints = po_hints_for(all->quantity);
    po_sheet *sheet =
        po_record_sheet(record, "effects", "Each change, largest effect first", PO_SHEET_SUMMARY);
    record->main_sheet = sheet;
    po_sheet_column(sheet, "key", "Rule", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "from", "From", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "to", "To", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "difference", "Effect", PO_CELL_ESTIMATE, hints | PO_HINT_SIGNED);
    po_sheet_column(sheet, "value", all->quantity->text, PO_CELL_ESTIMATE, hints | PO_HINT_HIDDEN);
    po_sheet_column(sheet, "scenario", NULL, PO_CELL_INTEGER, PO_HINT_HIDDEN);
    po_sheet_column(sheet, "assumed", "Source", PO_CELL_TEXT, 0);
    if (!po_given(all->design->context->request, "exact"))
        po_sheet_note(sheet, "These intervals hold for all the changes at once.");
    PO_FOR_ITEMS (po_effect, effect, all->effects) {
        if (!is_measured(effect)) continue;
        po_put_text(sheet, effect->factor->key);
        po_put_text(sheet, old_value(effect));
        po_put_text(sheet, new_value(effect));
        po_put_estimate(sheet, effect->difference);
        po_put_estimate(sheet, effect->value);
        po_put_integer(sheet, effect->arm);
        po_put_text(sheet, effect->factor->assumed ? "assumed" : "");
    }
}

static void add_skipped_sheet(const po_effects *all, po_record *record) {
    po_sheet *sheet = NULL;
    PO_FOR_ITEMS (po_effect, effect, all->effects) {
        if (!effect->variant->refusal) continue;
        if (!sheet) {
            sheet = po_record_sheet(record, "skipped", "Changes that cannot be measured",
                                    PO_SHEET_DETAIL);
            po_sheet_column(sheet, "change", "Change", PO_CELL_TEXT, 0);
            po_sheet_column(sheet, "reason", "Why not", PO_CELL_TEXT, 0);
        }
        po_put_format(sheet, "%s=%s", effect->factor->key, new_value(effect));
        po_put_text(sheet, effect->variant->refusal);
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
    po_sheet *sheet = po_record_sheet(record, "tornado", "The largest effects", PO_SHEET_DATA);
    po_sheet_column(sheet, "rule", "Rule", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "change", "Change", PO_CELL_TEXT, 0);
    g_autofree char *axis = g_strdup_printf("Effect on %s", all->quantity->text);
    po_sheet_column(sheet, "effect", axis, PO_CELL_ESTIMATE,
                    po_hints_for(all->quantity) | PO_HINT_SIGNED);
    g_autoptr(GHashTable) rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    PO_FOR_ITEMS (po_effect, effect, all->effects) {
        g_autofree char *label = NULL;
        const char *series = name_bar(effect, &label);
        if (!is_measured(effect) || (effect->changed_no_game && sheet->rows > 0) ||
            (g_hash_table_size(rows) == MOST_BARS && !g_hash_table_contains(rows, label)))
            continue;
        po_put_text(sheet, label);
        po_put_text(sheet, series);
        po_put_estimate(sheet, effect->difference);
        g_hash_table_add(rows, g_steal_pointer(&label));
    }
    g_autofree char *title = g_strdup_printf("What moves %s", all->quantity->text);
    po_record_figure(record, &(po_figure){PO_FIGURE_TORNADO, "tornado", title, .sheet = sheet,
                                          .x = "rule", .y = "effect", .series = "change"});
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
                      "As the game stands, %s is %s. %d of %d change%s "
                      "provably move%s it.",
                      all->quantity->text,
                      po_say_estimate(all->baseline, po_hints_for(all->quantity)).text, proved,
                      measured, measured == 1 ? "" : "s", proved == 1 ? "s" : "");
    if (largest && largest != assumed)
        find_effect(all, largest, PO_TONE_NEUTRAL, "What matters most is", record);
    if (assumed)
        find_effect(all, assumed, PO_TONE_WARNING,
                    assumed == largest
                        ? "What matters most is a rule that the rulebook leaves open,"
                        : "Of the rules that the rulebook leaves open, settle first",
                    record);
    else if (assumptions > 0)
        po_record_finding(record, PO_TONE_GOOD, "No assumed rule has a proved effect on %s.",
                          all->quantity->text);
}

static void find_idle(const po_effects *all, po_record *record) {
    g_autoptr(GString) names = g_string_new(NULL);
    int count = 0;
    PO_FOR_ITEMS (po_factor, factor, all->design->space->factors) {
        int tried = 0, idle = 0;
        PO_FOR_ITEMS (po_effect, effect, all->effects) {
            tried += effect->factor == factor && (is_measured(effect) || effect->fails);
            idle += effect->factor == factor && effect->changed_no_game;
        }
        if (tried > 0 && idle == tried && count++ < MOST_NAMED)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", factor->key);
    }
    if (count > MOST_NAMED) g_string_append_printf(names, " and %d more", count - MOST_NAMED);
    if (count > 0)
        po_record_finding(record, PO_TONE_NEUTRAL, "These made no difference at all: %s.",
                          names->str);
}

static void find_failing(const po_effects *all, po_record *record) {
    PO_FOR_ITEMS (po_effect, effect, all->effects)
        if (effect->fails)
            po_record_finding(record, PO_TONE_WARNING,
                              "%s=%s is not measurable, since play stops: %s", effect->factor->key,
                              new_value(effect), effect->variant->refusal);
}

void po_effects_summarize(const po_effects *all, po_record *record) {
    g_array_sort(all->effects, largest_first);
    add_answer(all, record);
    add_effects_sheet(all, record);
    add_skipped_sheet(all, record);
    if (isnan(all->baseline.mean)) {
        if (!all->design->context->stopped)
            po_record_finding(record, PO_TONE_WARNING, "As the game stands, %s has no value.",
                              all->quantity->text);
        return;
    }
    find_largest(all, record);
    find_idle(all, record);
    find_failing(all, record);
    add_tornado(all, record);
}
