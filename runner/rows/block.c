#include "runner/rows/block.h"

#include "engine/play/stage.h"
#include <math.h>
#include <string.h>
#include <zlib.h>

enum { VALUE_BYTES = sizeof(po_raw_value), MOST_VALUES = 1 << 20, FEWEST_ROWS = 256 };

static bool is_real(const po_variable *variable) {
    return variable->unit != 1;
}

po_raw_column *po_block_columns(const GArray *variables) {
    po_raw_column *columns = g_new(po_raw_column, variables->len + 1), *next = columns;
    *next++ = (po_raw_column){"game", false};
    PO_FOR_ITEMS (po_variable, variable, variables)
        *next++ = (po_raw_column){variable->name, is_real(variable)};
    return columns;
}

size_t po_block_capacity(size_t columns) {
    return CLAMP(MOST_VALUES / MAX(columns, 1), FEWEST_ROWS, PO_PAGE_GAMES);
}

static uint64_t checksum_of(const po_block_head *head) {
    uLong sum = crc32_z(0, (const Bytef *)head, offsetof(po_block_head, checksum));
    return crc32_z(sum, (const Bytef *)(head + 1), head->size);
}

/* All first bytes, then all second bytes and so on, which leaves long runs to compress. */
static void shuffle(const po_raw_value *values, size_t rows, Bytef *planes) {
    for (size_t byte = 0; byte < VALUE_BYTES; byte++)
        for (size_t row = 0; row < rows; row++)
            *planes++ = (Bytef)((uint64_t)values[row].integer >> 8 * byte);
}

static void unshuffle(const Bytef *planes, size_t rows, po_raw_value *values) {
    for (size_t byte = 0; byte < VALUE_BYTES; byte++)
        for (size_t row = 0; row < rows; row++)
            values[row].integer |= (int64_t)((uint64_t)*planes++ << 8 * byte);
}

GBytes *po_block_pack(po_block_head head, const po_raw_value *values, size_t columns,
                      size_t stride) {
    size_t column_bytes = head.rows * VALUE_BYTES;
    g_autofree Bytef *planes = g_malloc(columns * column_bytes + 1);
    for (size_t i = 0; i < columns; i++)
        shuffle(values + i * stride, head.rows, planes + i * column_bytes);
    uLongf size = compressBound(columns * column_bytes);
    po_block_head *block = g_malloc(sizeof head + size);
    if (compress2((Bytef *)(block + 1), &size, planes, columns * column_bytes, 1) != Z_OK)
        g_error("out of memory");
    *block = head;
    block->size = size;
    block->checksum = checksum_of(block);
    return g_bytes_new_take(g_realloc(block, sizeof head + size), sizeof head + size);
}

static po_raw_value *write_column(const po_variable *variable, const int32_t *scores,
                                  const bool *fits, size_t count, po_raw_value *next) {
    /* Three tenths is 3 / 10, which 3 * 0.1 misses. */
    double parts = round(1 / variable->unit);
    bool divides = fabs(parts * variable->unit - 1) < 1e-12;
    for (size_t i = 0; i < count; i++) {
        if (fits && !fits[i]) continue;
        bool missing = scores[i] == PO_NOT_RECORDED;
        if (is_real(variable))
            next++->real = missing ? NAN : divides ? scores[i] / parts : scores[i] * variable->unit;
        else
            next++->integer = missing ? PO_MISSING_INTEGER : scores[i];
    }
    return next;
}

GBytes *po_block_of_scores(const GArray *variables, const int32_t *scores, const bool *fits,
                           uint64_t first, size_t count) {
    g_autofree po_raw_value *values = g_new0(po_raw_value, (variables->len + 1) * count);
    size_t rows = 0;
    for (size_t i = 0; i < count; i++)
        if (!fits || fits[i]) values[rows++].integer = (int64_t)(first + i);
    po_raw_value *next = values + rows;
    PO_FOR_ITEMS (po_variable, variable, variables) {
        next = write_column(variable, scores, fits, count, next);
        scores += count;
    }
    return po_block_pack((po_block_head){first, first + count, rows}, values, variables->len + 1,
                         rows);
}

bool po_block_is_intact(GBytes *block) {
    const po_block_head *head = po_head_of(block);
    size_t size = g_bytes_get_size(block);
    return size >= sizeof *head && head->size == size - sizeof *head && head->from < head->to &&
           head->rows <= MIN(head->to - head->from, PO_PAGE_GAMES) &&
           head->checksum == checksum_of(head);
}

po_raw_value *po_block_unpack(GBytes *block, size_t columns) {
    const po_block_head *head = po_head_of(block);
    size_t column_bytes = head->rows * VALUE_BYTES;
    uLongf size = columns * column_bytes + 1;
    g_autofree Bytef *planes = g_malloc(size);
    if (uncompress(planes, &size, (const Bytef *)(head + 1), head->size) != Z_OK ||
        size != columns * column_bytes)
        return NULL;
    po_raw_value *values = g_new0(po_raw_value, columns * head->rows + 1);
    for (size_t i = 0; i < columns; i++)
        unshuffle(planes + i * column_bytes, head->rows, values + i * head->rows);
    return values;
}
