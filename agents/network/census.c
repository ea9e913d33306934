#include "agents/network/census.h"

#include "engine/generator.h"
#include <glib.h>
#include <math.h>

enum { MOST_COUNTED = 200000, FEWEST_SAMPLES = 3, FEWEST_FOR_TWINS = 30, FEW_TEXTS = 32 };
enum { KNOT_SPANS = 16, SQUARED_INPUT_NORM = 4, DEVIATIONS_COVERED = 4 };

typedef struct {
    uint64_t hash;
    po_key_role role;
    po_key_group group;
    int gate;
    int64_t amount; /* in the present sample */
    bool is_present, has_fractions, changes;
    int names;
    uint64_t samples;
    uint64_t signature; /* equal for keys that had the same amounts in the same samples */
    double low, high, sum, squares;
} counted_key;

struct po_key_census {
    int seats;
    GArray *keys, *present; /* of counted_key, and of their numbers */
    GHashTable *numbers;    /* plus 1, by hash */
    GHashTable *contents;   /* by gate and name */
    bool is_full;           /* it changes only between samples */
    uint64_t samples[PO_KEY_GROUPS], items;
};

po_key_census *po_census_new(int seats) {
    po_key_census *census = g_new(po_key_census, 1);
    *census = (po_key_census){seats, g_array_new(false, false, sizeof(counted_key)),
                              g_array_new(false, false, sizeof(int)), g_hash_table_new(NULL, NULL),
                              g_hash_table_new(NULL, NULL)};
    return census;
}

void po_census_free(po_key_census *census) {
    if (!census) return;
    g_array_unref(census->keys);
    g_array_unref(census->present);
    g_hash_table_unref(census->numbers);
    g_hash_table_unref(census->contents);
    g_free(census);
}

static counted_key *key_at(const po_key_census *census, int number) {
    return &g_array_index(census->keys, counted_key, number);
}

int po_census_note(po_key_census *census, uint64_t hash, int64_t amount, po_key_role role,
                   int gate) {
    int number = GPOINTER_TO_INT(g_hash_table_lookup(census->numbers, GSIZE_TO_POINTER(hash))) - 1;
    if (number < 0) {
        if (census->is_full) return PO_UNKNOWN_KEY;
        number = (int)census->keys->len;
        const counted_key added = {hash, role, .gate = gate, .low = INFINITY, .high = -INFINITY};
        g_array_append_val(census->keys, added);
        g_hash_table_insert(census->numbers, GSIZE_TO_POINTER(hash), GINT_TO_POINTER(number + 1));
    }
    counted_key *key = key_at(census, number);
    if (!key->is_present) g_array_append_val(census->present, number);
    key->is_present = true;
    key->amount += amount;
    return number;
}

void po_census_meet(po_key_census *census, int gate, uint64_t name, uint64_t content) {
    counted_key *key = key_at(census, gate);
    void *place = GSIZE_TO_POINTER(po_mix(key->hash ^ name));
    const void *known = g_hash_table_lookup(census->contents, place);
    if (known) {
        key->changes |= known != GSIZE_TO_POINTER(content | 1);
    } else if (!census->is_full) {
        g_hash_table_insert(census->contents, place, GSIZE_TO_POINTER(content | 1));
        key->names++;
    }
}

void po_census_close(po_key_census *census, po_key_group group, int items) {
    const uint64_t sample = po_mix(++census->samples[group] * PO_KEY_GROUPS + group);
    census->items += (uint64_t)items;
    for (unsigned i = 0; i < census->present->len; i++) {
        counted_key *key = key_at(census, g_array_index(census->present, int, i));
        const double amount = (double)key->amount / PO_AMOUNT_ONE;
        key->group = group;
        key->samples++;
        key->signature += po_mix(sample + (uint64_t)key->amount);
        key->has_fractions |= key->amount % PO_AMOUNT_ONE != 0;
        key->low = fmin(key->low, amount);
        key->high = fmax(key->high, amount);
        key->sum += amount;
        key->squares += amount * amount;
        key->amount = 0;
        key->is_present = false;
    }
    g_array_set_size(census->present, 0);
    census->is_full = census->keys->len + g_hash_table_size(census->contents) > MOST_COUNTED;
}

static bool is_behind_open_gates(const po_key_census *census, const counted_key *key) {
    while (key->gate != PO_UNKNOWN_KEY) {
        key = key_at(census, key->gate);
        if ((key->role == PO_GATE_SEATS && key->high != census->seats) ||
            (key->role == PO_GATE_PLACES && !key->changes) ||
            (key->role == PO_GATE_LETTERS && key->names <= FEW_TEXTS))
            return false;
    }
    return true;
}

static bool tells_something(const po_key_census *census, const counted_key *key) {
    return key->role < PO_GATE_TABLE && key->samples >= FEWEST_SAMPLES &&
           (key->low < key->high || key->samples < census->samples[key->group]) &&
           is_behind_open_gates(census, key);
}

