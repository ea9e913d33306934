#include "runner/shared_win.h"

/* The first mention of a seat's win in any quantity, target or condition, to g_free; or NULL. */
static char *named_share(const po_request *request) {
    static const char *const options[] = {"of", "maximize", "minimize", "target",
                                          "by", "where",    "expect"};
    g_autoptr(GRegex) share =
        g_regex_new("(?<![\\w.])win\\.(\\d+\\b|\\*)|^\\s*no seat ", G_REGEX_CASELESS, 0, NULL);
    for (int option = 0; option < PO_COUNT(options); option++)
        for (int i = 0; i < po_given(request, options[option]); i++) {
            g_autoptr(GMatchInfo) match = NULL;
            if (!g_regex_match(share, po_given_item(request, options[option], i), 0, &match))
                continue;
            g_autofree char *seat = g_match_info_fetch(match, 1);
            return g_strconcat("win.", seat && *seat ? seat : "*", NULL);
        }
    return NULL;
}

void po_warn_of_shared_win(const po_context *context, po_record *record) {
    const po_request *request = context->request;
    g_autofree char *name = context->seats_share_wins ? named_share(request) : NULL;
    if (!name) return;
    g_autofree char *warning =
        g_strdup_printf("The seats of this game win together, so %s is the table's win divided by "
                        "the number of seats. The chance that the table wins is 'win'.",
                        name);
    po_record_finding(record, PO_TONE_WARNING, "%s", warning);
    /* These forms print no findings. */
    if (context->host->notice && (po_given(request, "json") || po_given(request, "csv")))
        context->host->notice(warning);
}
