#include "analysis/store/arrays.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static po_status refuse_damaged(const char *path, const char *part, po_error *error) {
    return PO_REFUSE(error, "%s is damaged: its %s cannot be read", path, part);
}

static herr_t note_truncation(unsigned depth, const H5E_error2_t *entry, void *is_truncated) {
    (void)depth;
    if (entry->min_num == H5E_TRUNCATED) *(bool *)is_truncated = true;
    return 0;
}

static po_status open_hdf5(const char *path, hid_t *file, po_error *error) {
    struct stat info;
    if (stat(path, &info) != 0 || access(path, R_OK) != 0)
        return PO_REFUSE(error, "cannot read %s: %s%s", path, g_strerror(errno),
                         errno == ENOENT && !g_str_has_suffix(path, ".h5")
                             ? "; name a result that --out saved"
                             : "");
    if (!S_ISREG(info.st_mode))
        return PO_REFUSE(error, "cannot read %s: it is %s", path,
                         S_ISDIR(info.st_mode) ? "a folder" : "not an ordinary file");
    if (info.st_size == 0) return PO_REFUSE(error, "%s is empty", path);
    PO_H5_AUTO properties = po_h5_start();
    H5Pset_libver_bounds(properties, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST);
    *file = H5Fopen(path, H5F_ACC_RDONLY, properties);
    if (*file >= 0) return PO_OK;
    bool is_truncated = false;
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note_truncation, &is_truncated);
    if (is_truncated)
        return PO_REFUSE(error, "%s is truncated: the end of the file is missing", path);
    if (H5Fis_hdf5(path) <= 0)
        return PO_REFUSE(error, "%s is not a playout result: it is not an HDF5 file", path);
    return PO_REFUSE(error, "%s is damaged, or another program is writing to it", path);
}

static bool read_attribute(hid_t file, const char *name, hid_t type, void *value) {
    PO_H5_AUTO attribute = H5Aopen(file, name, H5P_DEFAULT);
    PO_H5_AUTO space = H5Aget_space(attribute);
    return H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
}

/* The caller releases *file and *description, whatever the status. */
static po_status open_result(const char *path, hid_t *file, json_t **description, po_error *error) {
    PO_TRY(open_hdf5(path, file, error));
    if (H5Aexists(*file, "format") < 0) return refuse_damaged(path, "header", error);
    char format[sizeof PO_FORMAT_NAME + 1] = "";
    PO_H5_AUTO format_type = po_h5_text_type(sizeof format - 1);
    if (!read_attribute(*file, "format", format_type, format) ||
        strcmp(format, PO_FORMAT_NAME) != 0)
        return PO_REFUSE(error, "%s is not a playout result: another program wrote it", path);
    int version = 0;
    if (!read_attribute(*file, "format_version", H5T_NATIVE_INT, &version) || version < 1)
        return refuse_damaged(path, "format version", error);
    if (version > PO_FORMAT_VERSION)
        return PO_REFUSE(
            error,
            "%s needs a newer playout: it has format version %d, and this one reads up to %d", path,
            version, PO_FORMAT_VERSION);
    *description = po_array_load_json(*file, "description");
    return *description ? PO_OK : refuse_damaged(path, "description", error);
}

static bool load_object(hid_t file, const char *name, json_t **object) {
    json_decref(*object);
    *object = po_array_load_json(file, name);
    return *object != NULL;
}

static bool load_inputs(hid_t file, const json_t *paths, po_record *record) {
    for (size_t i = 0; i < json_array_size(paths); i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        g_autofree char *name = g_strdup_printf("inputs/%zu", i);
        size_t size = 0;
        g_autofree char *bytes = po_array_load(file, name, H5T_NATIVE_UINT8, &size);
        if (!path || !bytes) return false;
        po_record_attach(record, path, bytes, size);
    }
    return true;
}

static po_status load_results(hid_t file, const char *path, po_record *record, po_error *error) {
    if (!load_object(file, "answer", &record->answer)) return refuse_damaged(path, "answer", error);
    PO_H5_AUTO tables = H5Gopen2(file, "tables", H5P_DEFAULT);
    for (unsigned i = 0; i < record->sheets->len; i++) {
        po_sheet *sheet = record->sheets->pdata[i];
        if (po_array_load_sheet(tables, sheet)) continue;
        g_autofree char *part = g_strdup_printf("table '%s'", sheet->name);
        return refuse_damaged(path, part, error);
    }
    if (po_record_check(record, error) != PO_OK)
        return PO_REFUSE(error, "%s is damaged: %s", path, error->message);
    return PO_OK;
}

