/* Puts a decision to a network, one field at a time. It reads nothing but the seat, its role, its
 * view and its legal moves. An encoder belongs to one thread. */
#ifndef AGENTS_NETWORK_ENCODER_H
#define AGENTS_NETWORK_ENCODER_H

#include "agents/network/census.h"
#include "engine/state/state.h"

/* No field offers more. Of a wide range of numbers only some, evenly spread, are offered. */
enum { PO_MOST_OFFERED = 10000 };

typedef struct po_encoder po_encoder;

/* Give either a lexicon, or a census: then the questions hold only the number of their moves. */
po_encoder *po_encoder_new(const po_schema *schema, const po_lexicon *lexicon,
                           po_key_census *census);
void po_encoder_free(po_encoder *encoder);

typedef struct po_chooser {
    /* For each field with more than one legal value. Returns the number of a move. `taken` is -1,
     * or the nearest to a move that was already made. */
    int (*choose)(struct po_chooser *chooser, const po_net_question *question, int field,
                  int taken);
} po_chooser;

/* Writes the chosen move. */
po_status po_encoder_choose(po_encoder *encoder, const po_state *state, po_chooser *chooser,
                            int32_t *move, po_error *error);
/* Goes through a move that was made, whatever the chooser returns. */
po_status po_encoder_follow(po_encoder *encoder, const po_state *state, po_chooser *chooser,
                            const int32_t *move, po_error *error);

#endif
