/* What a seat sees now, and what it recalls. */
#include "engine/state/internal.h"

int po_state_decision(const po_state *state) {
    return state->stage->ask.decision;
}

int po_state_role(const po_state *state) {
    return state->stage->ask.role;
}

int32_t po_state_observe(const po_state *state, int observation, int index) {
    const po_stage *stage = state->stage;
    const po_sight sight = stage->scenario->schema.observations[observation].sight;
    const void *first = stage->ask.seen[observation];
    if (state->turn < 0) return PO_NOT_SHOWN;
    if (sight == PO_FACT) return stage->ask.facts[observation];
    if (!first) return PO_NOT_SHOWN;
    const int32_t value =
        po_lane_get(stage->kernels, po_column_at(stage->kernels, first, index), state->lane);
    return sight == PO_MASKS ? value != 0 : value;
}

po_status po_state_describe_view(const po_state *state, GString *text, po_error *error) {
    PO_TRY(po_require_seat(state, error));
    po_stage *stage = state->stage;
    if (stage->describe_view) {
        g_autofree char *view = stage->describe_view(&stage->batch);
        g_string_append(text, view);
        return po_stage_status(stage, error);
    }
    const po_schema *schema = &stage->scenario->schema;
    g_string_append_c(text, '{');
    for (int observation = 0, shown = 0; observation < schema->observation_count; observation++) {
        const po_observation *seen = &schema->observations[observation];
        const int32_t first = po_state_observe(state, observation, 0);
        if (first == PO_NOT_SHOWN) continue;
        g_string_append_printf(text, "%s%s=%s%d", shown++ ? ", " : "", seen->name,
                               seen->count ? "{" : "", first);
        for (int i = 1; i < seen->count; i++)
            g_string_append_printf(text, ", %d", po_state_observe(state, observation, i));
        if (seen->count) g_string_append_c(text, '}');
    }
    g_string_append_c(text, '}');
    return PO_OK;
}

char *po_state_listed_move(const po_state *state, int32_t place) {
    const po_stage *stage = state->stage;
    return state->turn >= 0 && stage->describe_move ? stage->describe_move(&stage->batch, place)
                                                    : NULL;
}

/* Appends the present decision to `key`: its kind, the view and the legal moves. */
static po_status append_decision(const po_state *state, po_fingerprint *key, po_error *error) {
    const po_stage *stage = state->stage;
    const po_schema *schema = &stage->scenario->schema;
    po_fingerprint view = {0};
    size_t place = 0;
    po_fingerprint_word(&view, place++,
                        (uint64_t)stage->ask.decision << 32 | (uint32_t)stage->ask.role);
    if (stage->describe_view) {
        g_autoptr(GString) text = g_string_new(NULL);
        PO_TRY(po_state_describe_view(state, text, error));
        po_fingerprint_bytes(&view, place, text->str, text->len);
    } else {
        for (int observation = 0; observation < schema->observation_count; observation++)
            for (int i = 0; i == 0 || i < schema->observations[observation].count; i++)
                po_fingerprint_word(&view, place++,
                                    (uint32_t)po_state_observe(state, observation, i));
    }
    *key = po_fingerprint_append(po_fingerprint_append(*key, view.high), view.low);
    *key = po_append_domains(*key, state, NULL);
    return PO_OK;
}

po_status po_state_information_key(const po_state *state, int seat, po_fingerprint *key,
                                   po_error *error) {
    if (!state->stepper || !state->stepper->options.recall)
        return PO_REFUSE(error, "an information key needs a state with recall");
    if (seat < 0 || seat >= state->stage->scenario->schema.layout.seats)
        return PO_REFUSE(error, "there is no seat %d", seat + 1);
    *key = po_fingerprint_append(state->stepper->recall[seat], (uint64_t)seat);
    return seat == state->turn ? append_decision(state, key, error) : PO_OK;
}

static po_fingerprint append_move(po_fingerprint key, const po_state *state, const int32_t *move) {
    const size_t width = po_state_move_width(state);
    if (width > 1) key = po_append_domains(key, state, move);
    for (size_t field = 0; field < width; field++)
        key = po_fingerprint_append(key, (uint32_t)move[field]);
    return key;
}

po_status po_state_remember(po_state *state, const int32_t *move, po_error *error) {
    po_fingerprint key;
    PO_TRY(po_state_information_key(state, state->turn, &key, error));
    state->stepper->recall[state->turn] = append_move(key, state, move);
    return PO_OK;
}

/* A note holds 16 bits, however wide the lanes are. */
enum { HIGH_NOTES = 4, NOTE_BITS = 16 };

po_status po_turn_information_key(const po_turn *turn, const po_state *state, po_fingerprint *key) {
    const po_kernels *kernels = state->stage->kernels;
    po_fingerprint recall = {0};
    for (int note = PO_RECALL_NOTES - 1; note >= 0; note--) {
        const uint16_t bits =
            (uint16_t)po_lane_get(kernels, po_column_at(kernels, turn->notes, note), state->lane);
        if (note < HIGH_NOTES)
            recall.high = recall.high << NOTE_BITS | bits;
        else
            recall.low = recall.low << NOTE_BITS | bits;
    }
    *key = po_fingerprint_append(recall, (uint64_t)state->turn);
    return append_decision(state, key, turn->error);
}

void po_turn_remember(const po_turn *turn, const po_state *state, po_fingerprint key,
                      const int32_t *move) {
    const po_kernels *kernels = state->stage->kernels;
    const po_fingerprint recall = append_move(key, state, move);
    for (int note = 0; note < PO_RECALL_NOTES; note++) {
        const uint64_t bits = note < HIGH_NOTES ? recall.high >> NOTE_BITS * note
                                                : recall.low >> NOTE_BITS * (note - HIGH_NOTES);
        po_lane_set(kernels, po_column_at(kernels, turn->notes, note), state->lane, (int16_t)bits);
    }
}
