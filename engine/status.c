#include <playout/status.h>

#include "engine/text.h"
#include <stdarg.h>
#include <stdio.h>

void po_error_set(po_error *error, const char *format, ...) {
    if (!error) return;
    char message[sizeof error->message]; /* apart, since an argument may be the earlier message */
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof message) {
        char *last = g_utf8_find_prev_char(message, message + sizeof message - 1);
        if (last && !g_utf8_validate(last, -1, NULL)) *last = '\0'; /* it was cut in two */
    }
    po_sanitize(message);
    g_strlcpy(error->message, message, sizeof error->message);
}
