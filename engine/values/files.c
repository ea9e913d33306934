/* From a user's file to UTF-8 text. */
#include "engine/values/values.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>

#define UTF8_MARK "\xEF\xBB\xBF"

static po_status refuse_unreadable(const char *path, int cause, po_error *error) {
    if (cause == EISDIR) return PO_REFUSE(error, "%s is a directory, not a file", path);
    return PO_REFUSE(error, "cannot read %s: %s", path, g_strerror(cause));
}

/* g_file_get_contents has no limit, and would fill the memory from an endless pipe. */
po_status po_read_file(const char *path, char **bytes, size_t *size, po_error *error) {
    const size_t limit = (size_t)PO_MAX_FILE_MIB << 20;
    *bytes = NULL;
    FILE *file = fopen(path, "rbe");
    if (!file) return refuse_unreadable(path, errno, error);
    g_autoptr(GString) content = g_string_new(NULL);
    char block[4096];
    while (content->len <= limit && !feof(file) && !ferror(file))
        g_string_append_len(content, block, (gssize)fread(block, 1, sizeof block, file));
    const int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause) return refuse_unreadable(path, cause, error);
    if (content->len > limit)
        return PO_REFUSE(error, "%s is too large: the limit is %d MiB", path, PO_MAX_FILE_MIB);
    *size = content->len;
    *bytes = g_string_free(g_steal_pointer(&content), false);
    return PO_OK;
}

po_status po_read_file_from(const po_file_source *files, const char *path, char **bytes,
                            size_t *size, po_error *error) {
    if (!files) return po_read_file(path, bytes, size, error);
    const char *held = NULL;
    PO_TRY(files->read(files->context, path, &held, size, error));
    *bytes = g_memdup2(held, *size + 1);
    return PO_OK;
}

static const char *encoding_of(const char *bytes, size_t size) {
    if (g_str_has_prefix(bytes, "\xFF\xFE") || (size >= 2 && bytes[0] && !bytes[1]))
        return "UTF-16LE";
    if (g_str_has_prefix(bytes, "\xFE\xFF") || (size >= 2 && !bytes[0] && bytes[1]))
        return "UTF-16BE";
    return g_str_has_prefix(bytes, UTF8_MARK) || g_utf8_validate(bytes, -1, NULL) ? "UTF-8"
                                                                                  : "WINDOWS-1252";
}

static int last_line(const char *text) {
    int line = 1;
    for (; *text; text++) line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return line;
}

po_status po_decode_text(const char *path, const char *bytes, size_t size, char **text,
                         po_error *error) {
    *text = NULL;
    if (g_str_has_prefix(bytes, "PK\3\4") || g_str_has_prefix(bytes, "\xD0\xCF\x11\xE0"))
        return PO_REFUSE(error, "%s is a workbook (.xlsx, .xls, .ods) or archive; save it as CSV",
                         path);
    const char *encoding = encoding_of(bytes, size);
    gsize good = 0, length = 0;
    g_autofree char *decoded =
        g_convert(bytes, (gssize)size, "UTF-8", encoding, &good, &length, NULL);
    /* The text before a bad byte tells its line. */
    if (!decoded) decoded = g_convert(bytes, (gssize)good, "UTF-8", encoding, NULL, &length, NULL);
    if (!decoded)
        return PO_FAIL(error, "%s: this system cannot read %s; save it as UTF-8", path, encoding);
    if (strlen(decoded) != length)
        return PO_REFUSE(error,
                         "%s, line %d: a NUL byte is not text in UTF-8, UTF-16 or Windows-1252",
                         path, last_line(decoded));
    if (good < size || !g_utf8_validate(decoded, -1, NULL))
        return PO_REFUSE(error, "%s, line %d: this is not %s text; save the file as UTF-8", path,
                         last_line(decoded), encoding);
    *text = g_strdup(g_str_has_prefix(decoded, UTF8_MARK) ? decoded + strlen(UTF8_MARK) : decoded);
    return PO_OK;
}
