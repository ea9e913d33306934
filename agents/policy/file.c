#include "agents/policy/file.h"

#include "engine/agent_spec.h"
#include <string.h>

_Static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "policies hold numbers as the machine does");

/* The file's first line. A GVariant of this type follows, and then the SHA-256 of both. */
#define SIGNATURE "playout policy "
#define HEAD SIGNATURE "1\n"
#define CONTENTS "(ssay)"

enum { HEAD_BYTES = sizeof HEAD - 1, CHECKSUM_BYTES = 32 };

bool po_names_policy(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && g_ascii_strcasecmp(ending, PO_POLICY_ENDING) == 0;
}

bool po_agent_is_policy(const char *spec) {
    g_autofree char *name = g_strndup(spec, po_agent_name_length(spec));
    return po_names_policy(name);
}

static void sum_up(const void *bytes, size_t size, guint8 *sum) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    gsize length = CHECKSUM_BYTES;
    g_checksum_update(checksum, bytes, (gssize)size);
    g_checksum_get_digest(checksum, sum, &length);
}

static GVariant *pack(const char *kind, const char *game, GBytes *body) {
    return g_variant_ref_sink(g_variant_new(
        "(ss@ay)", kind, game, g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, body, true)));
}

GBytes *po_policy_file_write(const char *kind, const char *game, GBytes *body) {
    g_autofree char *name = g_utf8_make_valid(game, -1);
    g_autoptr(GVariant) contents = pack(kind, name, body);
    GString *file = g_string_new(HEAD);
    g_string_append_len(file, g_variant_get_data(contents), (gssize)g_variant_get_size(contents));
    guint8 sum[CHECKSUM_BYTES];
    sum_up(file->str, file->len, sum);
    return g_string_free_to_bytes(g_string_append_len(file, (const char *)sum, sizeof sum));
}

static po_status check_frame(const char *path, const char *bytes, size_t size, po_error *error) {
    if (size < HEAD_BYTES || memcmp(bytes, SIGNATURE, strlen(SIGNATURE)) != 0)
        return PO_REFUSE(
            error, "%s is not a policy; 'playout solve' and 'playout learn' make one with --save",
            path);
    guint8 sum[CHECKSUM_BYTES];
    const bool is_long_enough = size >= HEAD_BYTES + CHECKSUM_BYTES;
    if (is_long_enough) sum_up(bytes, size - sizeof sum, sum);
    if (!is_long_enough || memcmp(sum, bytes + size - sizeof sum, sizeof sum) != 0)
        return PO_REFUSE(error, "%s is damaged: it was cut short or changed after it was saved",
                         path);
    if (memcmp(bytes, HEAD, HEAD_BYTES) != 0)
        return PO_REFUSE(error, "%s was saved by a later version of playout", path);
    return PO_OK;
}

po_status po_policy_file_read(const char *path, const void *bytes, size_t size,
                              po_policy_file *file, po_error *error) {
    PO_TRY(check_frame(path, bytes, size, error));
    g_autoptr(GBytes) packed =
        g_bytes_new((const char *)bytes + HEAD_BYTES, size - HEAD_BYTES - CHECKSUM_BYTES);
    g_autoptr(GVariant) contents =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(CONTENTS), packed, false));
    g_autoptr(GVariant) body = NULL;
    g_variant_get(contents, "(ss@ay)", &file->kind, &file->game, &body);
    file->body = g_bytes_new(g_variant_get_data(body), g_variant_get_size(body));
    /* Far quicker than g_variant_is_normal_form, which visits each byte. */
    g_autoptr(GVariant) again = pack(file->kind, file->game, file->body);
    g_autoptr(GBytes) normal = g_variant_get_data_as_bytes(again);
    if (g_bytes_equal(normal, packed)) return PO_OK;
    return PO_REFUSE(error, "%s is damaged: its parts do not fit together", path);
}

void po_policy_file_release(po_policy_file *file) {
    g_free(file->kind);
    g_free(file->game);
    g_bytes_unref(file->body);
    *file = (po_policy_file){0};
}
