/* The knights' thefts, after the last round. */
#include "state.h"

/* Each lane lists its own knights without gaps, so the work follows the most that one game has. */
typedef struct {
    po_wide sender, errand; /* the sender counts from 1; all is 0 beyond a lane's last knight */
    po_wide turn;           /* the lowest goes first among knights with the same errand */
    po_wide step, loot;
} raid;

enum { SENDER_SHIFT = 8 };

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

static int list_raids(table t, long v, raid *raids) {
    po_wide listed = {0};
    int count = 0;
    for (int seat = 0; seat < t.rules->players; seat++)
        for (int knight = 0; knight < t.rules->most_knights; knight++) {
            const po_wide errand = t.s->errand[seat][knight][v];
            const po_mask sent = errand != 0;
            if (!po_any(sent)) break;
            if (po_any(sent & (listed == po_all(count)))) raids[count++].errand = po_all(0);
            const po_wide entry = (errand | po_all((seat + 1) << SENDER_SHIFT)) & sent;
            for (int i = 0; i < count; i++) raids[i].errand |= entry & (listed == po_all(i));
            listed -= sent;
        }
    for (int i = 0; i < count; i++) {
        raids[i].sender = raids[i].errand >> SENDER_SHIFT;
        raids[i].errand &= (1 << SENDER_SHIFT) - 1;
    }
    return count;
}

/* A queue goes round the seats from the victim on, and takes one knight of a sender in each lap. */
static void form_queues(table t, raid *raids, int count) {
    const po_wide players = po_all(t.rules->players);
    for (raid *one = raids; one < raids + count; one++) {
        const po_wide ahead = one->sender - (one->errand >> ERRAND_SHIFT);
        po_wide turn = ahead + (players & (ahead < 0)), step = one->errand == 0;
        for (const raid *earlier = raids; earlier < one; earlier++)
            turn += players & (earlier->errand == one->errand) & (earlier->sender == one->sender);
        for (raid *earlier = raids; earlier < one; earlier++) {
            const po_mask same_queue = (earlier->errand == one->errand) & (one->errand != 0);
            const po_mask waits = earlier->turn < turn;
            step -= same_queue & waits;
            earlier->step -= same_queue & ~waits;
        }
        one->turn = turn;
        one->step = step;
    }
}

/* A knight touches two of seats times towns columns, so it is faster to reach them lane by lane
 * than to compare with them all. */
PO_INLINE po_wide size_up(table t, long v, const raid *one, po_mask due) {
    const po_wide victim = ((one->errand >> ERRAND_SHIFT) - 1) & due;
    const po_wide town = one->errand & (ERRAND_VICTIM - 1);
    po_wide held = {0};
    for (uint32_t lanes = po_mask_bits(due); lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        held[lane] = t.s->renown[victim[lane]][town[lane]][v][lane];
    }
    return at_least_a_share(t.rules, po_divide(held, po_all(t.rules->steal_divisor)), held);
}

PO_INLINE void carry_off(table t, long v, const raid *one) {
    const po_wide victim = (one->errand >> ERRAND_SHIFT) - 1, thief = one->sender - 1;
    const po_wide town = one->errand & (ERRAND_VICTIM - 1);
    state *s = t.s;
    for (uint32_t lanes = po_mask_bits(one->loot > 0); lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        po_wide *from = &s->renown[victim[lane]][town[lane]][v];
        po_wide *to = &s->renown[thief[lane]][town[lane]][v];
        (*from)[lane] = (po_lane)((*from)[lane] - one->loot[lane]);
        (*to)[lane] = (po_lane)((*to)[lane] + one->loot[lane]);
    }
    for (int seat = 0; seat < t.rules->players; seat++)
        s->overflow[v] |= (s->stolen[seat][v] += one->loot & (thief == po_all(seat))) < 0;
}

void steal_renown(table t, long v) {
    raid raids[MOST_PLAYERS * MOST_KNIGHTS];
    const int count = list_raids(t, v, raids);
    form_queues(t, raids, count);
    for (int step = 0, busy = count; busy; step++) {
        busy = false;
        for (raid *one = raids; one < raids + count; one++) {
            const po_mask due = one->step == po_all(step);
            one->loot = po_all(0);
            if (!po_any(due)) continue;
            busy = true;
            one->loot = size_up(t, v, one, due);
            PO_TELL(t.batch, due, "  Step %d: seat %d's knight takes %d from seat %d in %s",
                    step + 1, one->sender[0], one->loot[0], one->errand[0] / ERRAND_VICTIM,
                    t.rules->town[one->errand[0] % ERRAND_VICTIM].name);
        }
        for (const raid *one = raids; one < raids + count; one++)
            if (po_any(one->loot)) carry_off(t, v, one);
    }
}
