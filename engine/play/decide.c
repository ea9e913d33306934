/* One decision: the agents answer, and the game's `legal` checks them. */
#include "engine/play/bans.h"

#include <stdio.h>
#include <string.h>

void po_allow(po_form *form, int field, const po_domain *domain) {
    const po_stage *stage = form->stage;
    const po_field *declared =
        &stage->scenario->schema.decisions[form->ask->decision].fields[field].field;
    form->visit(form, field, declared, domain,
                po_column_at(stage->kernels, form->ask->move, field));
}

void po_stage_walk(po_stage *stage, const po_ask *ask, po_form *form) {
    if (stage->scenario->bans)
        po_stage_walk_banned(stage, ask, form);
    else
        po_stage_walk_rules(stage, ask, form);
}

static void report_illegal(po_stage *stage, int field, const po_domain *domain, int value,
                           int lane) {
    const po_ask *ask = &stage->ask;
    const po_decision_entry *decision = &stage->scenario->schema.decisions[ask->decision];
    const po_field *declared = &decision->fields[field].field;
    int seat = ask->seats ? po_lane_get(stage->kernels, ask->seats, lane) : ask->seat;
    char number[16], range[64];
    (void)snprintf(number, sizeof number, "%d", value);
    (void)snprintf(range, sizeof range, "it must be from %d to %d", declared->low, declared->high);
    const char *label = po_field_label(declared, ask->role, value);
    bool in_range = value >= declared->low && value <= declared->high;
    po_stage_fail(stage, lane, "agent %s in seat %d made an illegal move, %s=%s: %s",
                  stage->seated[stage->seated_at[seat]].strategy->spec, seat + 1,
                  decision->fields[field].name, label ? label : number,
                  !in_range      ? range
                  : domain->rule ? domain->rule
                                 : "the rules do not allow it now");
}

/* The kernels take up to PO_COLUMN_OPTIONS options. These two take more, lane by lane. */
static int check_many(const po_stage *stage, const po_field *declared, const po_domain *domain,
                      void *move) {
    const po_kernels *kernels = stage->kernels;
    for (int lane = 0; lane < stage->batch.vectors * kernels->vector_lanes; lane++) {
        if (!po_lane_get(kernels, stage->ask.who, lane))
            po_lane_set(kernels, move, lane, 0);
        else if (!po_legal_allows(po_legal_in_lane(kernels, lane, declared, domain),
                                  po_lane_get(kernels, move, lane)))
            return lane;
    }
    return -1;
}

static void count_many(const po_stage *stage, const po_choice_count *request, uint64_t *counts) {
    const po_kernels *kernels = stage->kernels;
    for (int lane = 0; lane < stage->batch.vectors * kernels->vector_lanes; lane++) {
        if (!po_lane_get(kernels, request->who, lane)) continue;
        const int seat = request->seats ? po_lane_get(kernels, request->seats, lane) : 0;
        counts[(size_t)seat * request->seat_stride +
               (size_t)po_lane_get(kernels, request->move, lane)]++;
    }
}

static void count_field(po_stage *stage, int field, const po_field *declared, const void *move) {
    const po_schema *schema = &stage->scenario->schema;
    const po_ask *ask = &stage->ask;
    size_t first = po_choice_index(schema, ask->decision, field, ask->role, ask->round,
                                   ask->seats ? 0 : ask->seat);
    int options = declared->high + 1;
    const po_choice_count request = {move,    ask->who,       ask->seats, schema->layout.seats,
                                     options, (size_t)options};
    if (options > PO_COLUMN_OPTIONS)
        count_many(stage, &request, stage->choices + first);
    else
        stage->kernels->count_choices(&request, stage->batch.vectors, stage->choices + first);
}

static void check_field(po_form *form, int field, const po_field *declared, const po_domain *domain,
                        void *move) {
    po_stage *stage = form->stage;
    const po_kernels *kernels = stage->kernels;
    int lane = domain->options && po_option_columns(declared) > 1
                   ? check_many(stage, declared, domain, move)
                   : kernels->check(declared, domain, form->ask->who, stage->batch.vectors, move);
    if (lane >= 0) {
        report_illegal(stage, field, domain, po_lane_get(kernels, move, lane), lane);
        memset(move, 0, kernels->column_bytes); /* the rest of `legal` still reads it */
    } else if (declared->counted && stage->choices && !stage->failed) {
        count_field(stage, field, declared, move);
    }
}

