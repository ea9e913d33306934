#include "analysis/datum.h"

#include <glib.h>
#include <math.h>

po_datum po_text_datum(const char *text) {
    return (po_datum){text ? PO_DATUM_TEXT : PO_DATUM_MISSING, .text = text};
}

po_datum po_integer_datum(int64_t integer) {
    return (po_datum){integer == PO_MISSING_INTEGER ? PO_DATUM_MISSING : PO_DATUM_INTEGER,
                      .integer = integer};
}

po_datum po_count_datum(uint64_t count) {
    /* Only a damaged result file can hold a larger count. */
    return po_integer_datum(count <= INT64_MAX ? (int64_t)count : PO_MISSING_INTEGER);
}

po_datum po_real_datum(double real) {
    return (po_datum){PO_DATUM_REAL, .real = real};
}

po_datum po_estimate_datum(po_estimate estimate) {
    return (po_datum){PO_DATUM_ESTIMATE, .estimate = estimate};
}

po_datum po_json_datum(json_t *json) {
    return (po_datum){json ? PO_DATUM_JSON : PO_DATUM_MISSING, .json = json};
}

json_t *po_json_estimate(po_estimate estimate) {
    if (isnan(estimate.mean)) return json_null();
    return PO_OBJECT("mean", estimate.mean, "low", estimate.low, "high", estimate.high);
}

json_t *po_json_text(const char *text) {
    if (!text) return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *po_datum_json(po_datum datum) {
    if (datum.kind == PO_DATUM_TEXT) return po_json_text(datum.text);
    if (datum.kind == PO_DATUM_INTEGER) return json_integer(datum.integer);
    if (datum.kind == PO_DATUM_REAL && isfinite(datum.real)) return json_real(datum.real);
    if (datum.kind == PO_DATUM_ESTIMATE) return po_json_estimate(datum.estimate);
    return datum.kind == PO_DATUM_JSON ? datum.json : json_null();
}

json_t *po_json_set(json_t *object, const po_datum *keys_and_values) {
    for (const po_datum *pair = keys_and_values; pair->kind != PO_DATUM_END; pair += 2) {
        g_assert(pair[0].kind == PO_DATUM_TEXT && pair[1].kind != PO_DATUM_END);
        json_object_set_new(object, pair[0].text, po_datum_json(pair[1]));
    }
    return object;
}
