/* A script and the files that it requires become one chunk, in which each file is a function and
 * the script comes last. So the meter, the compiler and the searches know of only one text. */
#include "scripting/source.h"

#include <lauxlib.h>
#include <string.h>

enum { MOST_MODULES = 1000 };

static char *first_comment(const char *text) {
    text += strspn(text, " \t\r\n");
    if (strncmp(text, "--", 2) != 0) return g_strdup("");
    text += strspn(text, "-[ \t");
    size_t length = strcspn(text, "\r\n");
    while (length > 0 && strchr(". \t]", text[length - 1])) length--;
    return g_strndup(text, length);
}

static po_status read_text(const po_file_source *files, const char *path, char **text,
                           po_error *error) {
    g_autofree char *bytes = NULL;
    size_t size = 0;
    PO_TRY(po_read_file_from(files, path, &bytes, &size, error));
    if (bytes[0] == '\033')
        return PO_REFUSE(error, "%s is compiled Lua; give its source text", path);
    PO_TRY(po_decode_text(path, bytes, size, text, error));
    if (strncmp(*text, "#!", 2) == 0) memset(*text, ' ', strcspn(*text, "\r\n"));
    return PO_OK;
}

/* NULL if the text is Lua. To g_free. */
static char *syntax_fault(const char *path, const char *text) {
    lua_State *lua = luaL_newstate();
    if (!lua) return g_strdup("out of memory");
    char *fault = luaL_loadbufferx(lua, text, strlen(text), "=", "t") == LUA_OK
                      ? NULL
                      : g_strconcat(path, lua_tostring(lua, -1), NULL);
    lua_close(lua);
    return fault;
}

/* As Lua counts them. */
static int line_ends(const char *text, const char *end) {
    int count = 0;
    for (; text < end; text++) {
        if (*text != '\n' && *text != '\r') continue;
        count++;
        text += text[0] + text[1] == '\n' + '\r';
    }
    return count;
}

static const char *after_blanks(const char *text) {
    while (g_ascii_isspace(*text) || strncmp(text, "--", 2) == 0) text = po_lua_after_token(text);
    return text;
}

/* The name that is written out after the word `require`, or NULL. To g_free. */
static char *required_name(const char *text) {
    text = after_blanks(text);
    const bool has_bracket = *text == '(';
    text = after_blanks(text + has_bracket);
    if (*text != '"' && *text != '\'') return NULL;
    const char *end = po_lua_after_token(text);
    if (has_bracket && *after_blanks(end) != ')') return NULL;
    return g_strndup(text + 1, (size_t)(end - text - 2));
}

bool po_lua_is_library_module(const char *name) {
    return g_strv_contains((const char *[]){"math", "string", "table", "utf8", NULL}, name);
}

int po_lua_module_number(const po_lua_source *source, const char *name) {
    for (int number = 0; number < (int)source->modules->len; number++)
        if (g_str_equal(((po_lua_module *)source->modules->pdata[number])->name, name))
            return number;
    return -1;
}

static void list_modules(const po_lua_source *source, const char *text) {
    for (const char *end = NULL; *text; text = end) {
        end = po_lua_after_token(text);
        g_autofree char *name = po_lua_is_word(text, end, "require") ? required_name(end) : NULL;
        if (!name || po_lua_is_library_module(name) || po_lua_module_number(source, name) >= 0)
            continue;
        po_lua_module *module = g_new0(po_lua_module, 1);
        module->name = g_steal_pointer(&name);
        g_ptr_array_add(source->modules, module);
    }
}

/* Dots stand for folders, so no name leads out of the script's own. */
static char *module_path(const char *script, const char *name, const char *ending) {
    const char *slash = strrchr(script, '/');
    GString *path = g_string_new_len(script, slash ? slash + 1 - script : 0);
    for (name += strspn(name, "./"); *name; name++)
        g_string_append_c(path, *name == '.' ? '/' : *name);
    return g_string_free(g_string_append(path, ending), false);
}

/* A fault is told only if the file is really required: the word may be the script's own. */
static void read_module(const po_lua_source *source, const po_file_source *files,
                        po_lua_module *module) {
    po_error error, unused;
    module->path = module_path(source->path, module->name, ".lua");
    if (read_text(files, module->path, &module->text, &error) != PO_OK) {
        g_free(module->path);
        module->path = module_path(source->path, module->name, "/init.lua");
        read_text(files, module->path, &module->text, &unused);
    }
    module->fault = module->text ? syntax_fault(module->path, module->text)
                    : g_str_has_suffix(module->name, ".lua") ? g_strdup("leave out the .lua")
                                                             : g_strdup(error.message);
    if (!module->fault) list_modules(source, module->text);
}

