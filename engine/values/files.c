#include "engine/values/files.h"

#include "engine/utf8.h"
#include "engine/values/pool.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static po_status refuse_unreadable(const char *path, po_error *error) {
    if (errno == EISDIR) return PO_REFUSE(error, "%s is a directory, not a file", path);
    char reason[128];
    return PO_REFUSE(error, "cannot read %s: %s", path, strerror_r(errno, reason, sizeof reason));
}

/* A pipe has no size to ask for, so the buffer grows until the bytes end or pass the limit. */
static po_status read_all(FILE *file, const char *path, char **bytes, size_t *size,
                          po_error *error) {
    for (size_t capacity = 4096; capacity <= (size_t)PO_MAX_FILE_MIB << 20; capacity *= 2) {
        char *grown = realloc(*bytes, capacity + 1);
        if (!grown) return PO_NO_MEMORY(error);
        *bytes = grown;
        *size += fread(grown + *size, 1, capacity + 1 - *size, file);
        if (ferror(file)) return refuse_unreadable(path, error);
        if (*size <= capacity) {
            grown[*size] = '\0';
            return PO_OK;
        }
    }
    return PO_REFUSE(error, "%s is too large: the limit is %d MiB", path, PO_MAX_FILE_MIB);
}

po_status po_read_file(const char *path, char **bytes, size_t *size, po_error *error) {
    *bytes = NULL;
    *size = 0;
    FILE *file = fopen(path, "rbe");
    if (!file) return refuse_unreadable(path, error);
    po_status status = read_all(file, path, bytes, size, error);
    fclose(file);
    if (status != PO_OK) {
        free(*bytes);
        *bytes = NULL;
    }
    return status;
}

static bool begins(const char *bytes, const char *mark) {
    return strncmp(bytes, mark, strlen(mark)) == 0;
}

static const char *encoding_of(const char *bytes, size_t size) {
    if (begins(bytes, "\xFF\xFE") || (size >= 2 && bytes[0] && !bytes[1])) return "UTF-16LE";
    if (begins(bytes, "\xFE\xFF") || (size >= 2 && !bytes[0] && bytes[1])) return "UTF-16BE";
    return begins(bytes, "\xEF\xBB\xBF") || po_is_utf8(bytes) ? "UTF-8" : "WINDOWS-1252";
}

static int last_line(const char *text) {
    int line = 1;
    for (; *text; text++) line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return line;
}

static po_status convert(const char *path, const char *bytes, size_t size, char *text,
                         size_t capacity, po_error *error) {
    const char *encoding = encoding_of(bytes, size);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return PO_FAIL(error, "%s: this system cannot read %s; save it as UTF-8", path, encoding);
    char *unread = (char *)bytes;
    char *end = text;
    size_t converted = iconv(converter, &unread, &size, &end, &capacity);
    iconv_close(converter);

    if (strlen(text) != (size_t)(end - text))
        return PO_REFUSE(error,
                         "%s, line %d: a NUL byte is not text in UTF-8, UTF-16 or Windows-1252",
                         path, last_line(text));
    if (converted == (size_t)-1 || !po_is_utf8(text))
        return PO_REFUSE(error, "%s, line %d: this is not %s text; save the file as UTF-8", path,
                         last_line(text), encoding);
    if (begins(text, "\xEF\xBB\xBF")) memmove(text, text + 3, strlen(text + 3) + 1);
    return PO_OK;
}

po_status po_decode_text(const char *path, const char *bytes, size_t size, char **text,
                         po_error *error) {
    *text = NULL;
    if (begins(bytes, "PK\3\4") || begins(bytes, "\xD0\xCF\x11\xE0"))
        return PO_REFUSE(error, "%s is a workbook (.xlsx, .xls, .ods) or archive; save it as CSV",
                         path);
    size_t capacity = 3 * size; /* the euro sign grows most, from one byte to three */
    char *converted = calloc(capacity + 1, 1);
    if (!converted) return PO_NO_MEMORY(error);
    po_status status = convert(path, bytes, size, converted, capacity, error);
    if (status == PO_OK)
        *text = converted;
    else
        free(converted);
    return status;
}
