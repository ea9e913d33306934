#include "analysis/datum.h"
#include "analysis/render/render.h"

void po_write_json(const po_record *record, po_text_sink *sink, void *data) {
    json_auto_t *answer = json_copy(record->answer);
    if (record->partial) json_object_set_new(answer, "partial", json_true());
    po_json_write(answer, PO_JSON_READABLE, sink, data);
    sink(data, "\n", 1);
}

static void collect(void *whole, const char *text, size_t length) {
    g_string_append_len(whole, text, (gssize)length);
}

char *po_render_json(const po_record *record) {
    GString *whole = g_string_new(NULL);
    po_write_json(record, collect, whole);
    return g_string_free(whole, false);
}
