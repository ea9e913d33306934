#include "runner/request/outputs.h"

#include "analysis/whole_file.h"

typedef struct {
    const char *role;
    char *path;
    po_output_kind kind;
    po_file_lock *lock;
} output;

static void clear_output(void *item) {
    output *file = item;
    po_file_unlock(file->lock);
    g_free(file->path);
}

po_outputs *po_outputs_new(void) {
    po_outputs *outputs = g_new0(po_outputs, 1);
    outputs->files = g_array_new(false, false, sizeof(output));
    g_array_set_clear_func(outputs->files, clear_output);
    return outputs;
}

void po_outputs_free(po_outputs *outputs) {
    if (outputs) g_array_unref(outputs->files);
    g_free(outputs);
}

po_output_kind po_output_kind_of(const po_request *request) {
    return po_given(request, "force") ? PO_OUTPUT_REPLACED : PO_OUTPUT_NEW;
}

static const output *find(const po_outputs *outputs, const char *path) {
    PO_FOR_ITEMS (output, file, outputs->files)
        if (po_same_file(file->path, path)) return file;
    return NULL;
}

po_status po_outputs_add(po_outputs *outputs, const char *role, const char *path,
                         po_output_kind kind, po_error *error) {
    const output *other = find(outputs, path);
    if (other)
        return PO_REFUSE(error, "%s (%s) and %s (%s) name the same file", other->role, other->path,
                         role, path);
    g_array_append_vals(outputs->files, &(output){role, g_strdup(path), kind}, 1);
    return PO_OK;
}

po_status po_outputs_spare(po_outputs *outputs, const char *input, po_error *error) {
    const output *file = g_file_test(input, G_FILE_TEST_IS_REGULAR) ? find(outputs, input) : NULL;
    if (!file) return PO_OK;
    po_error_set(&outputs->clash, "%s (%s) would replace the input %s; choose another name",
                 file->role, file->path, input);
    return PO_REFUSE(error, "%s", outputs->clash.message);
}

/* A sweep or search reads the tables and scripts that it lists only when their turn comes. */
static po_status spare_listed(po_outputs *outputs, const char *text, po_error *error) {
    g_auto(GStrv) words = g_strsplit_set(text, "=:,;|\"", -1);
    for (char **word = words; *word; word++)
        if (g_regex_match_simple("\\.(lua|so|csv|tsv|txt)$", g_strstrip(*word), G_REGEX_CASELESS,
                                 0))
            PO_TRY(po_outputs_spare(outputs, *word, error));
    return PO_OK;
}

static po_status spare_printing(const po_outputs *outputs, const po_request *request,
                                po_error *error) {
    const bool prints = !po_given(request, "quiet") || po_given(request, "json") ||
                        po_given(request, "csv") || po_given(request, "sheet");
    const output *file = prints && g_file_test("/dev/stdout", G_FILE_TEST_IS_REGULAR)
                             ? find(outputs, "/dev/stdout")
                             : NULL;
    if (!file) return PO_OK;
    return PO_REFUSE(error, "%s (%s) and the standard output name the same file", file->role,
                     file->path);
}

po_status po_outputs_spare_request(po_outputs *outputs, const po_request *request,
                                   po_error *error) {
    for (char **source = request->sources; source && *source; source++)
        PO_TRY(po_outputs_spare(outputs, *source, error));
    PO_FOR_OPTIONS (option, request->command) {
        const char *name = option->name;
        if (option->local || g_str_equal(name, "out") || g_str_equal(name, "title")) continue;
        for (int i = 0; i < po_given(request, name); i++) {
            const char *text = po_given_item(request, name, i);
            PO_TRY(option->kind == PO_TAKES_PATH ? po_outputs_spare(outputs, text, error)
                                                 : spare_listed(outputs, text, error));
        }
    }
    return spare_printing(outputs, request, error);
}

po_status po_outputs_spare_originals(po_outputs *outputs, const po_record *record,
                                     po_error *error) {
    PO_FOR_ITEMS (po_attachment, copy, record->attachments)
        PO_TRY(po_outputs_spare(outputs, copy->path, error));
    return PO_OK;
}

po_status po_outputs_claim(po_outputs *outputs, po_error *error) {
    for (unsigned i = 0; i < outputs->files->len; i++) {
        output *file = &g_array_index(outputs->files, output, i);
        if (file->kind != PO_OUTPUT_CONTINUED)
            PO_TRY(po_file_lock_take(file->path, &file->lock, error));
        if (file->kind != PO_OUTPUT_BESIDE)
            PO_TRY(po_file_check(file->path, file->kind != PO_OUTPUT_NEW, error));
    }
    return PO_OK;
}
