#include "solvers/equilibrium/builder.h"

#include <math.h>

enum { MOST_MOVES = 100000 };

/* NaN if the game did not record it. */
static double payoff_of(const po_form_builder *builder, const po_state *state, int seat) {
    const po_layout *layout = &builder->scenario->schema.layout;
    const po_goal goal = builder->problem->goal;
    const int32_t value = po_state_outcome(state, po_goal_of_seat(goal, seat).outcome);
    const double payoff = po_state_payoff(state, goal, seat);
    if (goal.outcome == PO_OUTCOME_WINNERS) {
        if (layout->contest == PO_TOGETHER) return value != 0;
        return value == 0 && po_shares_draws(layout) ? 0.5 : payoff;
    }
    if (value == PO_NOT_RECORDED) return NAN;
    const bool opposes =
        !goal.per_seat && !builder->problem->reply && layout->contest == PO_RIVALS && seat > 0;
    return opposes ? -payoff : payoff;
}

po_status po_form_add_ending(po_form_builder *builder, const po_state *state,
                             const po_history_so_far *history, po_error *error) {
    po_sequence_form *form = builder->form;
    const size_t width = (size_t)form->seats + 1;
    uint32_t ending;
    PO_MAKE_ROOM(form->weights, width, error);
    PO_TRY(po_row_set_add(&form->endings, history->sequences, &ending, error));
    double *weights = form->weights.at + ending * width;
    if (ending * width == form->weights.count) {
        memset(weights, 0, width * sizeof *weights);
        form->weights.count += width;
    }
    weights[0] += history->chance;
    for (int seat = 0; seat < form->seats; seat++) {
        const double payoff = payoff_of(builder, state, seat);
        if (isnan(payoff))
            return PO_REFUSE(error, "cannot solve for %s: not every game records it",
                             builder->problem->goal.quantity);
        weights[1 + seat] += history->chance * payoff;
        form->lowest = fmin(form->lowest, payoff);
        form->highest = fmax(form->highest, payoff);
    }
    return PO_OK;
}

static const char *name_move(const po_form_builder *builder, const po_state *state,
                             const int32_t *move) {
    const po_decision_entry *decision =
        &builder->scenario->schema.decisions[po_state_decision(state)];
    g_autofree char *name = po_state_listed_move(state, move[0]);
    if (!name) name = po_move_name(decision, po_state_role(state), move);
    return g_string_chunk_insert_const(builder->form->texts, name);
}

/* Without the brackets around it, and without a script's list of moves. */
static po_status name_view(const po_form_builder *builder, const po_state *state, const char **view,
                           po_error *error) {
    g_autoptr(GString) text = g_string_new(NULL);
    PO_TRY(po_state_describe_view(state, text, error));
    const char *moves = g_strrstr(text->str, "; moves {");
    if (moves) g_string_truncate(text, (size_t)(moves - text->str));
    const bool shows = text->len > 2 && text->str[0] == '{';
    *view = shows ? g_string_chunk_insert_const(builder->form->texts,
                                                g_string_truncate(text, text->len - 1)->str + 1)
                  : "nothing";
    return PO_OK;
}

static po_status add_set(po_form_builder *builder, const po_state *state, po_information_set set,
                         po_error *error) {
    po_sequence_form *form = builder->form;
    const size_t width = po_move_width(&builder->scenario->schema);
    set.first = (uint32_t)form->sequences.count;
    set.count = (uint32_t)(builder->legal.count / width);
    if (set.count > MOST_MOVES || set.first > INT32_MAX - MOST_MOVES)
        return PO_REFUSE(error, "%s has too many legal moves to solve",
                         builder->scenario->game->name);
    PO_TRY(name_view(builder, state, &set.view, error));
    PO_MAKE_ROOM(form->sets, 1, error);
    PO_MAKE_ROOM(form->sequences, set.count, error);
    for (size_t i = 0; i < set.count; i++)
        form->sequences.at[form->sequences.count++] = (po_sequence){
            (uint32_t)form->sets.count, name_move(builder, state, builder->legal.at + i * width)};
    form->sets.at[form->sets.count++] = set;
    return PO_OK;
}

