/* A learned policy: a lexicon and its weights. docs/methods/learn.md has the method. */
#ifndef AGENTS_NETWORK_NETWORK_H
#define AGENTS_NETWORK_NETWORK_H

#include "agents/network/lexicon.h"
#include "engine/state/state.h"

typedef struct {
    po_lexicon *lexicon;
    po_net_row *weights;
} po_network;

/* Zeroed and aligned; free them with g_aligned_free. */
po_net_row *po_net_rows_new(int count);

/* The body of a policy file, with the weights rounded to 16 bits. */
GBytes *po_network_write(const po_lexicon *lexicon, const po_net_row *weights);
/* Refuses, by `path`, a body that is none. Zero `network` first, and release it in any case. */
po_status po_network_read(const char *path, GBytes *body, po_network *network, po_error *error);
void po_network_release(po_network *network);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(po_network, po_network_release)

/* For an agent's `configure`. */
void po_network_declare_draws(po_agent_setup *setup);
/* Draws one field's move by these chances. `odds` is room for as many. */
int po_network_draw(const po_turn *turn, const po_state *state, int field, int count,
                    const float *chances, double *odds);

#endif
