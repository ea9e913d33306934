/* Finds a typing error before any game is played. One value may be right only together with
 * another, as two lists of equal length are, so each is tried in several combinations. */
#include "experiments/common/design/design.h"

enum { MOST_COMBINATIONS = 64 };

typedef struct {
    po_design *design;
    po_error *causes; /* by quantity, of its first refusal */
    bool where_fits;
    po_error where_cause;
} checker;

static void try_quantities(checker *c, const po_schema *schema) {
    po_design *design = c->design;
    po_error cause;
    for (unsigned i = 0; i < design->asked->len; i++) {
        po_quantity *quantity = design->watched->pdata[i];
        if (quantity) continue;
        if (po_quantity_parse(schema, design->asked->pdata[i], &quantity, &cause) == PO_OK)
            design->watched->pdata[i] = quantity;
        else if (!c->causes[i].message[0])
            c->causes[i] = cause;
    }
    po_condition *where = NULL;
    if (!c->where_fits)
        c->where_fits = po_condition_parse(schema, po_given_text(design->context->request, "where"),
                                           &where, &c->where_cause) == PO_OK;
    po_condition_free(where);
    design->most_values =
        MAX(design->most_values,
            (unsigned)(schema->outcome_count + schema->layout.seats + schema->role_count));
}

static po_status try_point(checker *c, const int *point, const po_factor *factor, int level,
                           po_error *error) {
    g_autoptr(po_setup) setup = NULL;
    g_autoptr(po_scenario) scenario = NULL;
    PO_TRY(po_design_setup(c->design, point, &setup, error));
    /* Seating optimal would solve the game, which takes too long for a check. */
    for (int seat = -1; seat < PO_MAX_SEATS; seat++)
        if (po_agent_solves(c->design->rules, seat < 0 ? setup->other_agents : setup->agents[seat]))
            po_setup_seat(setup, seat, "random");
    PO_TRY(po_context_build(c->design->context, setup, &scenario, error));
    try_quantities(c, &scenario->schema);

    /* Only now is it known that "yes" is the present "true". */
    const char *spelled = "";
    if (factor && factor->kind == PO_FACTOR_RULE && po_present_level(factor) == PO_UNCHANGED &&
        po_values_find(scenario->values, factor->key, NULL, &spelled, error) == PO_OK && *spelled &&
        g_str_equal(spelled, factor->present))
        factor->dimensions->start = level;
    return PO_OK;
}

/* Sets the other factors: first as the user has them, and then spread over their levels. */
static void combine(const po_design *design, int skipped, uint64_t attempt, int *point) {
    double others =
        po_space_size(design->space) / po_level_count(po_space_factor(design->space, skipped));
    uint64_t number = attempt - 1;
    for (int i = 0; i < design->space->width; i++) {
        uint64_t size = (uint64_t)po_level_count(po_space_factor(design->space, i));
        if (i == skipped) continue;
        if (attempt == 0 || size == 0) {
            point[i] = PO_UNCHANGED;
        } else if (others <= MOST_COMBINATIONS) {
            point[i] = (int)(number % size);
            number /= size;
        } else {
            point[i] = (int)(po_digest_words(attempt, (uint64_t[]){(uint64_t)i}, 1) % size);
        }
    }
}

static po_status try_level(checker *c, int number, int level, po_error *error) {
    po_design *design = c->design;
    const po_factor *factor = po_space_factor(design->space, number);
    g_autofree int *point = po_point_unchanged(design->space);
    point[number] = level;
    po_status status = try_point(c, point, factor, level, error);
    uint64_t attempts = design->space->width > 1 ? MOST_COMBINATIONS : 0;
    for (uint64_t attempt = 1; status == PO_BAD_INPUT && attempt <= attempts; attempt++) {
        po_error other_cause;
        combine(design, number, attempt, point);
        if (try_point(c, point, factor, level, &other_cause) == PO_OK) return PO_OK;
    }
    return status;
}

po_status po_design_check(po_design *design, po_error *error) {
    const po_request *request = design->context->request;
    for (int i = 0; i < po_given(request, "of"); i++)
        g_ptr_array_add(design->asked, (void *)po_given_item(request, "of", i));
    g_autofree po_error *causes = g_new0(po_error, design->asked->len + 1);
    checker c = {design, causes, !po_given(request, "where")};
    g_ptr_array_set_size(design->watched, (int)design->asked->len);
    for (int i = 0; i < design->space->width; i++) {
        const po_factor *factor = po_space_factor(design->space, i);
        PO_FOR_ITEMS (int, level, factor->written) PO_TRY(try_level(&c, i, *level, error));
        /* A level that nobody wrote may be impossible, but it may also bring a new quantity. */
        for (int level = 0; factor->written->len == 0 && level < po_level_count(factor); level++)
            if (design->space->width <= PO_MOST_SAMPLED_DIMENSIONS) try_level(&c, i, level, error);
    }
    g_autofree int *unchanged = po_point_unchanged(design->space);
    if (design->most_values == 0) PO_TRY(try_point(&c, unchanged, NULL, 0, error));
    if (!c.where_fits) return PO_REFUSE(error, "%s", c.where_cause.message);
    for (unsigned i = 0; i < design->asked->len; i++)
        if (!design->watched->pdata[i]) return PO_REFUSE(error, "%s", causes[i].message);
    if (po_given(request, "adapt-games") && !po_given(request, "adapt"))
        return PO_REFUSE(error, "--adapt-games needs --adapt");
    if (po_given(request, "adapt") && !po_has_payoff(&design->rules->schema) &&
        !design->goal.quantity)
        return PO_REFUSE(error, "nobody wins this game, so --adapt needs to know what the players "
                                "want: give --maximize or --minimize");
    return PO_OK;
}
