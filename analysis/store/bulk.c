/* The journal and the answer of a large sweep run to gigabytes, and so pass through in blocks. */
#include "analysis/store/arrays.h"

#include <zlib.h>

enum { MOST_LOADED_WORDS = 1 << 19, FLETCHER_MODULUS = 65535 };

typedef struct {
    hid_t array;
    uint64_t *block, written; /* in words */
    size_t capacity, count;
} word_writer;

static bool flush_words(word_writer *to) {
    const size_t count = to->count;
    to->written += count;
    to->count = 0;
    return po_array_write(to->array, H5T_NATIVE_UINT64, to->written - count, count, to->block);
}

static bool write_extent(word_writer *to, const po_extent *extent) {
    for (uint64_t done = 0; done < extent->size;) {
        const size_t bytes =
            MIN(extent->size - done, (to->capacity - to->count) * sizeof(uint64_t));
        po_spool_read(extent->spool, extent->offset + done, to->block + to->count, bytes);
        done += bytes;
        to->count += bytes / sizeof(uint64_t);
        if (to->count == to->capacity && !flush_words(to)) return false;
    }
    return true;
}

bool po_array_save_journal(hid_t file, const po_record *record) {
    uint64_t length = record->journal->len;
    PO_FOR_ITEMS (po_extent, extent, record->shelved_journal)
        length += extent->size / sizeof length;
    const size_t capacity = po_array_chunk(sizeof length);
    g_autofree uint64_t *block = g_new(uint64_t, capacity);
    PO_H5_AUTO array = po_array_create(file, "journal", H5T_NATIVE_UINT64, length, capacity);
    word_writer to = {array, block, .capacity = capacity};
    PO_FOR_ITEMS (po_extent, extent, record->shelved_journal)
        if (!write_extent(&to, extent)) return false;
    return flush_words(&to) && po_array_write(array, H5T_NATIVE_UINT64, to.written,
                                              record->journal->len, record->journal->data);
}

bool po_array_load_journal(hid_t file, po_record *record) {
    uint64_t length = 0;
    PO_H5_AUTO array = po_array_open(file, "journal", &length);
    PO_H5_AUTO type = H5Dget_type(array);
    if (H5Tequal(type, H5T_NATIVE_UINT64) <= 0) return false;
    if (length <= MOST_LOADED_WORDS)
        return po_array_read(array, type, 0, length,
                             g_array_set_size(record->journal, (unsigned)length)->data);
    const size_t capacity = po_array_chunk(sizeof length);
    g_autofree uint64_t *block = g_new(uint64_t, capacity);
    g_autoptr(po_spool) spool = po_spool_new();
    for (uint64_t first = 0; first < length; first += capacity) {
        const size_t count = MIN(capacity, length - first);
        if (!po_array_read(array, type, first, count, block)) return false;
        po_spool_append(spool, block, count * sizeof *block);
    }
    po_extents_add(record->shelved_journal, (po_extent){spool, 0, length * sizeof *block});
    return true;
}

typedef struct {
    z_stream stream;
    GString *chunk;
} deflater;

static void run_deflate(deflater *d, int flush) {
    unsigned char out[1 << 14];
    do {
        d->stream.next_out = out;
        d->stream.avail_out = sizeof out;
        deflate(&d->stream, flush);
        g_string_append_len(d->chunk, (char *)out, (gssize)(sizeof out - d->stream.avail_out));
    } while (d->stream.avail_out == 0);
}

static void deflate_text(void *data, const char *text, size_t length) {
    deflater *d = data;
    d->stream.next_in = (unsigned char *)text;
    d->stream.avail_in = (unsigned)length;
    run_deflate(d, Z_NO_FLUSH);
}

/* Fletcher-32 as the HDF5 format has it: over big-endian pairs of bytes, in ones' complement. */
static void append_checksum(GString *chunk) {
    const unsigned char *bytes = (const void *)chunk->str; /* its NUL pads an odd length */
    uint32_t low = 0, high = 0;
    for (size_t i = 0; i < chunk->len; i += 2) {
        low += (uint32_t)bytes[i] << 8 | bytes[i + 1];
        if (low > FLETCHER_MODULUS) low -= FLETCHER_MODULUS;
        high += low;
        if (high > FLETCHER_MODULUS) high -= FLETCHER_MODULUS;
    }
    const uint32_t sum = GUINT32_TO_LE(high << 16 | low);
    g_string_append_len(chunk, (const char *)&sum, sizeof sum);
}

/* The text is one element, of which HDF5's own filters would hold three copies. So this does their
 * work while the text is spelled. Shuffling leaves a single element as it is. */
bool po_array_save_json(hid_t parent, const char *name, const json_t *json) {
    g_autoptr(GString) chunk = g_string_new(NULL);
    deflater d = {.chunk = chunk};
    if (deflateInit(&d.stream, Z_BEST_SPEED) != Z_OK) return false;
    po_json_write(json, PO_JSON_COMPACT, deflate_text, &d);
    run_deflate(&d, Z_FINISH);
    const size_t length = d.stream.total_in;
    deflateEnd(&d.stream);
    PO_H5_AUTO type = po_h5_text_type(length);
    if (length < PO_SMALLEST_COMPRESSED) {
        g_autofree char *text = po_json_spell(json, PO_JSON_COMPACT);
        return po_array_save(parent, name, type, 1, text);
    }
    append_checksum(chunk);
    PO_H5_AUTO array = po_array_create(parent, name, type, 1, 1);
    return H5Dwrite_chunk(array, H5P_DEFAULT, 0, &(hsize_t){0}, chunk->len, chunk->str) >= 0;
}
