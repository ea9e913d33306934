/* A seat's view in words, for a person who plays. */
#include "state.h"

#include <playout/narration.h>

static void show_budget(const robots_rules *rules, const po_ask *ask, po_page *page) {
    po_write(page, "You have %d points. A point of an attribute costs 1\nFeatures cost:",
             po_shown(ask, SEE_POINTS, 0));
    for (int feature = 0; feature < FEATURES; feature++)
        if (ask->facts[SEE_GRANTED] >> feature & 1)
            po_write_item(page, "%s (yours already)", feature_names[feature]);
        else
            po_write_item(page, "%s %d", feature_names[feature], rules->cost[feature]);
    po_end_list(page);
}

/* `side` is OWN or ENEMY. */
static void show_fighter(const po_ask *ask, int side, po_page *page) {
    static const char *const conditions[] = {"flying", "behind its barrier", "weighted",
                                             "held by a magnet", "resting"};
    const int traits = po_shown(ask, side + SEE_TRAITS, 0);
    po_write(page, "%s: %d of %d HP, offense %d, defense %d, maneuver %d",
             side == OWN ? "You" : "Foe", po_shown(ask, side + SEE_HP, 0),
             po_shown(ask, side + SEE_FULL_HP, 0), po_shown(ask, side + SEE_OFFENSE, 0),
             po_shown(ask, side + SEE_DEFENSE, 0), po_shown(ask, side + SEE_MANEUVER, 0));
    for (int trait = FLYING; trait <= RESTING; trait++)
        if (traits >> trait & 1) po_write_item(page, "%s", conditions[trait - FLYING]);
    po_write(page, "; features:");
    for (int feature = 0; feature < FEATURES; feature++)
        if (traits >> feature & 1) po_write_item(page, "%s", feature_names[feature]);
    po_end_list(page);
}

static void show_ring(const po_ask *ask, po_page *page) {
    const int spot = po_shown(ask, SEE_SPOT, 0);
    for (int tile = 0; tile < TILES; tile++) {
        const char *stands = tile == po_shown(ask, OWN + SEE_TILE, 0)     ? "You"
                             : tile == po_shown(ask, ENEMY + SEE_TILE, 0) ? "Foe"
                                                                          : "";
        po_write(page, "[%d%c%-3s]%s", tile, tile == spot ? '*' : ' ', stands,
                 tile % SIDE == SIDE - 1 ? "\n" : "");
    }
    if (spot != NO_TILE)
        po_write(page, "* is the ring's %s\n", ring_names[po_shown(ask, SEE_RING, 0)]);
}

void show_view(const void *shared, const po_ask *ask, po_page *page) {
    const robots_rules *rules = shared;
    if (ask->decision == DECIDE_BUILD) {
        show_budget(rules, ask, page);
        return;
    }
    po_write(page, "Round %d, action %d of %d; you move %s\n", po_shown(ask, SEE_ROUND, 0),
             rules->actions - ask->facts[SEE_ACTIONS_LEFT] + 1, rules->actions,
             ask->facts[SEE_MOVES_FIRST] ? "first" : "second");
    show_fighter(ask, OWN, page);
    show_fighter(ask, ENEMY, page);
    show_ring(ask, page);
}
