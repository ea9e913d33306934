#include "agents/network/network.h"

#include <math.h>

/* A body is this head, a po_key_form for each key, and then the rows. */
typedef struct {
    uint32_t key_count;
    float input_scale;
} body_head;

typedef struct {
    float unit;
    int16_t at[PO_NET_WIDTH];
} stored_row;

_Static_assert(sizeof(po_key_form) == 32, "policy files hold it");

/* With these no logit can overflow. */
enum { LARGEST_UNIT = 1, LARGEST_INPUT_SCALE = 4 };

po_net_row *po_net_rows_new(int count) {
    return g_aligned_alloc0((size_t)count, sizeof(po_net_row), 64);
}

static stored_row rounded(const po_net_row *row) {
    float largest = 0;
    for (int i = 0; i < PO_NET_WIDTH; i++) largest = fmaxf(largest, fabsf(row->at[i]));
    stored_row stored = {largest > 1e-6F ? largest / INT16_MAX : 0};
    for (int i = 0; stored.unit > 0 && i < PO_NET_WIDTH; i++)
        stored.at[i] = (int16_t)po_bound(roundf(row->at[i] / stored.unit), -INT16_MAX, INT16_MAX);
    return stored;
}

GBytes *po_network_write(const po_lexicon *lexicon, const po_net_row *weights) {
    const body_head head = {(uint32_t)lexicon->key_count, lexicon->input_scale};
    GString *body = g_string_new_len((const char *)&head, sizeof head);
    g_string_append_len(body, (const char *)lexicon->keys,
                        lexicon->key_count * (gssize)sizeof *lexicon->keys);
    for (int row = 0; row < lexicon->row_count; row++) {
        const stored_row stored = rounded(&weights[row]);
        g_string_append_len(body, (const char *)&stored, sizeof stored);
    }
    return g_string_free_to_bytes(body);
}

static bool read_body(const char *bytes, size_t size, po_network *network) {
    body_head head;
    if (size < sizeof head) return false;
    memcpy(&head, bytes, sizeof head);
    const size_t rows_at = sizeof head + head.key_count * sizeof(po_key_form);
    if (size < rows_at || !(fabsf(head.input_scale) <= LARGEST_INPUT_SCALE)) return false;
    po_lexicon *lexicon = network->lexicon = po_lexicon_new();
    lexicon->input_scale = head.input_scale;
    for (size_t key = 0; key < head.key_count; key++) {
        po_key_form form;
        memcpy(&form, bytes + sizeof head + key * sizeof form, sizeof form);
        if (!po_lexicon_add(lexicon, &form)) return false;
    }
    if (size != rows_at + (size_t)lexicon->row_count * sizeof(stored_row)) return false;
    network->weights = po_net_rows_new(lexicon->row_count);
    for (size_t row = 0; row < (size_t)lexicon->row_count; row++) {
        stored_row stored;
        memcpy(&stored, bytes + rows_at + row * sizeof stored, sizeof stored);
        if (!(fabsf(stored.unit) <= LARGEST_UNIT)) return false;
        for (int i = 0; i < PO_NET_WIDTH; i++)
            network->weights[row].at[i] = (float)stored.at[i] * stored.unit;
    }
    return true;
}

po_status po_network_read(const char *path, GBytes *body, po_network *network, po_error *error) {
    size_t size = 0;
    const char *bytes = g_bytes_get_data(body, &size);
    if (read_body(bytes, size, network)) return PO_OK;
    return PO_REFUSE(error, "%s is damaged: its network does not fit together", path);
}

void po_network_release(po_network *network) {
    g_free(network->lexicon);
    g_aligned_free(network->weights);
    *network = (po_network){0};
}

void po_network_declare_draws(po_agent_setup *setup) {
    for (int decision = 0; decision < setup->schema->decision_count; decision++)
        setup->draws[decision] = setup->schema->decisions[decision].field_count;
}

int po_network_draw(const po_turn *turn, const po_state *state, int field, int count,
                    const float *chances, double *odds) {
    double total = 0;
    for (int move = 0; move < count; move++) total += odds[move] = chances[move];
    const double share = 1 / total;
    for (int move = 0; move < count; move++) odds[move] *= share;
    return po_turn_draw(turn, state, field, count, odds);
}
