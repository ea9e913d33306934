/* The course of a game. All games are equally long, so a batch plays from start to end together. */
#include "state.h"

#include <playout/narration.h>

/* A round begins with the secret orders, which are asked for seat by seat. */
static po_step begin_round(table t) {
    po_wide *tick = po_retick(t.batch);
    PO_EACH (v, t.batch) tick[v] = po_all(t.at->round);
    t.at->phase = ORDERING;
    t.at->seat = 0;
    if (PO_NARRATED(t.batch)) tell_board(t);
    return PO_ASK;
}

/* The players take their starting stats, and the board is filled from the shuffled deck. */
static po_step set_up(table t) {
    for (int seat = 0; seat < t.rules->players; seat++) give_starting_stats(t, seat);
    stack_deck(t);
    shuffle_undealt(t);
    for (int place = 0; place < t.rules->places; place++) deal(t, place, t.batch->playing);
    return begin_round(t);
}

/* The knights steal, and then the towns give their points. */
static po_step end_game(table t) {
    if (PO_NARRATED(t.batch)) po_set_audience(t.batch, PO_EVERY_SEAT);
    PO_TELL(t.batch, t.batch->playing[0], "The end");
    PO_EACH (v, t.batch) {
        t.s->overflow[v] = po_all(0);
        steal_renown(t, v);
        score(t, v);
        t.s->overflow[v] &= t.batch->playing[v];
    }
    if (po_any_in(t.s->overflow, t.batch->vectors))
        return po_stop(t.batch, t.s->overflow, "a seat's renown, held or stolen, exceeds %d",
                       PO_LANE_MAX);
    if (PO_NARRATED(t.batch)) tell_ranking(t);
    PO_EACH (v, t.batch) t.batch->playing[v] = po_all(0);
    return PO_DONE;
}

/* Once all orders are in they are carried out. After the last round the knights are sent. */
static po_step end_round(table t) {
    play_round(t);
    if (t.batch->watched) {
        work_out_standing(t);
        po_round_ends(t.batch, t.batch->playing);
    }
    if (t.at->round + 1 < t.rules->rounds) {
        t.at->round++;
        return begin_round(t);
    }
    t.at->phase = SENDING_KNIGHTS;
    t.at->seat = 0;
    return find_knight(t) ? PO_ASK : end_game(t);
}

po_step advance(const void *rules, po_batch *batch) {
    const table t = table_of(rules, batch);
    if (t.at->phase == SETTING_UP) return set_up(t);
    if (t.at->phase == ORDERING) return ++t.at->seat < t.rules->players ? PO_ASK : end_round(t);
    note_errand(t);
    t.at->knight++;
    return find_knight(t) ? PO_ASK : end_game(t);
}
