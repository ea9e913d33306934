/* The knights' thefts, after the last round. */
#include "state.h"

/* One sent knight in each lane. A lane lists its knights without gaps, so the list is only as long
 * as the most that one game has. Beyond a lane's last knight, the sender and the errand are 0. */
typedef struct {
    po_wide sender, errand; /* the sender is a seat from 1 */
    po_wide entry;          /* both in one number */
    po_wide turn;           /* the lowest goes first among knights with the same errand */
    po_wide step;           /* its place in that queue, from 0 */
} theft;

enum { SENDER_SHIFT = 8, NO_STEP = -1 };

/* A seat from 1. */
PO_INLINE po_wide victim_of(const theft *one) {
    return one->errand >> ERRAND_SHIFT;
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
static int list_thefts(table t, long v, theft *thefts) {
    po_wide listed = {0};
    int count = 0;
    for (int seat = 0; seat < t.rules->players; seat++)
        for (int knight = 0; knight < t.rules->most_knights; knight++) {
            const po_wide errand = t.s->errand[seat][knight][v];
            const po_mask sent = errand != 0;
            if (!po_any(sent)) break;
            if (po_any(sent & (listed == po_all(count)))) thefts[count++].entry = po_all(0);
            const po_wide entry = po_only_if(errand | po_all((seat + 1) << SENDER_SHIFT), sent);
            po_wide place = listed;
            for (theft *one = thefts; one < thefts + count; one++, place -= 1)
                po_add_if(&one->entry, entry, place == 0);
            po_increment_if(&listed, sent);
        }
    for (int i = 0; i < count; i++) {
        thefts[i].sender = thefts[i].entry >> SENDER_SHIFT;
        thefts[i].errand = thefts[i].entry & ((1 << SENDER_SHIFT) - 1);
    }
    return count;
}

/* Knights with the same victim and town form a queue. It goes round the seats from the one after
 * the victim, and takes one knight from each sender in each lap. */
static void form_queues(table t, theft *thefts, int count) {
    const po_wide players = po_all(t.rules->players);
    for (theft *one = thefts; one < thefts + count; one++) {
        po_wide turn = one->sender - victim_of(one);
        po_add_if(&turn, players, turn < 0);
        /* Each earlier knight of the same sender in the queue puts this one back by a lap. */
        po_wide laps = {0};
        for (const theft *earlier = thefts; earlier < one; earlier++)
            po_increment_if(&laps, earlier->entry == one->entry);
        turn += laps * players;
        /* Its step is the number of knights ahead of it. */
        po_wide step = po_only_if(po_all(NO_STEP), one->errand == 0);
        const po_wide queue = one->errand | step; /* no knight is in no queue */
        for (theft *earlier = thefts; earlier < one; earlier++) {
            const po_mask same_queue = earlier->errand == queue, waits = earlier->turn < turn;
            po_increment_if(&step, same_queue & waits);
            po_increment_if(&earlier->step, same_queue & ~waits);
        }
        one->turn = turn;
        one->step = step;
    }
}

/* Each lane robs a different one of the many columns of renown, so from here on it goes lane by
 * lane. */
typedef struct {
    int16_t lane, thief, town, loot;
} haul;

PO_INLINE po_lane *in_lane(po_wide *column, long v, int lane) {
    return (po_lane *)(column + v) + lane;
}

/* A knight takes a share of its victim's renown in the town. Returns the end of the hauls. */
PO_INLINE haul *take_loot(table t, long v, const theft *one, int step, haul *next) {
    const int least_share = t.rules->least_share;
    for (uint32_t lanes = po_mask_bits(one->step == po_all(step)); lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes), thief = one->sender[lane] - 1;
        const int victim = (one->errand[lane] >> ERRAND_SHIFT) - 1;
        const int town = one->errand[lane] & (ERRAND_VICTIM - 1);
        po_lane *renown = in_lane(t.s->renown[victim][town], v, lane);
        const int held = *renown > 0 ? *renown : 0, least = held < least_share ? held : least_share;
        const int share = (int)((uint64_t)held * t.rules->steal_fraction >> STEAL_BITS);
        const int loot = share > least ? share : least;
        *renown = (po_lane)(*renown - loot);
        *next++ = (haul){(int16_t)lane, (int16_t)thief, (int16_t)town, (int16_t)loot};
        PO_TELL(t.batch, po_when(true), "  Step %d: seat %d's knight takes %d from seat %d in %s",
                step + 1, thief + 1, loot, victim + 1, t.rules->town[town].name);
    }
    return next;
}

/* The loot goes to the knight's sender, in the same town. */
PO_INLINE void bring_home(state *s, long v, haul taken) {
    po_lane *renown = in_lane(s->renown[taken.thief][taken.town], v, taken.lane);
    po_lane *stolen = in_lane(s->stolen[taken.thief], v, taken.lane);
    *renown = (po_lane)(*renown + taken.loot);
    *stolen = (po_lane)(*stolen + taken.loot);
    if (*stolen < 0) *in_lane(s->overflow, v, taken.lane) = -1;
}

/* The first knights of all queues steal at once, then all the second ones, and so on. So all loot
 * of a step is taken before any is brought home. */
void steal_renown(table t, long v) {
    theft thefts[MOST_PLAYERS * MOST_KNIGHTS];
    haul hauls[MOST_PLAYERS * MOST_TOWNS * PO_LANES]; /* a step has one for each queue */
    const int count = list_thefts(t, v, thefts);
    form_queues(t, thefts, count);
    for (int step = 0;; step++) {
        haul *end = hauls;
        for (const theft *one = thefts; one < thefts + count; one++)
            end = take_loot(t, v, one, step, end);
        if (end == hauls) return;
        for (const haul *taken = hauls; taken < end; taken++) bring_home(t.s, v, *taken);
    }
}
