#include "agents/network/lexicon.h"

#include <glib.h>
#include <math.h>
#include <playout/schema.h>

po_lexicon *po_lexicon_new(void) {
    po_lexicon *lexicon = g_new0(po_lexicon, 1);
    lexicon->input_scale = 1;
    lexicon->row_count = PO_FIRST_KEY_ROW;
    return lexicon;
}

static bool makes_sense(const po_key_form *form) {
    const float largest = 1e12F;
    return fabsf(form->centre) < largest && fabsf(form->scale) < largest &&
           fabsf(form->low) < largest && fabsf(form->per_knot) < largest && form->powers <= 2 &&
           form->knots <= PO_MOST_KNOTS && form->seats <= PO_MAX_SEATS &&
           form->bits <= PO_MOST_BITS && form->is_of_move <= 1;
}

bool po_lexicon_add(po_lexicon *lexicon, const po_key_form *form) {
    if (!makes_sense(form) || lexicon->key_count == PO_MOST_KEYS ||
        lexicon->row_count + po_key_rows(form) > PO_MOST_NET_ROWS ||
        po_lexicon_find(lexicon, form->hash) != PO_UNKNOWN_KEY)
        return false;
    uint64_t slot = form->hash;
    while (lexicon->slots[slot % PO_LEXICON_SLOTS]) slot++;
    lexicon->keys[lexicon->key_count] = *form;
    lexicon->first_rows[lexicon->key_count] = (uint32_t)lexicon->row_count;
    lexicon->slots[slot % PO_LEXICON_SLOTS] = (uint16_t)++lexicon->key_count;
    lexicon->row_count += po_key_rows(form);
    return true;
}
