/* The agents of Power Auction, and the arithmetic that they all use. */
#ifndef AGENTS_POWER_AUCTION_AGENTS_H
#define AGENTS_POWER_AUCTION_AGENTS_H

#include "agents/builtin.h"
#include "games/power_auction/view.h"

extern const po_agent appraiser_agent, tactician_agent, finisher_agent, leveller_agent,
    turtle_agent, berserker_agent, split_agent;

/* x * percent / 100, for x from 0 to 16383 and percent from 0 to 100. */
PO_INLINE po_wide percent_of(po_wide x, int percent) {
    po_wide estimate = po_high_product(x, po_all(percent * 65535 / 100));
    const po_wide remainder = x * po_all(percent) - estimate * 100;
    po_increment_if(&estimate, remainder > 99);
    return estimate;
}

/* The seat, counted from 1, of a uniform one among those whose score is `wanted`. */
PO_INLINE po_wide seat_with(const po_turn *turn, int players, const po_wide *scores, po_wide wanted,
                            po_draw draw, long v) {
    po_wide tied = {0}, tied_so_far[MOST_PLAYERS] = {{0}}, seat_number = po_all(1);
    EACH_SEAT (seat, players) {
        po_increment_if(&tied, scores[seat] == wanted);
        tied_so_far[seat] = tied;
    }
    const po_wide chosen = po_roll(draw, v, turn->who[v], tied);
    EACH_SEAT (seat, players - 1) po_increment_if(&seat_number, chosen > tied_so_far[seat]);
    return seat_number;
}

/* The same among the living opponents with the highest score. */
PO_INLINE po_wide best_opponent(const po_turn *turn, int players, const po_wide *scores,
                                po_draw draw, long v) {
    const int own = turn->ask->seat;
    po_wide best = po_all(PO_MISSING), eligible[MOST_PLAYERS] = {{0}};
    EACH_SEAT (seat, players) {
        /* This turns a mask into the greatest number or the least. */
        const po_wide ceiling = po_seen(turn, SEE_ALIVE, seat)[v] ^ po_all(PO_MISSING);
        eligible[seat] = seat == own ? po_all(PO_MISSING) : po_min(scores[seat], ceiling);
        best = po_max(best, eligible[seat]);
    }
    return seat_with(turn, players, eligible, best, draw, v);
}

#endif
