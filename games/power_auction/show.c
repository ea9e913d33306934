/* A seat's view in words, for a person who plays. */
#include "state.h"

#include <playout/narration.h>

static void show_power(const power *shown, po_page *page) {
    static const char *const targets[] = {
        [AT_SELF] = "", [AT_ONE] = " at one foe", [AT_ALL] = " at all foes"};
    po_write(page, "  %s:", shown->name);
    for (int i = 0; i < shown->effects; i++)
        po_write_item(page, "%s %+d", effect_names[shown->effect[i]], shown->amount[i]);
    if (shown->revive) po_write_item(page, "revives with %d health", shown->revive);
    po_write(page, "%s", targets[shown->target]);
    if (shown->active) po_write(page, "; a cast costs %d energy", shown->energy_cost);
    if (shown->active && shown->health_cost) po_write(page, " and %d health", shown->health_cost);
    if (shown->active && shown->uses) po_write(page, ", at most %d in a game", shown->uses);
    po_write(page, "\n");
}

static void show_auction(const auction_rules *rules, const po_ask *ask, po_page *page) {
    po_write(page, "You have %d health, and may bid it on up to %d of these powers\n",
             po_shown(ask, SEE_HEALTH, ask->seat), rules->max_bids);
    for (int major = 0; major < rules->pool_size[MAJOR]; major++)
        if (po_shown(ask, SEE_OFFERED, major)) show_power(&rules->pool[MAJOR][major], page);
}

/* -1 if the power is not one that is used up. */
static int uses_left(const auction_rules *rules, const po_ask *ask, int major, int seat) {
    const power *held = &rules->pool[MAJOR][major];
    for (int usable = 0; usable < rules->usables; usable++)
        if (rules->usable[usable] == major && held->uses)
            return po_shown(ask, SEE_USES, usable * rules->players + seat);
    return -1;
}

static bool can_use(const auction_rules *rules, const po_ask *ask, int major, int seat) {
    return po_shown(ask, SEE_OWNERS, major) >> seat & 1 && uses_left(rules, ask, major, seat) != 0;
}

static void show_player(const auction_rules *rules, const po_ask *ask, int seat, po_page *page) {
    po_write(page, "Seat %d%s has %d health and %d energy; powers:", seat + 1,
             seat == ask->seat ? " (you)" : "", po_shown(ask, SEE_HEALTH, seat),
             po_shown(ask, SEE_ENERGY, seat));
    for (int major = 0; major < rules->pool_size[MAJOR]; major++) {
        if (!can_use(rules, ask, major, seat)) continue;
        po_write_item(page, "%s", rules->pool[MAJOR][major].name);
        const int uses = uses_left(rules, ask, major, seat);
        if (uses > 0) po_write(page, " (%d left)", uses);
    }
    for (int pool = GOOD; pool <= BAD; pool++)
        for (int minor = 0; minor < rules->pool_size[pool]; minor++) {
            const int copies =
                po_shown(ask, pool == GOOD ? SEE_GOOD : SEE_BAD, minor * rules->players + seat);
            if (copies > 0) po_write_item(page, "%s", rules->pool[pool][minor].name);
            if (copies > 1) po_write(page, " x%d", copies);
        }
    po_end_list(page);
}

static void show_draws(const auction_rules *rules, const po_ask *ask, int pool, po_page *page) {
    if (!ask->seen[SEE_DRAWN] || rules->pool_size[pool] == 0) return;
    const int first = ask->seat * DRAWS + (pool == BAD ? FIRST_BAD : FIRST_GOOD);
    po_write(page, "Your first and second %s draw\n", pool == BAD ? "bad" : "good");
    for (int draw = first; draw < first + 2; draw++)
        show_power(&rules->pool[pool][po_shown(ask, SEE_DRAWN, draw)], page);
}

void show_view(const void *shared, const po_ask *ask, po_page *page) {
    const auction_rules *rules = shared;
    if (ask->decision == DECIDE_BIDS) {
        show_auction(rules, ask, page);
        return;
    }
    po_write(page, "Round %d of %d. Shields that block nothing are taxed %d%%\n",
             ask->facts[SEE_ROUND], rules->rounds, ask->facts[SEE_SHIELD_TAX]);
    for (int seat = 0; seat < rules->players; seat++)
        if (po_shown(ask, SEE_ALIVE, seat)) show_player(rules, ask, seat, page);
    po_write(page, "Your passive powers add up to:");
    for (int effect = 0; effect < EFFECTS; effect++)
        if (po_shown(ask, SEE_PASSIVE + effect, ask->seat))
            po_write_item(page, "%s %+d", effect_names[effect],
                          po_shown(ask, SEE_PASSIVE + effect, ask->seat));
    po_end_list(page);
    for (int active = 0, listed = 0; active < rules->actives; active++) {
        if (!can_use(rules, ask, rules->usable[active], ask->seat)) continue;
        if (listed++ == 0) po_write(page, "You may cast\n");
        show_power(usable_power(rules, active), page);
    }
    show_draws(rules, ask, BAD, page);
    show_draws(rules, ask, GOOD, page);
}
