#include "scripting/source.h"

#include "engine/values/files.h"
#include "engine/values/pool.h"
#include "scripting/meter.h"
#include <stdlib.h>
#include <string.h>

static po_status decode(const char *path, const char *bytes, size_t size, char **text,
                        po_error *error) {
    if (bytes[0] == '\033')
        return PO_REFUSE(error, "%s is compiled Lua; give its source text", path);
    return po_decode_text(path, bytes, size, text, error);
}

static po_status read_text(const char *path, const po_file_source *files, char **text,
                           po_error *error) {
    size_t size = 0;
    if (files) {
        const char *bytes = NULL;
        PO_TRY(files->read(files->context, path, &bytes, &size, error));
        return decode(path, bytes, size, text, error);
    }
    char *bytes = NULL;
    PO_TRY(po_read_file(path, &bytes, &size, error));
    po_status status = decode(path, bytes, size, text, error);
    free(bytes);
    return status;
}

static char *first_comment(const char *text) {
    text += strspn(text, " \t\r\n");
    if (strncmp(text, "--", 2) != 0) return strdup("");
    text += strspn(text, "-[ \t");
    size_t length = strcspn(text, "\r\n");
    while (length > 0 && strchr(". \t]", text[length - 1])) length--;
    return strndup(text, length);
}

po_status po_lua_source_read(po_lua_source *source, const char *path, const po_file_source *files,
                             po_error *error) {
    *source = (po_lua_source){0};
    PO_TRY(read_text(path, files, &source->text, error));
    if (strncmp(source->text, "#!", 2) == 0)
        memset(source->text, ' ', strcspn(source->text, "\r\n"));
    const char *file = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    source->path = strdup(path);
    source->name = strndup(file, strlen(file) - strlen(".lua"));
    source->help = first_comment(source->text);
    source->metered = po_lua_metered(source->text);
    return source->path && source->name && source->help && source->metered ? PO_OK
                                                                           : PO_NO_MEMORY(error);
}

void po_lua_source_release(po_lua_source *source) {
    free(source->path);
    free(source->text);
    free(source->metered);
    free(source->name);
    free(source->help);
}
