/* The knights' thefts, after the last round. */
#include "state.h"

/* One sent knight in each lane. A lane lists its knights without gaps, so the list is only as long
 * as the most that one game has. Beyond a lane's last knight, the sender and the errand are 0. */
typedef struct {
    po_wide sender, errand; /* the sender is a seat from 1 */
    po_wide turn;           /* the lowest goes first among knights with the same errand */
    po_wide step;           /* its place in that queue, from 0 */
    po_wide loot;
} theft;

enum { SENDER_SHIFT = 8, NO_STEP = -1 };

/* A seat from 1. */
PO_INLINE po_wide victim_of(const theft *one) {
    return one->errand >> ERRAND_SHIFT;
}

PO_INLINE po_wide town_of(const theft *one) {
    return one->errand & (ERRAND_VICTIM - 1);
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

/* Lists the sent knights in seat order. Sender and errand are packed into one number meanwhile,
 * which halves the work of putting a knight in its lane's next free entry. */
static int list_thefts(table t, long v, theft *thefts) {
    po_wide listed = {0};
    int count = 0;
    for (int seat = 0; seat < t.rules->players; seat++)
        for (int knight = 0; knight < t.rules->most_knights; knight++) {
            const po_wide errand = t.s->errand[seat][knight][v];
            const po_mask sent = errand != 0;
            if (!po_any(sent)) break;
            if (po_any(sent & (listed == po_all(count)))) thefts[count++].errand = po_all(0);
            const po_wide entry = po_only_if(errand | po_all((seat + 1) << SENDER_SHIFT), sent);
            for (int i = 0; i < count; i++)
                po_add_if(&thefts[i].errand, entry, listed == po_all(i));
            po_increment_if(&listed, sent);
        }
    for (int i = 0; i < count; i++) {
        thefts[i].sender = thefts[i].errand >> SENDER_SHIFT;
        thefts[i].errand &= (1 << SENDER_SHIFT) - 1;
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
        for (const theft *earlier = thefts; earlier < one; earlier++)
            po_add_if(&turn, players,
                      (earlier->errand == one->errand) & (earlier->sender == one->sender));
        /* Its step is the number of knights ahead of it. */
        po_wide step = po_only_if(po_all(NO_STEP), one->errand == 0);
        for (theft *earlier = thefts; earlier < one; earlier++) {
            const po_mask same_queue = (earlier->errand == one->errand) & (one->errand != 0);
            const po_mask waits = earlier->turn < turn;
            po_increment_if(&step, same_queue & waits);
            po_increment_if(&earlier->step, same_queue & ~waits);
        }
        one->turn = turn;
        one->step = step;
    }
}

/* A knight takes a share of its victim's renown in the town. Each lane needs a different one of
 * the many columns of renown, so they are read lane by lane. */
PO_INLINE po_wide loot_of(table t, long v, const theft *one, po_mask due) {
    const po_wide victim = victim_of(one) - 1, town = town_of(one);
    po_wide held = {0};
    for (uint32_t lanes = po_mask_bits(due); lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        held[lane] = t.s->renown[victim[lane]][town[lane]][v][lane];
    }
    return at_least_a_share(t.rules, po_divide(held, po_all(t.rules->steal_divisor)), held);
}

/* The loot passes from the victim to the knight's sender, in the same town. */
PO_INLINE void move_loot(table t, long v, const theft *one) {
    const po_wide victim = victim_of(one) - 1, thief = one->sender - 1, town = town_of(one);
    state *s = t.s;
    for (uint32_t lanes = po_mask_bits(one->loot > 0); lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        po_wide *from = &s->renown[victim[lane]][town[lane]][v];
        po_wide *to = &s->renown[thief[lane]][town[lane]][v];
        (*from)[lane] = (po_lane)((*from)[lane] - one->loot[lane]);
        (*to)[lane] = (po_lane)((*to)[lane] + one->loot[lane]);
    }
    for (int seat = 0; seat < t.rules->players; seat++) {
        po_add_if(&s->stolen[seat][v], one->loot, thief == po_all(seat));
        s->overflow[v] |= s->stolen[seat][v] < 0;
    }
}

/* The first knights of all queues steal at once, then all the second ones, and so on. So all loot
 * of a step is worked out before any moves. */
void steal_renown(table t, long v) {
    theft thefts[MOST_PLAYERS * MOST_KNIGHTS];
    const int count = list_thefts(t, v, thefts);
    form_queues(t, thefts, count);
    for (int step = 0, busy = count; busy; step++) {
        busy = false;
        for (theft *one = thefts; one < thefts + count; one++) {
            const po_mask due = one->step == po_all(step);
            one->loot = po_all(0);
            if (!po_any(due)) continue;
            busy = true;
            one->loot = loot_of(t, v, one, due);
            PO_TELL(t.batch, due, "  Step %d: seat %d's knight takes %d from seat %d in %s",
                    step + 1, one->sender[0], one->loot[0], victim_of(one)[0],
                    t.rules->town[town_of(one)[0]].name);
        }
        for (const theft *one = thefts; one < thefts + count; one++)
            if (po_any(one->loot)) move_loot(t, v, one);
    }
}
