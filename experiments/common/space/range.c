#include "experiments/common/space/space.h"

#include <math.h>

bool po_takes_numbers(const po_parameter *parameter) {
    return parameter &&
           (parameter->type == PO_INT || parameter->type == PO_REAL || parameter->type == PO_INTS);
}

bool po_has_limits(const po_parameter *parameter) {
    return parameter->low != 0 || parameter->high != 0;
}

po_status po_range_parse(const po_parameter *parameter, const char *text, po_number_range *range,
                         po_error *error) {
    g_auto(GStrv) stepped = g_strsplit(text, ":", 2);
    g_auto(GStrv) ends = g_strsplit(stepped[0] ? stepped[0] : "", "..", 2);
    range->step = 0;
    if (!ends[0] || !po_parse_number(g_strstrip(ends[0]), &range->low) ||
        !po_parse_number(ends[1] ? ends[1] : ends[0], &range->high) ||
        (stepped[1] && !po_parse_number(stepped[1], &range->step)))
        return PO_REFUSE(error, "'%s' is not a range: write LOW..HIGH, LOW..HIGH:STEP or any",
                         text);
    if (range->low > range->high)
        return PO_REFUSE(error, "the range is empty, since a range runs from low to high");
    if (stepped[1] && range->step <= 0) return PO_REFUSE(error, "the step must be above 0");
    if (parameter->type != PO_REAL &&
        (fmod(range->low, 1) != 0 || fmod(range->high, 1) != 0 || fmod(range->step, 1) != 0))
        return PO_REFUSE(error, "%s takes whole numbers only", parameter->name);
    return PO_OK;
}
