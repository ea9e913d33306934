/* A seat's view in words, for a person who plays. */
#include "state.h"

#include <playout/narration.h>

static const char *whereabouts(int place, int ready, int army) {
    return army >> place & 1 ? "in the war" : ready >> place & 1 ? "at home" : "away";
}

static void show_own(const fantos_rules *rules, const po_ask *ask, po_page *page) {
    po_write(page, "You have a bank of %d\n", po_shown(ask, SEE_BANK, 0));
    for (int place = 0; place < rules->places; place++) {
        if (!po_shown(ask, SEE_SHARDS, place)) continue;
        po_write(page, "  Legacy %d is %s (War %d, Harvest %d, shards %d), %s\n", place + 1,
                 rules->legacy_name[po_shown(ask, SEE_LEGACIES, place)],
                 po_shown(ask, SEE_WAR, place), po_shown(ask, SEE_HARVEST, place),
                 po_shown(ask, SEE_SHARDS, place),
                 whereabouts(place, po_shown(ask, SEE_READY, 0), po_shown(ask, SEE_ARMY, 0)));
    }
    for (int place = 0; place < rules->hand; place++) {
        if (!(po_shown(ask, SEE_HELD, 0) >> place & 1)) continue;
        const int card = po_shown(ask, SEE_CARDS, place);
        po_write(page, "  Card %d is %s, which adds %d and costs %d\n", place + 1,
                 rules->laborer_name[card], rules->boost[card], rules->cost[card]);
    }
}

static void show_foe(const fantos_rules *rules, const po_ask *ask, po_page *page) {
    const int cards = __builtin_popcount((unsigned)po_shown(ask, SEE_FOE_HELD, 0));
    po_write(page, "Your foe, seat %d, has a bank of %d and %d unused card%s\n",
             ask->facts[SEE_FOE], po_shown(ask, SEE_FOE_BANK, 0), cards, cards == 1 ? "" : "s");
    for (int place = 0; place < rules->places; place++)
        if (po_shown(ask, SEE_FOE_SHARDS, place))
            po_write(page, "  A legacy (War %d, shards %d) is %s\n",
                     po_shown(ask, SEE_FOE_WAR, place), po_shown(ask, SEE_FOE_SHARDS, place),
                     whereabouts(place, po_shown(ask, SEE_FOE_READY, 0),
                                 po_shown(ask, SEE_FOE_ARMY, 0)));
}

static void show_bystander(const fantos_rules *rules, const po_ask *ask, int seat, po_page *page) {
    po_write(page, "Seat %d has a bank of %d, and legacies:", seat + 1,
             po_shown(ask, SEE_BANKS, seat));
    for (int place = 0; place < rules->places; place++) {
        const int index = seat * rules->places + place;
        if (po_shown(ask, SEE_ALL_SHARDS, index))
            po_write_item(page, "(War %d, shards %d) %s", po_shown(ask, SEE_ALL_WAR, index),
                          po_shown(ask, SEE_ALL_SHARDS, index),
                          whereabouts(place, po_shown(ask, SEE_ALL_READY, seat), 0));
    }
    po_end_list(page);
}

void show_view(const void *shared, const po_ask *ask, po_page *page) {
    const fantos_rules *rules = shared;
    if (rules->campaign) po_write(page, "Round %d of %d\n", ask->facts[SEE_ROUND], rules->rounds);
    show_own(rules, ask, page);
    show_foe(rules, ask, page);
    for (int seat = 0; rules->campaign && seat < rules->players; seat++)
        if (seat != ask->seat && seat != ask->facts[SEE_FOE] - 1)
            show_bystander(rules, ask, seat, page);
    const int lead = po_shown(ask, SEE_LEAD, 0);
    if (ask->decision == DECIDE_HIRE && lead)
        po_write(page, "You %s by %d", lead > 0 ? "lead" : "trail", lead > 0 ? lead : -lead);
    if (ask->decision == DECIDE_HIRE)
        po_write(page, "%s. Give a card's number, or 0 to pass\n",
                 lead ? "" : "The score is level");
    if (ask->decision == DECIDE_DAMAGE)
        po_write(page, "Your legacies in the war must give up %d\n", po_shown(ask, SEE_DUE, 0));
}
