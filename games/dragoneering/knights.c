/* The knights' thefts, after the last round. */
#include "state.h"

#include <playout/wide/across.h>

enum { MOST_THEFTS = MOST_PLAYERS * MOST_KNIGHTS, HOME_SHIFT = 8, NO_STEP = -1 };

/* The sent knights. A lane lists its own without gaps, so the list is only as long as the most that
 * one game has. Beyond a lane's last knight, the route is 0. */
typedef struct {
    int count;
    /* The errand, and above it the knight's home: its sender and the same town, in the same form.
     */
    po_wide route[MOST_THEFTS];
    po_wide turn[MOST_THEFTS]; /* the lowest goes first among knights with the same errand */
    po_wide step[MOST_THEFTS]; /* its place in that queue, from 0 */
    po_wide loot[MOST_THEFTS];
} thefts;

PO_INLINE po_wide errand_of(po_wide route) {
    return route & ((1 << HOME_SHIFT) - 1);
}

/* A seat from 1. */
PO_INLINE po_wide sender_of(po_wide route) {
    return route >> (HOME_SHIFT + ERRAND_SHIFT) & 15;
}

bool find_knight(table t) {
    for (; t.at->seat < t.rules->players; t.at->seat++, t.at->knight = 0)
        for (; t.at->knight < t.rules->most_knights; t.at->knight++) {
            po_mask owned = {0}, unsent = {0};
            PO_EACH (v, t.batch) {
                owned |= t.s->knights[t.at->seat][v] > po_all(t.at->knight);
                unsent |= must_send(t, t.at->seat, t.at->knight, v);
            }
            if (po_any(unsent)) return true;
            if (!po_any(owned)) break;
        }
    return false;
}

void note_errand(table t) {
    po_wide *errand = t.s->errand[t.at->seat][t.at->knight];
    PO_EACH (v, t.batch)
        errand[v] |=
            t.s->knight_move[KNIGHT_VICTIM][v] * ERRAND_VICTIM + t.s->knight_move[KNIGHT_TOWN][v];
}

/* Lists the sent knights in seat order. */
static void list_thefts(table t, long v, thefts *list) {
    po_wide listed = {0};
    int count = 0;
    for (int seat = 0; seat < t.rules->players; seat++)
        for (int knight = 0; knight < t.rules->most_knights; knight++) {
            const po_wide errand = t.s->errand[seat][knight][v];
            const po_mask sent = errand > 0;
            if (!po_any(sent)) break;
            const po_wide home =
                po_all((seat + 1) * ERRAND_VICTIM) | (errand & (ERRAND_VICTIM - 1));
            const po_wide route = po_only_if(errand | home << HOME_SHIFT, sent);
            list->route[count] = po_all(0);
            count += po_any(sent & (listed == po_all(count)));
            po_wide place = listed;
            for (int i = 0; i < count; i++, place -= 1)
                po_add_if(&list->route[i], route, place == 0);
            po_increment_if(&listed, sent);
        }
    list->count = count;
}

/* Knights with the same victim and town form a queue. It goes round the seats from the one after
 * the victim, and takes one knight from each sender in each lap. */
static void form_queues(table t, thefts *list) {
    const po_wide players = po_all(t.rules->players);
    for (int i = 0; i < list->count; i++) {
        const po_wide route = list->route[i], errand = errand_of(route);
        po_wide turn = sender_of(route) - (errand >> ERRAND_SHIFT);
        po_add_if(&turn, players, turn < 0);
        /* Each earlier knight of the same sender in the queue puts this one back by a lap. */
        po_wide laps = {0};
        for (int earlier = 0; earlier < i; earlier++)
            po_increment_if(&laps, list->route[earlier] == route);
        turn += laps * players;
        /* Its step is the number of knights ahead of it. */
        po_wide step = po_only_if(po_all(NO_STEP), route == 0);
        const po_wide queue = errand | step; /* no knight is in no queue */
        for (int earlier = 0; earlier < i; earlier++) {
            const po_mask same_queue = errand_of(list->route[earlier]) == queue;
            const po_mask waits = list->turn[earlier] < turn;
            po_increment_if(&step, same_queue & waits);
            po_increment_if(&list->step[earlier], same_queue & ~waits);
        }
        list->turn[i] = turn;
        list->step[i] = step;
        list->loot[i] = po_all(0);
    }
}

