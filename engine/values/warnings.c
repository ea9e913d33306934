#include "engine/text.h"
#include "engine/values/bindings.h"

void po_values_warn(const po_values *values, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = po_printable(text);
    po_values *root = values->root;
    if (!root->warnings)
        root->warnings = po_pool_take(&root->pool, (PO_MOST_WARNINGS + 1) * sizeof(char *));
    if (root->warning_count < PO_MOST_WARNINGS && !g_strv_contains(root->warnings, line))
        root->warnings[root->warning_count++] = po_pool_copy(&root->pool, line);
}

const char *po_values_warning(const po_values *values, int index) {
    return index >= 0 && index < values->warning_count ? values->warnings[index] : NULL;
}
