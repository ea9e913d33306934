#include "cli/play/play.h"

#include "analysis/render/display.h"
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { HANGING_INDENT = 4, LONGEST_LINE = 65536, POLL_MILLISECONDS = 200 };

void play_print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = po_printable(text);
    static bool follows_blank;
    if (follows_blank && !*printable) return;
    follows_blank = !*printable;
    const int width = isatty(STDOUT_FILENO) ? po_text_style_for(STDOUT_FILENO).width : 0,
              indent = (int)strspn(printable, " ");
    if (width <= 0 || po_display_width(printable) <= width) {
        puts(printable);
        return;
    }
    g_auto(GStrv) lines = po_wrap(printable + indent, MAX(width - indent - HANGING_INDENT, 20));
    for (char **line = lines; *line; line++)
        printf("%*s%s\n", line == lines ? indent : indent + HANGING_INDENT, "", *line);
}

/* Signals restart a read, so it is `poll` that notices them. False at the end. */
static bool read_byte(const po_host *host, char *byte) {
    for (int ready = 0; ready <= 0;) {
        if (*host->stop) return false;
        ready = poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, POLL_MILLISECONDS);
        if (ready < 0 && errno != EINTR) return false;
    }
    return read(STDIN_FILENO, byte, 1) == 1;
}

char *play_read_line(const char *prompt, const po_host *host) {
    g_autofree char *printable = po_printable(prompt);
    printf("%s> ", printable);
    if (fflush(stdout) != 0) return NULL;
    g_autoptr(GString) typed = g_string_new(NULL);
    char byte = 0;
    while (typed->len < LONGEST_LINE && read_byte(host, &byte) && byte != '\n')
        g_string_append_c(typed, byte ? byte : ' ');
    if (*host->stop || (byte != '\n' && typed->len == 0)) {
        putchar('\n');
        return NULL;
    }
    char *line = g_utf8_make_valid(typed->str, -1);
    po_tidy(line);
    if (!isatty(STDIN_FILENO)) play_print("%s", line);
    return line;
}