po_status po_form_add_decision(po_form_builder *builder, const po_state *state,
                               const po_history_so_far *history, uint32_t *first, po_error *error) {
    po_sequence_form *form = builder->form;
    po_information_set set = {.seat = state->turn,
                              .decision = po_state_decision(state),
                              .parent = (uint32_t)history->sequences[state->turn]};
    PO_TRY(po_state_information_key(state, state->turn, &set.key, error));
    uint32_t number = po_index_find(&form->set_numbers, set.key);
    *first = 0;
    if (number == PO_UNKNOWN) {
        PO_TRY(po_state_legal_moves(state, MOST_MOVES, &builder->legal, error));
        if (builder->legal.count == po_move_width(&builder->scenario->schema)) return PO_OK;
        PO_TRY(add_set(builder, state, set, error));
        PO_TRY(po_index_add(&form->set_numbers, set.key, &number, error));
    }
    *first = form->sets.at[number].first;
    return PO_OK;
}

static po_status require_enumerable(const po_form_builder *builder, po_error *error) {
    const po_scenario *scenario = builder->scenario;
    po_strategy *const *agents =
        builder->problem->agents ? builder->problem->agents : scenario->seats;
    for (int seat = 0; seat < scenario->schema.layout.seats; seat++) {
        const po_strategy *agent = agents[seat];
        if (builder->free_seats >> seat & 1) continue;
        if (agent->samples_games)
            return PO_REFUSE(error, "agent %s samples games of its own, so it has no exact answer",
                             agent->spec);
        if (agent->setup.notes && agent->code.by_isa[PO_ISA_SCALAR]->open)
            return PO_REFUSE(error, "agent %s keeps notes, so it has no exact answer", agent->spec);
    }
    return po_require_snapshots(scenario, "be enumerated", error);
}

static po_status begin_form(po_sequence_form *form, int seats, po_error *error) {
    *form = (po_sequence_form){seats, .lowest = INFINITY, .highest = -INFINITY,
                               .endings.width = (size_t)seats, .texts = g_string_chunk_new(4096)};
    PO_MAKE_ROOM(form->sequences, (size_t)seats, error);
    while (form->sequences.count < (size_t)seats)
        form->sequences.at[form->sequences.count++] = (po_sequence){PO_UNKNOWN};
    return PO_OK;
}

static po_status build(const po_scenario *scenario, const po_problem *problem, unsigned free_seats,
                       po_sequence_form **form, po_error *error) {
    g_autoptr(po_sequence_form) made = g_new(po_sequence_form, 1);
    po_form_builder builder = {scenario, problem, free_seats, made};
    PO_TRY(begin_form(made, scenario->schema.layout.seats, error));
    PO_TRY(require_enumerable(&builder, error));
    const po_status status = po_walk_tree(&builder, error);
    free(builder.legal.at);
    if (status == PO_OK) *form = g_steal_pointer(&made);
    return status;
}

po_status po_sequence_form_build(const po_scenario *scenario, const po_problem *problem,
                                 po_sequence_form **form, po_error *error) {
    const unsigned all = (1U << scenario->schema.layout.seats) - 1;
    return build(scenario, problem, problem->reply ? 1U << problem->seat : all, form, error);
}

po_status po_tree_payoffs(const po_scenario *scenario, const po_problem *problem, double *payoffs,
                          po_error *error) {
    g_autoptr(po_sequence_form) form = NULL;
    PO_TRY(build(scenario, problem, 0, &form, error));
    memcpy(payoffs, po_ending_weights(form, 0) + 1, (size_t)form->seats * sizeof *payoffs);
    return PO_OK;
}

void po_sequence_form_free(po_sequence_form *form) {
    if (!form) return;
    free(form->sets.at);
    free(form->sequences.at);
    free(form->weights.at);
    po_row_set_release(&form->endings);
    po_index_release(&form->set_numbers);
    g_string_chunk_free(form->texts);
    g_free(form);
}
