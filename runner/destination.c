#include "runner/destination.h"

#include "analysis/whole_file.h"
#include "runner/rows/rows.h"
#include <string.h>
#include <unistd.h>

#define UNFINISHED ".unfinished-"

static int rising(const void *a, const void *b) {
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

/* Beside the file itself, so that every link to it leads to them. */
static char *unfinished_path(const char *path, int number) {
    g_autofree char *target =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? po_file_target(path) : g_strdup(path);
    return g_strdup_printf("%s" UNFINISHED "%d", target, number);
}

/* Oldest first. `*last` is the highest number, or 0. */
static GPtrArray *list_unfinished(const char *path, int *last) {
    g_autofree char *target = po_file_target(path), *folder = g_path_get_dirname(target),
                    *name = g_path_get_basename(target),
                    *stem = g_strconcat(name, UNFINISHED, NULL);
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(int));
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *entry = NULL; entries && (entry = g_dir_read_name(entries));) {
        guint64 number = 0;
        if (g_str_has_prefix(entry, stem) && entry[strlen(stem)] != '0' &&
            g_ascii_string_to_unsigned(entry + strlen(stem), 10, 1, G_MAXINT - 1, &number, NULL))
            g_array_append_vals(numbers, &(int){(int)number}, 1);
    }
    g_array_sort(numbers, rising);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    *last = 0;
    PO_FOR_ITEMS (int, number, numbers) {
        g_ptr_array_add(paths, unfinished_path(path, *number));
        *last = *number;
    }
    return paths;
}

char *po_unfinished_replacement(const char *path) {
    int last = 0;
    g_ptr_array_unref(list_unfinished(path, &last));
    return last > 0 ? unfinished_path(path, last) : NULL;
}

void po_mention_replacement(const char *path, const po_host *host) {
    g_autofree char *later = po_unfinished_replacement(path);
    if (!later || !host->notice) return;
    g_autofree char *line = g_strdup_printf(
        "%s is still the earlier result; the run that will replace it is in %s", path, later);
    host->notice(line);
}

static po_status add_rows(po_outputs *outputs, const char *path, po_error *error) {
    g_autofree char *rows = g_strconcat(path, PO_ROWS_ENDING, NULL);
    return po_outputs_add(outputs, "the file of rows", rows, PO_OUTPUT_BESIDE, error);
}

static po_status add_files(const po_destination *destination, po_output_kind kind,
                           po_outputs *outputs, po_error *error) {
    PO_TRY(po_outputs_add(outputs, "--out", destination->out, kind, error));
    PO_TRY(add_rows(outputs, destination->out, error));
    for (unsigned i = 0; i < destination->unfinished->len; i++) {
        const char *path = destination->unfinished->pdata[i];
        PO_TRY(po_outputs_add(outputs, "a checkpoint", path, PO_OUTPUT_BESIDE, error));
        PO_TRY(add_rows(outputs, path, error));
    }
    return PO_OK;
}

po_status po_destination_choose(po_destination *destination, const po_request *request,
                                const po_history *history, po_outputs *outputs, po_error *error) {
    const char *out = po_given_text(request, "out");
    if (!out) return PO_OK;
    const po_output_kind kind =
        history->replaces_out ? PO_OUTPUT_CONTINUED : po_output_kind_of(request);
    int last = 0;
    GPtrArray *unfinished = list_unfinished(out, &last);
    *destination = (po_destination){g_strdup(out), NULL, unfinished, kind != PO_OUTPUT_NEW};
    const bool exists = g_file_test(out, G_FILE_TEST_EXISTS);
    if (kind == PO_OUTPUT_NEW && last > 0 && !exists)
        return PO_REFUSE(error, "%s has an unfinished run in %s; resume it, or add --force", out,
                         (const char *)unfinished->pdata[unfinished->len - 1]);
    if (history->replaces_out && history->records[0]->partial) {
        destination->checkpoint = g_strdup(history->paths[0]);
        destination->replaces_checkpoint = true;
    } else if (exists || last > 0) {
        destination->checkpoint = unfinished_path(out, last + 1);
        destination->is_new_attempt = true;
        g_ptr_array_add(unfinished, g_strdup(destination->checkpoint));
    } else {
        destination->checkpoint = g_strdup(out);
    }
    return add_files(destination, kind, outputs, error);
}

void po_destination_release(po_destination *destination) {
    g_free(destination->out);
    g_free(destination->checkpoint);
    if (destination->unfinished) g_ptr_array_unref(destination->unfinished);
}

static void remove_rows(const char *path) {
    g_autofree char *rows = g_strconcat(path, PO_ROWS_ENDING, NULL);
    po_side_file_remove(rows);
}

void po_destination_finish(const po_destination *destination) {
    for (unsigned i = 0; i < destination->unfinished->len; i++) {
        unlink(destination->unfinished->pdata[i]);
        remove_rows(destination->unfinished->pdata[i]);
    }
    if (destination->unfinished->len > 0) remove_rows(destination->out);
}

void po_destination_withdraw(const po_destination *destination) {
    if (!destination->is_new_attempt || !destination->replaces_checkpoint) return;
    unlink(destination->checkpoint);
    remove_rows(destination->checkpoint);
}
