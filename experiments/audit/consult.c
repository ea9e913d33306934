/* An audit measures nothing itself: it runs other commands, and reads their answers. */
#include "experiments/audit/audit.h"

#include "runner/part.h"
#include <math.h>

enum { FAST_FACTOR = 10 };

double po_audit_alpha(const po_audit *audit, int tests) {
    return audit->context->alpha / PO_ALARM_KINDS / audit->players->len / tests;
}

/* A win that two seats share evenly has a standard deviation of a half. */
double po_audit_payoff_margin(const po_audit *audit) {
    const po_schema *schema = &audit->plain->schema;
    if (!schema->payoff) return audit->margin;
    const json_t *payoff = po_run_value(audit->survey, schema->outcomes[schema->payoff].name);
    return 2 * audit->margin * json_number_value(json_object_get(payoff, "sd"));
}

uint64_t po_audit_games(const po_audit *audit, double multiple) {
    const po_context *context = audit->context;
    const bool is_learned = audit->best && audit->best->kind == PO_PLAYER_LEARNED;
    if (!is_learned && context->traits.slowness == 1 && !po_given(context->request, "games"))
        multiple *= FAST_FACTOR;
    return (uint64_t)ceil((double)audit->games * multiple);
}

/* Learning is most of a full audit's work, so in a quick one it gives way faster than the rest. */
double po_audit_learning_effort(const po_audit *audit) {
    const double share = (double)audit->games / PO_AUDIT_GAMES;
    return share * sqrt(fmin(share, 1));
}

po_setup *po_audit_setup(const po_audit *audit, const po_audit_player *player) {
    po_setup *setup = po_setup_copy(audit->context->setup);
    po_setup_seat(setup, -1, player->agent);
    return setup;
}

bool po_audit_can_play(const po_audit *audit, const po_setup *setup) {
    g_autoptr(po_scenario) scenario = NULL;
    po_error ignored;
    return po_context_build(audit->context, setup, &scenario, &ignored) == PO_OK;
}

po_status po_audit_consult(const po_audit *audit, po_consultation asked, po_record **result,
                           po_error *error) {
    po_context *context = audit->context;
    if (context->stopped) return PO_OK;
    g_autoptr(po_request) request = po_request_new(asked.command);
    g_autoptr(po_setup) setup = po_setup_copy(asked.setup);
    g_autoptr(po_record) record = po_record_create(asked.command->name, "%s", "");
    PO_TRY(po_request_add(request, "game", setup->game, error));
    PO_TRY(po_request_add(request, "games", po_audit_text(audit, "%" G_GUINT64_FORMAT, asked.games),
                          error));
    for (const char *const *word = asked.words; word && *word; word += 2)
        PO_TRY(po_request_add(request, word[0], word[1], error));
    const po_status status =
        po_context_run_part(context, request, setup, asked.alpha, record, error);
    if (context->stopped) return PO_OK;
    if (status == PO_OK) *result = g_steal_pointer(&record);
    return status;
}

static double read_number(const json_t *object, const char *key, double otherwise) {
    const json_t *number = json_object_get(object, key);
    return json_is_number(number) ? json_number_value(number) : otherwise;
}

po_estimate po_read_estimate(const json_t *estimate) {
    return (po_estimate){read_number(estimate, "mean", NAN),
                         read_number(estimate, "low", -INFINITY),
                         read_number(estimate, "high", INFINITY)};
}

const json_t *po_run_value(const po_record *run, const char *quantity) {
    return json_object_get(json_object_get(run->answer, "values"), quantity);
}