/* Whatever is unusual or suspect is left to check_field. */
bool po_spending_is_checked(po_form *form, const po_spending *spending) {
    if (form->visit != check_field) return false;
    const po_stage *stage = form->stage;
    const po_decision_entry *decision = &stage->scenario->schema.decisions[form->ask->decision];
    int32_t most = INT16_MAX;
    for (int i = 0; i < spending->count; i++) {
        const po_field *declared = &decision->fields[spending->expenses[i].field].field;
        if (declared->low != 0 || declared->counted) return false;
        if (declared->high < most) most = declared->high;
    }
    return stage->kernels->check_spending(spending, most, form->ask->who, stage->batch.vectors,
                                          form->ask->move);
}

static inline void check_move(po_stage *stage) {
    if (stage->failed) return;
    po_form check = {.visit = check_field};
    if (stage->scenario->bans)
        po_bans_enforce(stage, &check);
    else
        po_stage_walk_rules(stage, &stage->ask, &check);
}

static void call_agent(po_stage *stage, const po_seated_agent *seated, const void *who,
                       void *move) {
    const po_strategy *strategy = seated->strategy;
    po_error error;
    error.message[0] = '\0';
    po_turn turn = {.vectors = stage->batch.vectors,
                    .ask = &stage->ask,
                    .who = who,
                    .move = move,
                    .notes = seated->notes,
                    .dice = po_stage_seat_dice(stage, seated),
                    .worker = seated->worker,
                    .error = &error,
                    .stage = stage,
                    .imagined =
                        stage->imagined || stage->scenario->bans || stage->narrator.attendant};
    const bool had_failed = stage->failed;
    const po_status status = seated->agent->decide(strategy->plan, &turn);
    /* A script tells its own line, which several agents at the table may share. */
    if (stage->failed && !had_failed && stage->seated_count > 1)
        po_error_set(&stage->error, "%s (agent %s)", stage->error.message, strategy->spec);
    if (status != PO_OK) po_stage_fail(stage, -1, "agent %s: %s", strategy->spec, error.message);
}

/* Each agent answers the whole batch once, and only its own lanes are kept. */
static void call_each_agent(po_stage *stage) {
    const po_kernels *kernels = stage->kernels;
    const po_ask *ask = &stage->ask;
    int vectors = stage->batch.vectors,
        fields = stage->scenario->schema.decisions[ask->decision].field_count;
    bool first = true;
    for (const po_seated_agent *seated = stage->seated;
         seated < stage->seated + stage->seated_count; seated++) {
        if (!kernels->with_seats(ask->who, ask->seats, seated->seats, vectors, stage->agent_who))
            continue;
        call_agent(stage, seated, stage->agent_who, first ? ask->move : stage->agent_move);
        for (int field = 0; !first && field < fields; field++)
            kernels->copy_where(stage->agent_who, po_column_at(kernels, stage->agent_move, field),
                                vectors, po_column_at(kernels, ask->move, field));
        first = false;
    }
}

static void meter_lanes(const po_stage *stage) {
    int lanes = stage->batch.vectors * stage->kernels->vector_lanes;
    stage->meter->decisions += (uint64_t)po_count_true(stage->kernels, stage->ask.who, lanes);
    stage->meter->lanes += (uint64_t)lanes;
}

/* On one lane. */
static __attribute__((noinline)) bool decide_attended(po_stage *stage) {
    po_narrator *narrator = &stage->narrator;
    const po_ask *ask = &stage->ask;
    const po_turn turn = {1, ask, ask->who, ask->move, .stage = stage};
    const int seat = ask->seats ? po_lane_get(stage->kernels, ask->seats, 0) : ask->seat;
    const po_answering answering = narrator->attendant->decide(narrator->context, &turn);
    if (answering == PO_ABANDONED) po_stage_fail(stage, -1, "interrupted");
    narrator->is_agent_speaking = true;
    if (answering == PO_AGENT_ANSWERS)
        call_agent(stage, &stage->seated[stage->seated_at[seat]], ask->who, ask->move);
    narrator->is_agent_speaking = false;
    check_move(stage);
    if (!stage->failed && narrator->attendant->decided)
        narrator->attendant->decided(narrator->context, &turn);
    return !stage->failed;
}

bool po_stage_decide(po_stage *stage) {
    const po_ask *ask = &stage->ask;
    if (stage->abandon && *stage->abandon) {
        po_stage_fail(stage, -1, "interrupted");
        return false;
    }
    if (stage->narrator.attendant) return decide_attended(stage);
    if (stage->meter) meter_lanes(stage);
    stage->fields_decided += stage->scenario->schema.decisions[ask->decision].field_count;
    if (ask->seats && stage->seated_count > 1)
        call_each_agent(stage);
    else
        call_agent(stage, &stage->seated[stage->seated_at[ask->seats ? 0 : ask->seat]], ask->who,
                   ask->move);
    check_move(stage);
    if (stage->observer && stage->observer->decided && !stage->failed)
        stage->observer->decided(stage, stage->observer->context);
    return !stage->failed;
}
