#include "runner/bans.h"

#include "analysis/render/numbers.h"
#include "engine/names.h"
#include "engine/state/state.h"
#include "engine/state/usage.h"

enum { MOST_GAMES = 1000 };

typedef struct {
    const po_context *context;
    const po_usage *usage;
} lookout;

/* `others` may be NULL. */
static bool has_come_up(const po_usage *usage, const po_ban_request *ban, po_suggestion *others) {
    PO_FOR_ITEMS (po_move_usage, own, usage->moves) {
        if (!po_same_name(own->choice, ban->choice)) continue;
        if (own->is_listed ? g_str_equal(own->move, ban->move) : po_same_name(own->move, ban->move))
            return true;
        if (others) po_suggestion_add(others, own->move);
    }
    return false;
}

static bool looks_on(void *data, uint64_t games) {
    (void)games;
    const lookout *own = data;
    const po_host *host = own->context->host;
    PO_FOR_ITEMS (po_ban_request, ban, own->context->setup->bans)
        if (!has_come_up(own->usage, ban, NULL)) return !(host->stop && *host->stop);
    return false;
}

void po_warn_of_unseen_bans(const po_context *context, po_record *record) {
    if (context->setup->bans->len == 0 || context->stopped) return;
    g_autoptr(po_setup) plain = po_setup_copy(context->setup);
    g_array_set_size(plain->bans, 0);
    for (int seat = -1; seat < PO_MAX_SEATS; seat++)
        po_setup_seat(plain, seat, seat < 0 ? "random" : NULL);
    g_autoptr(po_scenario) scenario = NULL;
    g_autoptr(po_usage) usage = po_usage_new();
    const po_watch watch = {looks_on, &(lookout){context, usage}};
    po_error ignored; /* the experiment's own results stand without this */
    if (po_setup_build(plain, &scenario, &ignored) != PO_OK || !po_replays_history(scenario) ||
        po_usage_play(scenario, context->seed, MOST_GAMES, ~0U, watch, usage, &ignored) != PO_OK)
        return;
    PO_FOR_ITEMS (po_ban_request, ban, context->setup->bans) {
        po_suggestion others = {.typed = ban->move};
        if (has_come_up(usage, ban, &others)) continue;
        g_autofree char *advice = others.nearest[0]
                                      ? g_strdup_printf(" Did you mean '%s'?", others.nearest)
                                      : g_strdup("");
        po_record_finding(record, PO_TONE_WARNING,
                          "The ban of %s:%s may do nothing: that move was never offered in %s of "
                          "random play.%s",
                          ban->choice, ban->move, po_say_count(usage->decisions->len, "game").text,
                          advice);
    }
}
