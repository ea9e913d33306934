#include "analysis/store/arrays.h"

#include "analysis/datum.h"
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_BYTES = 256 * 1024,
    BEST_DEFLATE_RATIO = 1032,
};

void po_h5_release(const hid_t *id) {
    if (*id >= 0) H5Idec_ref(*id);
}

hid_t po_h5_start(void) {
    H5dont_atexit(); /* after a full disk, the library's own clean-up crashes */
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    H5PLset_loading_state(0); /* no file may have us load a filter's code */
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    /* The first format that checksums all of its own structure. */
    H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110);
    /* A file never changes once it has its name, and cluster file systems often lack locks. */
    H5Pset_file_locking(access, false, true);
    /* Without a chunk cache a failed write is reported by the call that made it. */
    H5Pset_cache(access, 0, 0, 0, 1);
    return access;
}

hid_t po_h5_without_times(hid_t property_class) {
    hid_t properties = H5Pcreate(property_class);
    H5Pset_obj_track_times(properties, false);
    return properties;
}

/* Of fixed length, because HDF5 keeps other strings where no checksum covers them. */
hid_t po_h5_text_type(size_t bytes) {
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, MAX(bytes, 1));
    H5Tset_strpad(type, H5T_STR_NULLPAD);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
}

size_t po_array_chunk(size_t element_size) {
    return MAX(1, CHUNK_BYTES / MAX(1, element_size));
}

const char *po_array_name(GHashTable *taken, const char *wanted) {
    g_autofree char *valid = g_utf8_make_valid(wanted, -1);
    GString *name = g_string_new(g_strdelimit(valid, "/", '_'));
    while (name->len == 0 || g_str_equal(name->str, ".") || g_hash_table_contains(taken, name->str))
        g_string_append_c(name, '_');
    char *given = g_string_free(name, false);
    g_hash_table_add(taken, given);
    return given;
}

hid_t po_array_create(hid_t parent, const char *name, hid_t type, uint64_t length, size_t chunk) {
    PO_H5_AUTO space = H5Screate_simple(1, &(hsize_t){length}, NULL);
    PO_H5_AUTO properties = po_h5_without_times(H5P_DATASET_CREATE);
    if (length > 0) {
        size_t size = H5Tget_size(type);
        H5Pset_chunk(properties, 1, &(hsize_t){MIN(length, chunk)});
        if (length * size >= PO_SMALLEST_COMPRESSED) {
            H5Pset_shuffle(properties);
            H5Pset_deflate(properties, 1);
        }
        H5Pset_fletcher32(properties);
    }
    return H5Dcreate2(parent, name, type, space, H5P_DEFAULT, properties, H5P_DEFAULT);
}

static hid_t select_block(hid_t array, uint64_t first, size_t count) {
    hid_t space = H5Dget_space(array);
    H5Sselect_hyperslab(space, H5S_SELECT_SET, &(hsize_t){first}, NULL, &(hsize_t){count}, NULL);
    return space;
}

bool po_array_write(hid_t array, hid_t type, uint64_t first, size_t count, const void *elements) {
    if (count == 0) return array >= 0;
    PO_H5_AUTO memory = H5Screate_simple(1, &(hsize_t){count}, NULL);
    PO_H5_AUTO block = select_block(array, first, count);
    return H5Dwrite(array, type, memory, block, H5P_DEFAULT, elements) >= 0;
}

bool po_array_read(hid_t array, hid_t type, uint64_t first, size_t count, void *elements) {
    if (count == 0) return array >= 0;
    PO_H5_AUTO memory = H5Screate_simple(1, &(hsize_t){count}, NULL);
    PO_H5_AUTO block = select_block(array, first, count);
    return H5Dread(array, type, memory, block, H5P_DEFAULT, elements) >= 0;
}

bool po_array_save(hid_t parent, const char *name, hid_t type, size_t length,
                   const void *elements) {
    PO_H5_AUTO array =
        po_array_create(parent, name, type, length, po_array_chunk(H5Tget_size(type)));
    return po_array_write(array, type, 0, length, elements);
}

hid_t po_array_open(hid_t parent, const char *name, uint64_t *length) {
    PO_H5_AUTO array = H5Dopen2(parent, name, H5P_DEFAULT);
    PO_H5_AUTO space = H5Dget_space(array);
    PO_H5_AUTO type = H5Dget_type(array);
    PO_H5_AUTO file = H5Iget_file_id(parent);
    hsize_t extent = 0;
    hsize_t file_size = 0;
    if (H5Sget_simple_extent_ndims(space) != 1 ||
        H5Sget_simple_extent_dims(space, &extent, NULL) < 0 ||
        H5Fget_filesize(file, &file_size) < 0)
        return H5I_INVALID_HID;
    hsize_t stored = H5Dget_storage_size(array);
    size_t size = H5Tget_size(type);
    if (size == 0 || extent > MIN(stored, file_size) * BEST_DEFLATE_RATIO / size)
        return H5I_INVALID_HID;
    *length = extent;
    H5Iinc_ref(array);
    return array;
}

hid_t po_array_type(hid_t parent, const char *name) {
    PO_H5_AUTO array = H5Dopen2(parent, name, H5P_DEFAULT);
    return H5Dget_type(array);
}

void *po_array_load(hid_t parent, const char *name, hid_t type, size_t *length) {
    uint64_t count = 0;
    PO_H5_AUTO array = po_array_open(parent, name, &count);
    PO_H5_AUTO stored = H5Dget_type(array);
    if (H5Tequal(stored, type) <= 0) return NULL;
    g_autofree char *elements = g_try_malloc0(count * H5Tget_size(type) + 1);
    if (!elements || !po_array_read(array, type, 0, count, elements)) return NULL;
    *length = count;
    return g_steal_pointer(&elements);
}

json_t *po_array_load_json(hid_t parent, const char *name) {
    PO_H5_AUTO stored = po_array_type(parent, name);
    PO_H5_AUTO type = po_h5_text_type(H5Tget_size(stored));
    size_t length = 0;
    g_autofree char *text = po_array_load(parent, name, type, &length);
    json_auto_t *json = text && length == 1 ? json_loads(text, JSON_ALLOW_NUL, NULL) : NULL;
    return json_is_object(json) ? json_incref(json) : NULL;
}
