#include "analysis/store/arrays.h"

#include <errno.h>
#include <string.h>

enum { MOST_RAW_VALUES = 1 << 22 }; /* in memory at once */

typedef struct {
    const po_record *record;
    const po_raw *raw;
} contents;

static hid_t create_group(hid_t file, const char *name) {
    PO_H5_AUTO properties = po_h5_without_times(H5P_GROUP_CREATE);
    return H5Gcreate2(file, name, H5P_DEFAULT, properties, H5P_DEFAULT);
}

static bool save_attribute(hid_t file, const char *name, hid_t type, const void *value) {
    PO_H5_AUTO space = H5Screate(H5S_SCALAR);
    PO_H5_AUTO attribute = H5Acreate2(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    return H5Awrite(attribute, type, value) >= 0;
}

static int version_needed(const po_record *record) {
    for (unsigned i = 0; i < record->sheets->len; i++)
        if (po_sheet_is_wide(record->sheets->pdata[i])) return 2;
    return 1;
}

static bool save_record(hid_t file, const po_record *record) {
    PO_H5_AUTO format = po_h5_text_type(strlen(PO_FORMAT_NAME));
    if (!save_attribute(file, "format", format, PO_FORMAT_NAME) ||
        !save_attribute(file, "format_version", H5T_NATIVE_INT, &(int){version_needed(record)}) ||
        !po_array_save_json(file, "answer", record->answer) ||
        !po_array_save_json(file, "request", record->request) ||
        !po_array_save_journal(file, record))
        return false;
    PO_H5_AUTO tables = create_group(file, "tables");
    for (unsigned i = 0; i < record->sheets->len; i++)
        if (!po_array_save_sheet(tables, record->sheets->pdata[i])) return false;
    PO_H5_AUTO inputs = create_group(file, "inputs");
    for (unsigned i = 0; i < record->attachments->len; i++) {
        const po_attachment *input = &g_array_index(record->attachments, po_attachment, i);
        g_autofree char *name = g_strdup_printf("%u", i);
        if (!po_array_save(inputs, name, H5T_NATIVE_UINT8, input->size, input->bytes)) return false;
    }
    return tables >= 0 && inputs >= 0;
}

static po_status fail_writing(po_error *error) {
    bool names_the_cause = errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO;
    return PO_FAIL(error, "%s",
                   names_the_cause ? g_strerror(errno) : "HDF5 could not store the result");
}

/* The rows of a chunk, and so of a block. */
static size_t raw_chunk(const po_raw *raw) {
    return CLAMP(MOST_RAW_VALUES / (size_t)raw->column_count, 1,
                 po_array_chunk(sizeof(po_raw_value)));
}

static po_status copy_raw(const po_raw *raw, const hid_t *arrays, po_error *error) {
    size_t block = raw_chunk(raw);
    size_t columns = (size_t)raw->column_count;
    g_autofree po_raw_value *storage = g_new0(po_raw_value, block * columns);
    g_autofree po_raw_value **values = g_new(po_raw_value *, columns);
    for (size_t i = 0; i < columns; i++) values[i] = storage + i * block;
    for (uint64_t first = 0; first < raw->rows; first += block) {
        size_t count = MIN(block, raw->rows - first);
        PO_TRY(raw->read(raw->context, first, count, values, error));
        for (size_t i = 0; i < columns; i++)
            if (!po_array_write(arrays[i], po_h5_raw_type(&raw->columns[i]), first, count,
                                values[i]))
                return fail_writing(error);
    }
    return PO_OK;
}

static po_status save_raw(hid_t file, const po_raw *raw, json_t *description, po_error *error) {
    json_t *list = json_array();
    json_object_set_new(description, "raw", list);
    PO_H5_AUTO group = create_group(file, "raw");
    g_autofree hid_t *arrays = g_new0(hid_t, (size_t)raw->column_count);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < raw->column_count; i++) {
        const po_raw_column *column = &raw->columns[i];
        const char *name = po_array_name(taken, column->name);
        json_array_append_new(list, PO_OBJECT("name", column->name, "dataset", name));
        arrays[i] = po_array_create(group, name, po_h5_raw_type(column), raw->rows, raw_chunk(raw));
    }
    po_status status = copy_raw(raw, arrays, error);
    for (int i = 0; i < raw->column_count; i++) po_h5_release(&arrays[i]);
    return status;
}

static po_status save_contents(hid_t file, const contents *c, po_error *error) {
    json_auto_t *description = po_description_write(c->record);
    if (file < 0 || !save_record(file, c->record)) return fail_writing(error);
    if (c->raw && c->raw->column_count > 0) PO_TRY(save_raw(file, c->raw, description, error));
    return po_array_save_json(file, "description", description) ? PO_OK : fail_writing(error);
}

static po_status fill(const char *draft, void *context, po_error *error) {
    PO_H5_AUTO access = po_h5_start();
    PO_H5_AUTO creation = po_h5_without_times(H5P_FILE_CREATE);
    errno = 0;
    hid_t file = H5Fcreate(draft, H5F_ACC_TRUNC, creation, access);
    po_status status = save_contents(file, context, error);
    if (H5Fclose(file) < 0 && status == PO_OK) return fail_writing(error);
    return status;
}

po_status po_store_save(const po_record *record, const po_raw *raw, const char *path, bool replace,
                        po_error *error) {
    PO_TRY(po_record_check(record, error));
    return po_file_fill(path, replace, fill, &(contents){record, raw}, error);
}
