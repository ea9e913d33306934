#include "engine/move_names.h"

#include "engine/names.h"
#include <glib.h>

po_naming po_naming_of(const po_schema *schema, const po_decision_entry *decision, int field) {
    const po_field *own = &decision->fields[field].field;
    if (own->labels) return PO_LABELLED;
    if (own->item) return own->low == 0 && own->high > 0 ? PO_ITEM : PO_UNNAMED;
    const bool is_place = decision->field_count == 1 && own->low == 1 &&
                          g_str_equal(own->name, decision->decision.name);
    return schema->lists_moves && is_place ? PO_LISTED : PO_UNNAMED;
}

char *po_choice_name(const po_schema *schema, const po_decision_entry *decision, int field) {
    const char *name = decision->decision.name, *own = decision->fields[field].field.name;
    const bool is_plain = decision->field_count == 1 || g_str_equal(name, own) ||
                          po_naming_of(schema, decision, field) != PO_LABELLED;
    return is_plain ? g_strdup(name) : g_strconcat(name, ".", own, NULL);
}

/* The game's own spelling of the move, or NULL if the field lacks it. Any name may be listed. */
static const char *find_move(po_schema *schema, const po_decision_entry *decision, int field,
                             po_suggestion *moves) {
    const po_field_entry *entry = &decision->fields[field];
    const po_naming naming = po_naming_of(schema, decision, field);
    if (naming == PO_LISTED) return po_pool_copy(&schema->pool, moves->typed);
    const int roles = entry->field.labels_by_role ? po_counted_roles(schema) : 1,
              count = naming == PO_ITEM ? 1 : roles * (entry->field.high + 1);
    const char *const *names = naming == PO_ITEM ? &entry->name : entry->field.labels;
    const char *found = NULL;
    for (int i = 0; i < count; i++) {
        if (!names[i]) continue;
        if (g_str_equal(names[i], moves->typed)) return names[i];
        if (!found && po_same_name(names[i], moves->typed)) found = names[i];
        po_suggestion_add(moves, names[i]);
    }
    return found;
}

static po_status add_ban(po_schema *schema, const po_ban_request *request, GArray *bans,
                         po_error *error) {
    if (request->seat >= schema->layout.seats)
        return PO_REFUSE(error, "there is no seat %d: this game has seats 1 to %d",
                         request->seat + 1, schema->layout.seats);
    po_suggestion choices = {.typed = request->choice}, moves = {.typed = request->move};
    const unsigned before = bans->len;
    g_autofree char *last = NULL;
    bool has_choice = false;
    for (int i = 0; i < schema->decision_count; i++)
        for (int field = 0; field < schema->decisions[i].field_count; field++) {
            if (po_naming_of(schema, &schema->decisions[i], field) == PO_UNNAMED) continue;
            char *name = po_choice_name(schema, &schema->decisions[i], field);
            if (g_strcmp0(name, last) != 0) po_suggestion_add(&choices, name);
            g_free(last);
            last = name;
            if (!po_same_name(name, request->choice)) continue;
            has_choice = true;
            const po_ban ban = {request->seat, i, field,
                                find_move(schema, &schema->decisions[i], field, &moves)};
            if (ban.move) g_array_append_val(bans, ban);
        }
    if (bans->len > before) return PO_OK;
    return has_choice ? po_refuse_unknown(&moves, "move", request->choice, error)
                      : po_refuse_unknown(&choices, "decision", NULL, error);
}

po_status po_bans_resolve(po_schema *schema, const po_ban_request *requests, int count,
                          const po_ban **bans, int *ban_count, po_error *error) {
    if (count == 0) return PO_OK;
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(po_ban));
    for (int i = 0; i < count; i++) PO_TRY(add_ban(schema, &requests[i], found, error));
    *ban_count = (int)found->len;
    *bans = po_pool_adopt(&schema->pool, g_array_steal(found, NULL));
    return PO_OK;
}
