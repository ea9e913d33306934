#include "scripting/decks.h"

#include "engine/values/deck.h"
#include "scripting/library.h"
#include <string.h>

static bool has_constant(const po_bytecode *code, const char *text) {
    const size_t size = strlen(text);
    for (unsigned number = 0; number < code->functions->len; number++) {
        const po_function *function = code->functions->pdata[number];
        for (int i = 0; function && i < function->constant_count; i++) {
            const po_constant *own = &function->constants[i];
            if (own->kind == PO_K_TEXT && own->size == size && memcmp(own->text, text, size) == 0)
                return true;
        }
    }
    return false;
}

static bool spells(const void *script, const char *text, bool as_field) {
    const po_lua_source *source = script;
    g_autofree char *field = g_strconcat(".", text, NULL);
    return source->program && has_constant(source->program->bytecode, text) &&
           (!as_field || strstr(source->metered, field));
}

/* The line of the script where the text begins, or 0. Lua has made all its line ends alike. */
static int line_of(const char *script, const char *text) {
    g_autoptr(GString) lines = g_string_new(script);
    g_string_replace(lines, "\r\n", "\n", 0);
    const char *start = strstr(g_strdelimit(lines->str, "\r", '\n'), text);
    int line = start != NULL;
    for (const char *c = lines->str; start && c < start; c++) line += *c == '\n';
    return line;
}

/* It may stand in a required file. */
static po_lua_place place_of(const po_lua_source *script, const char *text) {
    po_lua_place place = {script->path, line_of(script->text, text)};
    for (unsigned number = 0; !place.line && number < script->modules->len; number++) {
        const po_lua_module *module = script->modules->pdata[number];
        if (!module->fault) place = (po_lua_place){module->path, line_of(module->text, text)};
    }
    return place;
}

static po_status read_sheet(const po_lua_source *script, const char *name, po_pool *pool,
                            po_deck_request *request, po_error *error) {
    g_autofree char *folder = g_path_get_dirname(script->path), *bytes = NULL;
    const bool as_it_is = g_path_is_absolute(name) || strcmp(folder, ".") == 0;
    request->source =
        po_pool_adopt(pool, as_it_is ? g_strdup(name) : g_build_filename(folder, name, NULL));
    size_t size = 0;
    char *text = NULL;
    PO_TRY(po_read_file_from(script->files, request->source, &bytes, &size, error));
    PO_TRY(po_decode_text(request->source, bytes, size, &text, error));
    request->text = po_pool_adopt(pool, text);
    return PO_OK;
}

static void take_sheet(lua_State *lua, po_pool *pool, const char *table, po_deck_request *request) {
    const po_lua_source *script = request->script;
    size_t size = 0;
    const char *sheet = luaL_checklstring(lua, 2, &size);
    request->pasted = strpbrk(sheet, "\r\n");
    if (!request->pasted) {
        po_error error;
        if (read_sheet(script, sheet, pool, request, &error) != PO_OK)
            po_lua_fail(lua, "%s", error.message);
        return;
    }
    request->text = memcpy(po_lua_take(lua, pool, size + 1), sheet, size);
    if (g_str_has_prefix(request->text, "\uFEFF")) request->text += strlen("\uFEFF");
    const po_lua_place place = place_of(script, sheet);
    request->source = place.line ? place.path : table;
    request->first_line = MAX(place.line, 1);
}

static void take_types(po_options options, po_deck_request *request) {
    lua_State *lua = options.lua;
    if (!po_option_push(options, "columns", LUA_TTABLE)) return;
    const int columns = lua_gettop(lua), count = po_lua_push_keys(lua, columns);
    po_setting *types = po_lua_take(lua, options.pool, (size_t)count * sizeof *types);
    for (int i = 0; i < count; i++, lua_pop(lua, 2)) {
        const int key = lua_rawgeti(lua, columns + 1, i + 1);
        lua_pushvalue(lua, -1);
        if (key != LUA_TSTRING || lua_rawget(lua, columns) != LUA_TSTRING)
            po_lua_fail(lua, "write columns = { cost = \"whole\" }; the other types are \"real\", "
                             "\"boolean\", \"text\" and \"mixed\"");
        types[i] = (po_setting){po_lua_keep(lua, options.pool, lua_tostring(lua, -2)),
                                po_lua_keep(lua, options.pool, lua_tostring(lua, -1))};
    }
    lua_pop(lua, 2);
    request->types = types;
    request->type_count = count;
}

void po_lua_declare_deck(lua_State *lua, po_pool *pool, po_parameter *table) {
    po_deck_request request = {
        .first_line = 1, .spells = spells, .script = po_sandbox_of(lua)->source};
    take_sheet(lua, pool, table->name, &request);
    po_options options = PO_OPTIONS(lua, 3, pool, "help", "assumed", "columns", "copies");
    table->assumed = po_option_bool(options, "assumed", false);
    table->help = po_option_text(options, "help", "");
    request.copies = po_option_text(options, "copies", NULL);
    take_types(options, &request);
    po_error error;
    if (po_deck_declare(&request, pool, table, &error) != PO_OK)
        po_lua_fail(lua, "%s", error.message);
}
