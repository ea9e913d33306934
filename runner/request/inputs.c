#include "runner/request/setup.h"

#include "engine/values/values.h"
#include "runner/request/defaults.h"
#include "scripting/compile/compiling.h"
#include <stdlib.h>

const GString *po_inputs_add(po_inputs *inputs, const char *path, const char *bytes, size_t size) {
    GString *content = g_string_new_len(bytes, (gssize)size);
    g_ptr_array_add(inputs->paths, g_strdup(path));
    g_hash_table_insert(inputs->by_path, inputs->paths->pdata[inputs->paths->len - 1], content);
    return content;
}

static const GString *keep_builtin(po_inputs *inputs, const char *path) {
    if (!g_str_has_prefix(path, PO_BUILTIN_FOLDER "/")) return NULL;
    for (const po_builtin_file *file = po_builtin_files; file->name; file++)
        if (g_str_equal(file->name, path + sizeof PO_BUILTIN_FOLDER))
            return po_inputs_add(inputs, path, file->bytes, file->size);
    return NULL;
}

static po_status read_input(void *context, const char *path, const char **bytes, size_t *size,
                            po_error *error) {
    po_inputs *inputs = context;
    const GString *content = g_hash_table_lookup(inputs->by_path, path);
    if (!content && !inputs->disk_allowed)
        return PO_REFUSE(error, "the result holds no copy of %s", path);
    if (!content) content = keep_builtin(inputs, path);
    if (!content) {
        char *read = NULL;
        if (inputs->outputs) PO_TRY(po_outputs_spare(inputs->outputs, path, error));
        PO_TRY(po_read_file(path, &read, size, error));
        content = po_inputs_add(inputs, path, read, *size);
        free(read);
    }
    *bytes = content->str;
    *size = content->len;
    return PO_OK;
}

static void free_content(void *content) {
    g_string_free(content, true);
}

po_inputs *po_inputs_new(const po_record *stored) {
    po_inputs *inputs = g_new(po_inputs, 1);
    *inputs = (po_inputs){{read_input, inputs},
                          g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_content),
                          g_ptr_array_new_with_free_func(g_free),
                          !stored,
                          .warnings = g_ptr_array_new_with_free_func(g_free)};
    if (!stored) return inputs;
    inputs->default_agent = po_default_agent_restore(stored->request);
    PO_FOR_ITEMS (po_attachment, copy, stored->attachments)
        po_inputs_add(inputs, copy->path, copy->bytes, copy->size);
    return inputs;
}

void po_inputs_free(po_inputs *inputs) {
    if (!inputs) return;
    po_compiler_free(inputs->compiler);
    g_hash_table_unref(inputs->by_path);
    g_ptr_array_unref(inputs->paths);
    g_ptr_array_unref(inputs->warnings);
    g_free(inputs);
}

po_status po_inputs_compile(po_inputs *inputs, const po_request *request, const po_host *host,
                            po_error *error) {
    po_compile_mode mode = PO_COMPILE_AUTO;
    PO_TRY(po_compile_mode_parse(po_given_text(request, "compile"), &mode, error));
    inputs->compiler = po_compiler_new(mode);
    po_compiler_heed(inputs->compiler, host->stop);
    return PO_OK;
}

void po_inputs_advise(const po_inputs *inputs, const po_host *host, bool is_final) {
    if (!host->progress || !host->notice) return;
    for (char *line = NULL; (line = po_compiler_advice(inputs->compiler, is_final)); g_free(line))
        host->notice(line);
}

void po_inputs_attach(const po_inputs *inputs, po_record *record) {
    po_default_agent_store(inputs->default_agent, record->request);
    for (unsigned i = 0; i < inputs->paths->len; i++) {
        const GString *content = g_hash_table_lookup(inputs->by_path, inputs->paths->pdata[i]);
        po_record_attach(record, inputs->paths->pdata[i], content->str, content->len);
    }
}

/* A script or plug-in brings its own default, and the result holds a copy of it. */
static void note_default_agent(po_inputs *inputs, const po_scenario *scenario) {
    for (int i = 0; !inputs->default_agent && po_catalog_game(i); i++)
        if (po_catalog_game(i) == scenario->game)
            inputs->default_agent = scenario->library->default_agent;
}

void po_inputs_take_warnings(po_inputs *inputs, const po_scenario *scenario) {
    note_default_agent(inputs, scenario); /* every scenario that is built comes by here */
    for (int i = 0; inputs->warnings->len < PO_MOST_WARNINGS; i++) {
        const char *warning = po_values_warning(scenario->values, i);
        if (!warning) return;
        if (g_ptr_array_find_with_equal_func(inputs->warnings, warning, g_str_equal, NULL))
            continue;
        g_ptr_array_add(inputs->warnings, g_strdup(warning));
        g_autofree char *line = g_strconcat("warning: ", warning, NULL);
        if (inputs->notice) inputs->notice(line);
    }
}

void po_inputs_record_warnings(const po_inputs *inputs, po_record *record) {
    if (inputs->warnings->len == 0) return;
    json_t *list = json_array();
    for (unsigned i = 0; i < inputs->warnings->len; i++) {
        const char *warning = inputs->warnings->pdata[i];
        po_record_add_caveat(record, warning);
        json_array_append_new(list, po_json_text(warning));
    }
    json_object_set_new(record->answer, "warnings", list);
}
