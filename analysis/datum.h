/* One value of a result, of any type, on its way into a sheet (sheet.h) or into JSON.
 *
 *     PO_SET(record->answer, "games", games, "first", PO_OBJECT("agent", name, "win", estimate));
 *
 * A value is a text, any integer, a double, a po_estimate, NULL for a missing one, or a json_t *,
 * which is taken over. C gives a comparison the type int, so write json_boolean(a < b); a compound
 * literal needs parentheses around it. What JSON cannot hold (NaN, infinity, an estimate without a
 * mean) becomes null, and invalid UTF-8 is replaced. A void * other than NULL, such as an item of a
 * GPtrArray, does not compile: cast it to its type. */
#ifndef ANALYSIS_DATUM_H
#define ANALYSIS_DATUM_H

#include <jansson.h>
#include <playout/estimate.h>
#include <stdint.h>

/* Sets up to eight keys, each followed by its value, and returns the object. */
#define PO_SET(object, ...) po_json_set(object, PO_DATA(__VA_ARGS__))
#define PO_OBJECT(...) PO_SET(json_object(), __VA_ARGS__)

json_t *po_json_estimate(po_estimate estimate);
json_t *po_json_text(const char *text);

typedef enum {
    PO_JSON_READABLE, /* indented, with the fewest digits that keep every bit of a real */
    PO_JSON_COMPACT,
} po_json_style;

/* To g_free. Unlike json_dumps it prints 0.1 as 0.1, and is quick enough for a large sweep, as it
 * does not look for cycles. */
char *po_json_spell(const json_t *json, po_json_style style);

/* The same text, handed over in pieces. */
typedef void po_text_sink(void *data, const char *text, size_t length);
void po_json_write(const json_t *json, po_json_style style, po_text_sink *sink, void *data);

/* Takes over an object or array, and gives a stand-in that is spelled the same but cannot be looked
 * into. It takes about a twentieth of the memory. */
json_t *po_json_shrink(json_t *json);

/* The rest serves the macros. */

#define PO_MISSING_INTEGER INT64_MIN

typedef struct {
    enum {
        PO_DATUM_END,
        PO_DATUM_MISSING,
        PO_DATUM_TEXT,
        PO_DATUM_INTEGER,
        PO_DATUM_REAL,
        PO_DATUM_ESTIMATE,
        PO_DATUM_JSON,
    } kind;
    union {
        const char *text;
        int64_t integer;
        double real;
        po_estimate estimate;
        json_t *json;
    };
} po_datum;

po_datum po_text_datum(const char *text);
po_datum po_integer_datum(int64_t integer);
po_datum po_count_datum(uint64_t count);
po_datum po_real_datum(double real);
po_datum po_estimate_datum(po_estimate estimate);
po_datum po_json_datum(json_t *json);
static inline po_datum po_same_datum(po_datum datum) {
    return datum;
}

json_t *po_datum_json(po_datum datum);
json_t *po_json_set(json_t *object, const po_datum *keys_and_values);

/* clang-format off */
/* Beside another pointer in ?:, NULL takes that pointer's type, and any other void * stays one. */
#define PO_ONLY_NULL(value)                                                             \
    _Generic(1 ? _Generic((value), void *: (value), default: NULL) : (char *)0,         \
             char *: po_text_datum)
#define PO_DATUM(value)                                                                 \
    _Generic((value), void *: PO_ONLY_NULL(value),                                      \
             char *: po_text_datum, const char *: po_text_datum,                        \
             int: po_integer_datum, unsigned: po_integer_datum,                         \
             long: po_integer_datum, unsigned long: po_count_datum,                     \
             long long: po_integer_datum, unsigned long long: po_count_datum,           \
             double: po_real_datum, po_estimate: po_estimate_datum,                     \
             json_t *: po_json_datum, po_datum: po_same_datum)(value)

/* An array of up to 16 values, filled up with end marks. A 17th does not compile. */
#define PO_END ((po_datum){PO_DATUM_END})
#define PO_DATA(...)                                                                    \
    PO_DATA_16(__VA_ARGS__, PO_END, PO_END, PO_END, PO_END, PO_END, PO_END, PO_END,     \
               PO_END, PO_END, PO_END, PO_END, PO_END, PO_END, PO_END, PO_END, PO_END, 0)
#define PO_DATA_4(a, b, c, d) PO_DATUM(a), PO_DATUM(b), PO_DATUM(c), PO_DATUM(d)
#define PO_DATA_16(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, end, ...)            \
    (const po_datum[]){PO_DATA_4(a, b, c, d), PO_DATA_4(e, f, g, h),                    \
                       PO_DATA_4(i, j, k, l), PO_DATA_4(m, n, o, p), po_same_datum(end)}
/* clang-format on */

#endif
