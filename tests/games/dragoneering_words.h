#ifndef TESTS_GAMES_DRAGONEERING_WORDS_H
#define TESTS_GAMES_DRAGONEERING_WORDS_H

#include "tests/support/games.h"

#include <stdio.h>

typedef struct {
    char text[2048];
} words;

static inline PO_PRINTF(2, 3) void add(words *to, const char *format, ...) {
    size_t used = strlen(to->text);
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(to->text + used, sizeof to->text - used, format, arguments);
    va_end(arguments);
    require(used + (size_t)length < sizeof to->text, "too many words");
}

#endif