/* A few far values would leave too few knots for the usual ones. */
static void place_knots(const counted_key *key, po_key_form *form) {
    double low = key->low, high = key->high;
    if (key->has_fractions || high - low > KNOT_SPANS) {
        const double mean = key->sum / (double)key->samples,
                     variance = fmax(key->squares / (double)key->samples - mean * mean, 0),
                     reach = fmax(DEVIATIONS_COVERED * sqrt(variance),
                                  key->has_fractions ? (high - low) / KNOT_SPANS : KNOT_SPANS);
        low = fmax(low, floor(mean - reach));
        high = fmin(high, ceil(mean + reach));
    }
    const double span =
        key->has_fractions ? (high - low) / KNOT_SPANS : ceil((high - low) / KNOT_SPANS);
    const bool is_sum = key->role == PO_KEY_SUM;
    form->centre = is_sum ? 0 : (float)((low + high) / 2);
    form->scale = (float)(is_sum ? 1 / fmax(high, -low) : 2 / (high - low));
    form->low = (float)low;
    form->per_knot = (float)(1 / span);
    form->knots = (uint8_t)(ceil((high - low) / span) + 1);
}

static po_key_form form_of(const po_key_census *census, const counted_key *key) {
    po_key_form form = {key->hash, .knots = 1, .is_of_move = key->group == PO_OF_MOVE};
    if (key->low == key->high) return form;
    place_knots(key, &form);
    form.powers = form.knots <= 3 ? 0 : form.is_of_move && form.knots > KNOT_SPANS / 2 ? 2 : 1;
    if (key->role == PO_KEY_FRACTION) form.powers = 2, form.knots = 0;
    if (key->has_fractions || key->role > PO_KEY_COLUMN) return form;
    if (census->seats > 1 && key->high == census->seats && key->low >= -1 && key->low <= 1)
        form.seats = (uint8_t)census->seats;
    if (key->role == PO_KEY_COLUMN && key->low >= 0 && key->high >= KNOT_SPANS &&
        key->high < 1 << PO_MOST_BITS)
        form.bits = (uint8_t)g_bit_storage((gulong)key->high);
    return form;
}

static int commonest_first(const void *first, const void *second) {
    const counted_key *a = *(const counted_key *const *)first,
                      *b = *(const counted_key *const *)second;
    if (a->samples != b->samples) return a->samples > b->samples ? -1 : 1;
    return (a->hash > b->hash) - (a->hash < b->hash);
}

static bool add_key(const po_key_census *census, const counted_key *key, const po_key_form *form,
                    po_lexicon *lexicon) {
    while (key->gate != PO_UNKNOWN_KEY) {
        key = key_at(census, key->gate);
        po_lexicon_add(lexicon, &(po_key_form){key->hash});
    }
    return po_lexicon_add(lexicon, form) || po_lexicon_find(lexicon, form->hash) != PO_UNKNOWN_KEY;
}

po_choice_size po_census_extend(po_key_census *census, po_lexicon *lexicon) {
    const bool is_new = lexicon->key_count == 0;
    const double choices = fmax((double)census->samples[PO_OF_FIELD], 1);
    g_autoptr(GPtrArray) telling = g_ptr_array_new();
    g_autoptr(GHashTable) signatures = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < (int)census->keys->len; i++)
        if (tells_something(census, key_at(census, i))) g_ptr_array_add(telling, key_at(census, i));
    g_ptr_array_sort(telling, commonest_first);

    po_choice_size size = {(double)census->items / choices,
                           .moves = (double)census->samples[PO_OF_MOVE] / choices};
    double squared_norm = 0;
    for (unsigned i = 0; i < telling->len; i++) {
        const counted_key *key = telling->pdata[i];
        const po_key_form form = form_of(census, key);
        const bool is_twin = key->samples >= FEWEST_FOR_TWINS &&
                             !g_hash_table_add(signatures, GSIZE_TO_POINTER(key->signature));
        if (is_twin || !add_key(census, key, &form, lexicon)) continue;
        const double share = (double)key->samples / (double)census->samples[key->group];
        *(form.is_of_move ? &size.terms : &size.inputs) +=
            (key->group == PO_OF_EARLIER_FIELDS ? 0 : (double)key->samples / choices) *
            (form.powers + (form.per_knot < 1 && form.knots > 1 ? 2 : 1) + (form.seats > 0) +
             form.bits / 3.0);
        if (!form.is_of_move)
            squared_norm += share * (1 + form.powers / 4.0 + (form.seats > 0) + form.bits / 12.0);
    }
    if (is_new) lexicon->input_scale = (float)sqrt(SQUARED_INPUT_NORM / (squared_norm + 1));
    return size;
}
