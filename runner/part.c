#include "runner/part.h"

#include "engine/play/scheduler.h"

po_status po_context_run_part(po_context *context, po_request *request, po_setup *setup,
                              double alpha, po_record *record, po_error *error) {
    const po_context outer = *context;
    if (!context->whole_request) context->whole_request = context->request;
    context->request = request;
    context->setup = setup;
    context->scenario = NULL;
    context->alpha = alpha;
    context->digest = 0;
    /* Its progress starts afresh. */
    context->games_known = context->games_played = context->expected_games = 0;
    context->began = po_seconds();

    const po_status status = request->command->experiment(context, record, error);

    po_scenario_free(context->scenario);
    context->whole_request = outer.whole_request;
    context->request = outer.request;
    context->setup = outer.setup;
    context->scenario = outer.scenario;
    context->alpha = outer.alpha;
    context->digest = po_digest_words(outer.digest, &context->digest, 1);
    context->games_known += outer.games_known;
    context->games_played += outer.games_played;
    context->began = outer.began;
    context->expected_games = outer.expected_games;
    context->activity = outer.activity;
    return status;
}