/* Each lane robs a different one of the many columns of renown, so the thefts go one by one. A
 * knight's number is its place in the list times PO_LANES, plus its lane. Returns how many. */
PO_INLINE int knights_in_step(const thefts *list, int step, uint16_t *knights) {
    po_mask due[MOST_THEFTS];
    for (int i = 0; i < list->count; i++) due[i] = list->step[i] == po_all(step);
    return po_list_lanes(due, list->count, INT32_MAX, knights);
}

/* `where` is a seat and a town, in the form of an errand. */
PO_INLINE po_lane *renown_at(state *s, long v, size_t knight, size_t where) {
    _Static_assert((int)ERRAND_VICTIM == (int)MOST_TOWNS, "errands number the columns of renown");
    po_column *columns = (po_column *)s->renown;
    return (po_lane *)&columns[where - ERRAND_VICTIM][v] + knight % PO_LANES;
}

/* A knight takes a share of its victim's renown in the town, and brings it to its sender there. All
 * loot of a step is taken before any is brought home. */
PO_INLINE void steal_at_once(table t, long v, thefts *list, int step, const uint16_t *knights,
                             int count) {
    const uint16_t *routes = (const uint16_t *)list->route;
    const uint64_t fraction = t.rules->steal_fraction;
    const int least_share = t.rules->least_share;
    po_lane *loots = (po_lane *)list->loot;
    for (int i = 0; i < count; i++) {
        const size_t knight = knights[i], errand = (uint8_t)routes[knight];
        po_lane *renown = renown_at(t.s, v, knight, errand);
        const int held = *renown > 0 ? *renown : 0, least = held < least_share ? held : least_share;
        const int share = (int)((uint64_t)held * fraction >> STEAL_BITS);
        loots[knight] = (po_lane)(share > least ? share : least);
        *renown = (po_lane)(*renown - loots[knight]);
        PO_TELL(t.batch, po_when(true), "  Step %d: seat %d's knight takes %d from seat %d in %s",
                step + 1, sender_of(list->route[knight])[0], loots[knight],
                (int)errand >> ERRAND_SHIFT, t.rules->town[errand % ERRAND_VICTIM].name);
    }
    for (int i = 0; i < count; i++) {
        const size_t knight = knights[i];
        po_lane *renown = renown_at(t.s, v, knight, routes[knight] >> HOME_SHIFT);
        *renown = (po_lane)(*renown + loots[knight]);
    }
}

static void add_up_loot(table t, long v, const thefts *list) {
    po_wide stolen[MOST_PLAYERS] = {{0}},
            signs = {0}; /* a sum that outgrows its lane turns negative */
    for (int i = 0; i < list->count; i++) {
        const po_wide sender = sender_of(list->route[i]);
        EACH_BELOW (seat, t.rules->players, MOST_PLAYERS)
            signs |= stolen[seat] += po_only_if(list->loot[i], sender == po_all(seat + 1));
    }
    EACH_BELOW (seat, t.rules->players, MOST_PLAYERS) t.s->stolen[seat][v] = stolen[seat];
    t.s->overflow[v] |= signs < 0;
}

/* The first knights of all queues steal at once, then all the second ones, and so on. */
void steal_renown(table t, long v) {
    thefts list;
    uint16_t knights[MOST_PLAYERS * MOST_TOWNS * PO_LANES]; /* a step has one for each queue */
    list_thefts(t, v, &list);
    form_queues(t, &list);
    for (int step = 0, count; (count = knights_in_step(&list, step, knights)) > 0; step++)
        steal_at_once(t, v, &list, step, knights, count);
    add_up_loot(t, v, &list);
}
