#include "engine/page.h"

#include <playout/narration.h>

struct po_page {
    GString *text;
};

void po_write(po_page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(page->text, format, arguments);
    va_end(arguments);
}

static bool is_list_empty(const po_page *page) {
    return g_str_has_suffix(page->text->str, ":");
}

void po_write_item(po_page *page, const char *format, ...) {
    g_string_append(page->text, is_list_empty(page) ? " " : ", ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(page->text, format, arguments);
    va_end(arguments);
}

void po_end_list(po_page *page) {
    g_string_append(page->text, is_list_empty(page) ? " none\n" : "\n");
}

char **po_view_in_words(const po_scenario *scenario, const po_ask *ask) {
    if (!scenario->game->show) return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    scenario->game->show(scenario->rules, ask, &(po_page){text});
    return g_strsplit(g_strchomp(text->str), "\n", -1);
}
