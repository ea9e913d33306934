/* Designs and their points in a record. */
#include "experiments/common/design/design.h"

#include "experiments/common/summary/summary.h"
#include "runner/failures.h"
#include <math.h>

static po_cell_type cell_type_of(const po_factor *factor) {
    if (!factor->numeric) return PO_CELL_TEXT;
    for (int level = 0; level < po_level_count(factor); level++) {
        double number = po_level_number(factor, level);
        if (number != floor(number) || fabs(number) > 1e15) return PO_CELL_REAL;
    }
    return PO_CELL_INTEGER;
}

void po_design_columns(const po_design *design, po_sheet *sheet) {
    PO_FOR_ITEMS (po_factor, factor, design->space->factors)
        PO_HEADINGS(sheet, {factor->key, NULL, cell_type_of(factor)});
}

void po_put_point(po_sheet *sheet, const po_design *design, const int *point) {
    PO_FOR_ITEMS (po_factor, factor, design->space->factors) {
        po_cell_type type = sheet->columns[sheet->next_column].type;
        double number = po_level_number(factor, point[factor->first]);
        if (type == PO_CELL_TEXT)
            PO_PUT(sheet, po_level_text(factor, point[factor->first]));
        else if (type == PO_CELL_REAL)
            PO_PUT(sheet, number);
        else
            PO_PUT(sheet, (int64_t)number);
    }
}

char *po_design_say(const po_design *design, const int *point) {
    GString *text = g_string_new(NULL);
    PO_FOR_ITEMS (po_factor, factor, design->space->factors)
        g_string_append_printf(text, "%s%s=%s", text->len ? ", " : "", factor->key,
                               po_level_text(factor, point[factor->first]));
    return g_string_free(text, false);
}

void po_design_note_failure(const po_design *design, const int *point, const char *cause) {
    g_autofree char *name = po_design_say(design, point);
    po_context_note_failure(design->context, name, cause);
}

json_t *po_design_json(const po_design *design, const int *point) {
    json_t *set = json_object();
    PO_FOR_ITEMS (po_factor, factor, design->space->factors)
        PO_SET(set, factor->key, po_level_text(factor, point[factor->first]));
    return set;
}

/* The agents that a --vary lists for that seat, or NULL. */
static const char *varied_agents(const po_design *design, int seat) {
    PO_FOR_ITEMS (po_factor, factor, design->space->factors)
        if (factor->kind == PO_FACTOR_AGENT && factor->seat == seat && factor->values)
            return factor->values;
    return NULL;
}

void po_design_summarize(const po_design *design, bool against_present, po_record *record) {
    const po_setup *setup = design->context->setup;
    int named_seats = 0;
    for (int seat = 0; seat < PO_MAX_SEATS; seat++) {
        const char *varied = against_present ? NULL : varied_agents(design, seat);
        if (!varied && !setup->agents[seat]) continue;
        g_autofree char *label = g_strdup_printf("Seat %d", seat + 1);
        po_record_fact(record, PO_FACT_SETUP, label, "%s", varied ? varied : setup->agents[seat]);
        named_seats++;
    }
    const char *others = against_present ? NULL : varied_agents(design, -1);
    if (named_seats != design->rules->schema.layout.seats)
        po_record_fact(record, PO_FACT_SETUP, named_seats ? "Other seats" : "Every seat", "%s",
                       others ? others : po_design_agent(design, setup, -1));
    if (po_given(design->context->request, "adapt"))
        po_record_fact(record, PO_FACT_SETUP, "Players", "adapt to each design");
    po_summarize_setup(record, setup, design->rules);
}

void po_design_summarize_games(const po_design *design, uint64_t games, const char *purpose,
                               po_record *record) {
    if (po_given(design->context->request, "exact")) {
        PO_SET(record->answer, "exact", json_true());
        po_record_fact(record, PO_FACT_SETUP, "Games", "all, exactly");
    } else {
        po_record_fact(record, PO_FACT_SETUP, "Games", "%s %s", po_say_integer((int64_t)games).text,
                       purpose);
    }
}

json_t *po_json_agents(const po_scenario *scenario) {
    json_t *agents = json_array();
    for (int seat = 0; seat < scenario->schema.layout.seats; seat++)
        json_array_append_new(agents, po_json_text(scenario->seats[seat]->spec));
    return agents;
}

char *po_say_agents(const po_scenario *scenario) {
    int seats = scenario->schema.layout.seats;
    bool alike = true;
    GString *text = g_string_new(NULL);
    for (int seat = 0; seat < seats; seat++) {
        alike &= g_str_equal(scenario->seats[seat]->spec, scenario->seats[0]->spec);
        g_string_append_printf(text, "%s%d=%s", seat ? " " : "", seat + 1,
                               scenario->seats[seat]->spec);
    }
    if (alike) g_string_assign(text, scenario->seats[0]->spec);
    return g_string_free(text, false);
}
