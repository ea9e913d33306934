#include <playout/status.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void drop_cut_character(char *text, size_t length) {
    while (length > 0 && ((unsigned char)text[length - 1] & 0xC0) == 0x80) length--;
    if (length > 0 && (unsigned char)text[length - 1] >= 0xC0) length--;
    text[length] = '\0';
}

void po_error_set(po_error *error, const char *format, ...) {
    if (!error) return;
    po_error written;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(written.message, sizeof written.message, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof written.message)
        drop_cut_character(written.message, sizeof written.message - 1);

    /* Messages quote users' text, which must neither break the line nor steer a terminal. */
    for (char *c = written.message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7F) *c = ' ';
    memcpy(error->message, written.message, strlen(written.message) + 1);
}
