#include "analysis/datum.h"
#include "analysis/render/render.h"

char *po_render_json(const po_record *record) {
    json_auto_t *answer = json_copy(record->answer);
    if (record->partial) json_object_set_new(answer, "partial", json_true());
    g_autofree char *json = po_json_spell(answer, PO_JSON_READABLE);
    return g_strconcat(json, "\n", NULL);
}
