/* One-dimensional, compressed, checksummed HDF5 datasets: all that a result file is made of. */
#ifndef ANALYSIS_STORE_ARRAYS_H
#define ANALYSIS_STORE_ARRAYS_H

#include "analysis/store/store.h"
#include <hdf5.h>

/* Any HDF5 identifier, released at the end of its scope. */
void po_h5_release(const hid_t *id);
#define PO_H5_AUTO __attribute__((cleanup(po_h5_release))) hid_t

/* Call first: it readies and silences the library. Returns the properties to open files with. */
hid_t po_h5_start(void);

/* Properties to create a file, group or dataset without timestamps. */
hid_t po_h5_without_times(hid_t property_class);
hid_t po_h5_text_type(size_t bytes);

static inline hid_t po_h5_raw_type(const po_raw_column *column) {
    return column->is_real ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64;
}

enum { PO_SMALLEST_COMPRESSED = 512 }; /* bytes */

/* How many elements of that size make a chunk. Blocks are best written at multiples of it. */
size_t po_array_chunk(size_t element_size);

/* A user's name as that of a dataset: in HDF5 "/" nests and "." is taken. It differs from all in
 * the set `taken`, which then owns it. */
const char *po_array_name(GHashTable *taken, const char *wanted);

/* `chunk` is in elements. */
hid_t po_array_create(hid_t parent, const char *name, hid_t type, uint64_t length, size_t chunk);
bool po_array_write(hid_t array, hid_t type, uint64_t first, size_t count, const void *elements);
bool po_array_save(hid_t parent, const char *name, hid_t type, size_t length, const void *elements);
bool po_array_save_json(hid_t parent, const char *name, const json_t *json);
bool po_array_save_journal(hid_t file, const po_record *record);
bool po_array_load_journal(hid_t file, po_record *record);

/* Fails for an array that claims more elements than the file can hold. */
hid_t po_array_open(hid_t parent, const char *name, uint64_t *length);
bool po_array_read(hid_t array, hid_t type, uint64_t first, size_t count, void *elements);
/* The elements and a final NUL, to g_free; NULL unless the array has exactly that type. */
void *po_array_load(hid_t parent, const char *name, hid_t type, size_t *length);
hid_t po_array_type(hid_t parent, const char *name);
/* NULL unless it holds an object. */
json_t *po_array_load_json(hid_t parent, const char *name);

/* Whether the sheet has more or longer column names than a compound type can hold. */
bool po_sheet_is_wide(const po_sheet *sheet);

/* A sheet's cells as one compound dataset, which pandas and R read as a data frame; or, if it is
 * wide, as a group with a dataset for each column. */
bool po_array_save_sheet(hid_t group, const po_sheet *sheet);

/* Fills a sheet that has its columns; fails unless the dataset has just those. */
bool po_array_load_sheet(hid_t group, po_sheet *sheet);

#endif
