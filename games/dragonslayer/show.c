/* A seat's view in words, for a person who plays. */
#include "state.h"

#include <playout/narration.h>

static int seat_with(const dragonslayer_rules *rules, const po_ask *ask, int piece) {
    const int own = ask->facts[SEE_PIECE],
              after_dragon = own < rules->players ? own : FIRST_FIGHTER;
    return seat_of_piece(rules, (ask->seat + rules->players - after_dragon) % rules->players,
                         piece);
}

static void show_piece(const dragonslayer_rules *rules, const po_ask *ask, int piece,
                       po_page *page) {
    const char *name = piece == DRAGON ? "dragon" : piece >= rules->players ? "knave" : "knight";
    const int seat = seat_with(rules, ask, piece);
    if (seat == ask->seat)
        po_write(page, "Your %s", name);
    else
        po_write(page, "Seat %d's %s", seat + 1, name);
    if (!po_shown(ask, SEE_ALIVE, piece)) {
        po_write(page, " has fallen\n");
        return;
    }
    if (piece != DRAGON) {
        const int deficit = po_shown(ask, SEE_DEFICITS, piece - FIRST_FIGHTER);
        if (deficit)
            po_write(page, ", %d %s,", deficit > 0 ? deficit : -deficit,
                     deficit > 0 ? "behind" : "ahead");
        else
            po_write(page, ", level,");
    } else if (rules->instant_win) {
        po_write(page, ", with a total of %d,", po_shown(ask, SEE_DRAGON_TOTAL, 0));
    }
    po_write(page, " has left:");
    for (int die = 0; die < rules->dice; die++)
        if (po_shown(ask, SEE_HANDS, piece) >> die & 1)
            po_write_item(page, "d%d", rules->sides[piece][die]);
    po_end_list(page);
}

void show_view(const void *shared, const po_ask *ask, po_page *page) {
    const dragonslayer_rules *rules = shared;
    po_write(page, "Round %d of %d\n", ask->facts[SEE_ROUND], rules->dice);
    if (rules->match) {
        po_write(page, "Points, of the %d that win:", rules->points_to_win);
        for (int seat = 0; seat < rules->players; seat++)
            po_write_item(page, "seat %d has %d", seat + 1, po_shown(ask, SEE_POINTS, seat));
        po_end_list(page);
    }
    if (rules->instant_win) po_write(page, "A total of %d wins at once\n", rules->instant_win);
    for (int piece = DRAGON; piece < rules->pieces; piece++) show_piece(rules, ask, piece, page);
    if (ask->decision == DECIDE_REROLL)
        po_write(page, "The %d that you rolled on the d%d is still to be added\n",
                 po_shown(ask, SEE_ROLL, 0), po_shown(ask, SEE_SIDES, 0));
}
