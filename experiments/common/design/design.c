#include "experiments/common/design/design.h"

#include "engine/names.h"
#include "experiments/common/summary/summary.h"
#include <gsl/gsl_qrng.h>
#include <math.h>
#include <string.h>

po_status po_design_new(po_context *context, po_design **design, po_error *error) {
    g_autoptr(po_design) made = g_new(po_design, 1);
    *made =
        (po_design){.context = context,
                    .knobs = g_ptr_array_new_with_free_func((GDestroyNotify)po_knob_free),
                    .watched = g_ptr_array_new_with_free_func((GDestroyNotify)po_quantity_free)};
    /* The user's agents and grants may suit only the points, and not the rules as they stand. */
    g_autoptr(po_setup) bare = po_setup_copy(context->setup);
    for (int seat = -1; seat < PO_MAX_SEATS; seat++) po_setup_seat(bare, seat, NULL);
    g_array_set_size(bare->grants, 0);
    PO_TRY(po_context_build(context, bare, &made->rules, error));
    PO_TRY(po_given_goal(context->request, &made->goal, error));
    *design = g_steal_pointer(&made);
    return PO_OK;
}

void po_design_free(po_design *design) {
    if (!design) return;
    po_scenario_free(design->rules);
    g_ptr_array_unref(design->knobs);
    g_ptr_array_unref(design->watched);
    g_free(design);
}

static po_status read_at(const po_design *design, const int *point, po_knob *knob,
                         po_spacing spacing, po_error *error) {
    g_autoptr(po_setup) setup = NULL;
    g_autoptr(po_scenario) scenario = NULL;
    PO_TRY(po_design_setup(design, point, &setup, error));
    PO_TRY(po_context_build(design->context, setup, &scenario, error));
    return po_knob_read(knob, setup, scenario, spacing, error);
}

/* The agent that has the parameter, or its seat, may come only with another knob. */
static po_status read_agent_parameter(const po_design *design, po_knob *knob, po_spacing spacing,
                                      po_error *error) {
    g_autofree int *point = po_design_unturned(design);
    po_status status = read_at(design, point, knob, spacing, error);
    for (int last = 0; status == PO_BAD_INPUT && !knob->present && last < 2; last++) {
        for (int i = 0; i < po_design_width(design); i++) {
            const po_knob *other = po_design_knob(design, i);
            if (other->kind != knob->kind && po_knob_size(other) > 0)
                point[i] = last * (po_knob_size(other) - 1);
        }
        status = read_at(design, point, knob, spacing, error);
    }
    return status;
}

po_status po_design_add(po_design *design, const char *key, const char *values, po_spacing spacing,
                        po_error *error) {
    g_autoptr(po_knob) knob = NULL;
    PO_TRY(po_knob_new(key, values, &knob, error));
    PO_TRY(knob->kind == PO_KNOB_AGENT_PARAMETER
               ? read_agent_parameter(design, knob, spacing, error)
               : po_knob_read(knob, design->context->setup, design->rules, spacing, error));
    g_ptr_array_add(design->knobs, g_steal_pointer(&knob));
    return PO_OK;
}

po_status po_design_read(po_design *design, po_spacing spacing, po_error *error) {
    const po_request *request = design->context->request;
    int count = po_given(request, "vary");
    g_autofree void **in_order = g_new0(void *, (size_t)count + 1);
    for (int late = 0; late < 2; late++)
        for (int i = 0; i < count; i++) {
            g_auto(GStrv) parts = po_split_setting(po_given_item(request, "vary", i));
            g_autoptr(po_knob) named = NULL;
            PO_TRY(po_knob_new(parts[0], NULL, &named, error));
            if ((named->kind == PO_KNOB_AGENT_PARAMETER) != late) continue;
            for (int other = 0; other < po_design_width(design); other++)
                if (po_same_name(po_design_knob(design, other)->key, named->key))
                    return PO_REFUSE(error, "--vary names %s twice; list its values together",
                                     named->key);
            PO_TRY(po_design_add(design, parts[0], parts[1], spacing, error));
            in_order[i] = design->knobs->pdata[design->knobs->len - 1];
        }
    for (int i = 0; i < count; i++) design->knobs->pdata[i] = in_order[i];
    return PO_OK;
}

double po_design_size(const po_design *design) {
    double size = 1;
    for (int i = 0; i < po_design_width(design); i++)
        size *= po_knob_size(po_design_knob(design, i));
    return size;
}

void po_design_grid_point(const po_design *design, uint64_t number, int *point) {
    for (int i = po_design_width(design) - 1; i >= 0; i--) {
        uint64_t size = (uint64_t)po_knob_size(po_design_knob(design, i));
        point[i] = (int)(number % size);
        number /= size;
    }
}

