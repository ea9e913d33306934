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

/* The seat, counted from 1, of a uniform living opponent among those with the highest score. */
PO_INLINE po_wide best_opponent(const po_turn *turn, int players, const po_wide *scores,
                                po_draw draw, long v) {
    const int own = turn->ask->seat;
    po_wide best = po_all(PO_MISSING), tied = {0}, seat_number = po_all(players);
    po_wide eligible[MOST_PLAYERS] = {{0}};
    po_mask is_best[MOST_PLAYERS] = {{0}};
    EACH_SEAT (seat, players) {
        po_mask alive = seat == own ? po_all(0) : po_seen(turn, SEE_ALIVE, seat)[v];
        eligible[seat] = po_select(alive, scores[seat], po_all(PO_MISSING));
        best = po_max(best, eligible[seat]);
    }
    EACH_SEAT (seat, players) {
        is_best[seat] = eligible[seat] == best;
        po_increment_if(&tied, is_best[seat]);
    }
    /* Passes a random number of the best. From the chosen seat on, the count is below 0. */
    po_wide to_pass = po_below(draw, v, turn->who[v], tied);
    EACH_SEAT (seat, players - 1) {
        po_decrement_if(&to_pass, is_best[seat]);
        po_decrement_if(&seat_number, to_pass < 0);
    }
    return seat_number;
}

#endif