static po_status load(const char *path, bool with_results, po_record **record, po_error *error) {
    PO_H5_AUTO file = H5I_INVALID_HID;
    json_auto_t *description = NULL;
    PO_TRY(open_result(path, &file, &description, error));
    g_autoptr(po_record) loaded = po_description_read(description);
    if (!loaded) return refuse_damaged(path, "description", error);
    if (!load_inputs(file, json_object_get(description, "inputs"), loaded))
        return refuse_damaged(path, "inputs", error);
    if (!load_object(file, "request", &loaded->request))
        return refuse_damaged(path, "request", error);
    if (!po_array_load_journal(file, loaded)) return refuse_damaged(path, "journal", error);
    if (with_results) PO_TRY(load_results(file, path, loaded, error));
    *record = g_steal_pointer(&loaded);
    return PO_OK;
}

po_status po_store_load(const char *path, po_record **record, po_error *error) {
    return load(path, true, record, error);
}

po_status po_store_load_log(const char *path, po_record **record, po_error *error) {
    return load(path, false, record, error);
}

typedef struct {
    po_raw raw;
    po_raw_column *columns;
    hid_t *arrays; /* they keep the file open */
    json_t *list;  /* owns the names */
    char *path;
} raw_reader;

static po_status read_raw(void *context, uint64_t first, size_t count, po_raw_value *const *values,
                          po_error *error) {
    const raw_reader *reader = context;
    if (first > reader->raw.rows || count > reader->raw.rows - first)
        return PO_FAIL(error, "%s has fewer per-game rows than were asked for", reader->path);
    for (int i = 0; i < reader->raw.column_count; i++) {
        hid_t type = po_h5_raw_type(&reader->columns[i]);
        if (!po_array_read(reader->arrays[i], type, first, count, values[i]))
            return refuse_damaged(reader->path, "per-game rows", error);
    }
    return PO_OK;
}

static bool open_raw_column(raw_reader *reader, hid_t group, json_t *entry) {
    int index = reader->raw.column_count;
    po_raw_column *column = &reader->columns[index];
    const char *dataset = NULL;
    if (json_unpack(entry, "{ss ss}", "name", &column->name, "dataset", &dataset) != 0)
        return false;
    uint64_t rows = 0;
    reader->arrays[index] = po_array_open(group, dataset, &rows);
    reader->raw.column_count++;
    PO_H5_AUTO type = H5Dget_type(reader->arrays[index]);
    column->is_real = H5Tequal(type, H5T_NATIVE_DOUBLE) > 0;
    if (index == 0) reader->raw.rows = rows;
    return rows == reader->raw.rows && H5Tequal(type, po_h5_raw_type(column)) > 0;
}

po_status po_store_open_raw(const char *path, po_raw **raw, po_error *error) {
    PO_H5_AUTO file = H5I_INVALID_HID;
    json_auto_t *description = NULL;
    *raw = NULL;
    PO_TRY(open_result(path, &file, &description, error));
    json_t *list = json_object_get(description, "raw");
    size_t count = json_array_size(list);
    if (count == 0) return PO_OK;
    raw_reader *reader = g_new(raw_reader, 1);
    *reader = (raw_reader){
        .columns = g_new0(po_raw_column, count),
        .arrays = g_new0(hid_t, count),
        .list = json_incref(list),
        .path = g_strdup(path),
    };
    reader->raw = (po_raw){.columns = reader->columns, .read = read_raw, .context = reader};
    PO_H5_AUTO group = H5Gopen2(file, "raw", H5P_DEFAULT);
    for (size_t i = 0; i < count; i++) {
        if (open_raw_column(reader, group, json_array_get(list, i))) continue;
        po_store_close_raw(&reader->raw);
        return refuse_damaged(path, "per-game rows", error);
    }
    *raw = &reader->raw;
    return PO_OK;
}

void po_store_close_raw(po_raw *raw) {
    if (!raw) return;
    raw_reader *reader = raw->context;
    for (int i = 0; i < raw->column_count; i++) po_h5_release(&reader->arrays[i]);
    json_decref(reader->list);
    g_free(reader->arrays);
    g_free(reader->columns);
    g_free(reader->path);
    g_free(reader);
}
