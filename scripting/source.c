#include "scripting/source.h"

#include <glib.h>
#include <string.h>

static char *first_comment(const char *text) {
    text += strspn(text, " \t\r\n");
    if (strncmp(text, "--", 2) != 0) return g_strdup("");
    text += strspn(text, "-[ \t");
    size_t length = strcspn(text, "\r\n");
    while (length > 0 && strchr(". \t]", text[length - 1])) length--;
    return g_strndup(text, length);
}

po_status po_lua_source_read(po_lua_source *source, const char *path, po_lua_loader loader,
                             unsigned variant, po_error *error) {
    *source = (po_lua_source){0};
    g_autofree char *bytes = NULL;
    size_t size = 0;
    PO_TRY(po_read_file_from(loader.files, path, &bytes, &size, error));
    if (bytes[0] == '\033')
        return PO_REFUSE(error, "%s is compiled Lua; give its source text", path);
    PO_TRY(po_decode_text(path, bytes, size, &source->text, error));
    if (strncmp(source->text, "#!", 2) == 0)
        memset(source->text, ' ', strcspn(source->text, "\r\n"));
    const char *file = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    source->path = g_strdup(path);
    source->name = g_strndup(file, strlen(file) - strlen(".lua"));
    source->help = first_comment(source->text);
    source->metered = po_lua_metered(source->text);
    source->program = po_program_of(source->metered, "=" PO_LUA_CHUNK_NAME);
    if (source->program)
        PO_TRY(po_unit_for(loader.compiler, path, source->metered, variant, &source->unit, error));
    if (source->unit) source->backend = loader.backend;
    return PO_OK;
}

void po_lua_source_release(po_lua_source *source) {
    g_free(source->path);
    g_free(source->text);
    g_free(source->metered);
    po_program_free(source->program);
    g_free(source->name);
    g_free(source->help);
}