static po_status read_modules(const po_lua_source *source, const po_file_source *files,
                              po_error *error) {
    if (!strstr(source->text, "require")) return PO_OK;
    g_autofree char *fault = syntax_fault(source->path, source->text);
    if (!fault) list_modules(source, source->text);
    for (unsigned number = 0; number < source->modules->len; number++) {
        if (number == MOST_MODULES)
            return PO_REFUSE(error, "%s requires more than %d files", source->path, MOST_MODULES);
        read_module(source, files, source->modules->pdata[number]);
    }
    return PO_OK;
}

/* To g_free. */
static char *join_files(const po_lua_source *source) {
    GString *whole = g_string_new(source->modules->len ? PO_LUA_MODULES_NAME "{" : "");
    int line = 1;
    for (unsigned number = 0; number < source->modules->len; number++) {
        const po_lua_module *module = source->modules->pdata[number];
        const size_t start = whole->len;
        g_array_append_vals(source->starts, &(po_lua_place){module->path, line}, 1);
        g_string_append_printf(whole, "function(" PO_LUA_FILE_NAME ",...) %s\nend,",
                               module->fault ? "" : module->text);
        line += line_ends(whole->str + start, whole->str + whole->len);
    }
    g_array_append_vals(source->starts, &(po_lua_place){source->path, line}, 1);
    g_string_append_printf(whole, "%s%s", source->modules->len ? "};" : "", source->text);
    return g_string_free(whole, false);
}

/* A metatable may get these at any time, so it is their names that are refused. */
static po_status refuse_metamethods(const po_lua_source *source, const char *whole,
                                    po_error *error) {
    static const struct {
        const char *name, *reason;
    } refused[] = {{"__gc", "when memory is freed differs between runs"},
                   {"__mode", "when weak entries vanish differs between runs"},
                   {"__close", "a game can end without leaving its functions"},
                   {"__pairs", "pairs goes through a table's own keys, in a fixed order"}};
    for (const char *text = whole, *end = NULL; *text; text = end) {
        end = po_lua_after_token(text);
        const bool is_quoted = *text == '"' || *text == '\'';
        for (int i = 0; i < PO_COUNT(refused); i++) {
            if (!po_lua_is_word(text + is_quoted, end - is_quoted, refused[i].name)) continue;
            const po_lua_place place = po_lua_place_of(source->starts, 1 + line_ends(whole, text));
            return PO_REFUSE(error, "%s:%d: %s is not available: %s", place.path, place.line,
                             refused[i].name, refused[i].reason);
        }
    }
    return PO_OK;
}

static void free_module(void *data) {
    po_lua_module *module = data;
    g_free(module->name);
    g_free(module->path);
    g_free(module->text);
    g_free(module->fault);
    g_free(module);
}

po_status po_lua_source_read(po_lua_source *source, const char *path, po_lua_loader loader,
                             unsigned variant, po_error *error) {
    *source = (po_lua_source){.modules = g_ptr_array_new_with_free_func(free_module),
                              .starts = g_array_new(false, false, sizeof(po_lua_place))};
    PO_TRY(read_text(loader.files, path, &source->text, error));
    const char *file = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    source->path = g_strdup(path);
    source->name = g_strndup(file, strlen(file) - strlen(".lua"));
    source->help = first_comment(source->text);
    PO_TRY(read_modules(source, loader.files, error));
    g_autofree char *whole = join_files(source);
    source->metered = po_lua_metered(whole);
    source->program = po_program_of(source->metered, "=" PO_LUA_CHUNK_NAME);
    if (!source->program) return PO_OK;
    if (source->program->has_objects) PO_TRY(refuse_metamethods(source, whole, error));
    PO_TRY(po_unit_for(loader.compiler, path, source->metered, variant, &source->unit, error));
    if (source->unit) source->backend = loader.backend;
    source->files = loader.files;
    return PO_OK;
}

void po_lua_note_hand_back(const po_lua_source *source, int line, const char *cause) {
    const po_lua_place place = po_lua_place_of(source->starts, line);
    po_unit_note_hand_back(source->unit, place.path, place.line, cause);
}

void po_lua_source_release(po_lua_source *source) {
    g_free(source->path);
    g_free(source->text);
    g_free(source->metered);
    g_ptr_array_unref(source->modules);
    g_array_unref(source->starts);
    po_program_free(source->program);
    g_free(source->name);
    g_free(source->help);
}