/* GSL skips the sequence's first point, the origin, without which the others are not even. */
int *po_design_sample(const po_design *design, size_t count) {
    size_t width = design->knobs->len;
    int *points = g_malloc_n(count, width * sizeof *points);
    gsl_qrng *sobol = gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)width);
    if (!sobol) g_error("out of memory");
    double place[PO_MOST_SAMPLED_KNOBS] = {0}, half_cell = 0.5 / exp2(ceil(log2((double)count)));
    for (size_t number = 0; number < count; number++) {
        for (size_t i = 0; i < width; i++)
            points[number * width + i] =
                (int)((place[i] + half_cell) * po_knob_size(po_design_knob(design, (int)i)));
        gsl_qrng_get(sobol, place);
    }
    gsl_qrng_free(sobol);
    return points;
}

int *po_design_unturned(const po_design *design) {
    int *point = g_new(int, design->knobs->len + 1);
    for (unsigned i = 0; i <= design->knobs->len; i++) point[i] = PO_UNTURNED;
    return point;
}

po_status po_design_setup(const po_design *design, const int *point, po_setup **setup,
                          po_error *error) {
    g_autoptr(po_setup) made = po_setup_copy(design->context->setup);
    for (int kind = PO_KNOB_RULE; kind <= PO_KNOB_AGENT_PARAMETER; kind++)
        for (int named = 0; named < 2; named++)
            for (int i = 0; i < po_design_width(design); i++) {
                const po_knob *knob = po_design_knob(design, i);
                if ((int)knob->kind == kind && (knob->seat >= 0) == named)
                    PO_TRY(po_knob_turn(knob, point[i], design->rules->library->default_agent, made,
                                        error));
            }
    *setup = g_steal_pointer(&made);
    return PO_OK;
}

const char *po_design_main_metric(const po_design *design) {
    const po_schema *schema = &design->rules->schema;
    const char *any = NULL;
    for (int i = PO_FIRST_METRIC; i < schema->outcome_count; i++) {
        const po_outcome *outcome = &schema->outcomes[i];
        if (outcome->kind != PO_AMOUNT || outcome->metric.labels) continue;
        if (outcome->metric.main) return outcome->name;
        if (!any) any = outcome->name;
    }
    return any;
}

const char *po_design_usual_quantity(const po_design *design) {
    const char *metric = po_design_main_metric(design);
    return design->rules->schema.layout.contest == PO_NO_WINNER && metric ? metric : "win.1";
}

uint64_t po_design_games(const po_design *design, double points) {
    static const uint64_t rungs[] = {1000000, 500000, 200000, 100000, 50000, 20000, 10000};
    int rung = 0;
    while (rung + 1 < PO_COUNT(rungs) && (double)rungs[rung] * points > 1.2e7) rung++;
    return po_context_games(design->context, rungs[rung]);
}

char *po_design_say(const po_design *design, const int *point) {
    GString *text = g_string_new(NULL);
    for (int i = 0; i < po_design_width(design); i++) {
        const po_knob *knob = po_design_knob(design, i);
        if (point[i] != PO_UNTURNED)
            g_string_append_printf(text, "%s%s=%s", text->len ? ", " : "", knob->key,
                                   po_knob_text(knob, point[i]));
    }
    return g_string_free(text, false);
}

json_t *po_design_json(const po_design *design, const int *point) {
    json_t *set = json_object();
    for (int i = 0; i < po_design_width(design); i++) {
        const po_knob *knob = po_design_knob(design, i);
        if (point[i] != PO_UNTURNED)
            json_object_set_new(set, knob->key, po_json_text(po_knob_text(knob, point[i])));
    }
    return set;
}

static const char *agent_or_agents(const po_design *design, int seat, bool present, bool *named) {
    const po_setup *setup = design->context->setup;
    *named = seat >= 0 && setup->agents[seat];
    for (int i = 0; !present && i < po_design_width(design); i++) {
        const po_knob *knob = po_design_knob(design, i);
        if (knob->kind != PO_KNOB_AGENT || knob->seat != seat || !knob->values) continue;
        *named = true;
        return knob->values;
    }
    return po_seated_agent(setup, seat, design->rules->library->default_agent);
}

void po_design_summarize(const po_design *design, bool against_present, po_record *record) {
    int named_seats = 0;
    bool named = false;
    for (int seat = 0; seat < PO_MAX_SEATS; seat++) {
        const char *agent = agent_or_agents(design, seat, against_present, &named);
        g_autofree char *label = g_strdup_printf("Seat %d", seat + 1);
        if (named) po_record_fact(record, PO_FACT_SETUP, label, "%s", agent);
        named_seats += named;
    }
    if (named_seats != design->rules->schema.layout.seats)
        po_record_fact(record, PO_FACT_SETUP, named_seats ? "Other seats" : "Every seat", "%s",
                       agent_or_agents(design, -1, against_present, &named));
    if (po_given(design->context->request, "adapt"))
        po_record_fact(record, PO_FACT_SETUP, "Players", "adapt to each design");
    po_summarize_setup(record, design->context->setup, design->rules);
}
