/* Reads the table. It learns how the hits divide between the last, the first and those between,
 * defends against its own share, and attacks whoever the others would leave ahead. */
#include "strategy.h"

/* Its notes, for each place: how far what it has learnt is from what it first expected (notes start
 * at 0), and which seats held that place in the last round. */
enum { NOTE_CORRECTION, NOTE_SEATS = PLACES, NOTES = 2 * PLACES };

typedef struct {
    strategy shared;
    int expected[PLACES]; /* in 64ths */
    int caution[PLACES], aggression, learning, foresight, overkill;
} tactician_plan;

static po_status configure(void *memory, po_agent_setup *setup, po_error *error) {
    static const char *const cautions[PLACES] = {"caution_last", "caution_middle", "caution_first"};
    static const char *const fears[PLACES] = {"fear_last", "fear_middle", "fear_first"};
    (void)error;
    tactician_plan *plan = memory;
    configure_strategy(&plan->shared, setup);
    for (int place = 0; place < PLACES; place++) {
        plan->expected[place] = po_int(setup->values, fears[place]) * 64 / 100;
        plan->caution[place] = po_int(setup->values, cautions[place]);
    }
    plan->aggression = po_int(setup->values, "aggression");
    plan->learning = po_int(setup->values, "learning");
    plan->foresight = po_int(setup->values, "foresight");
    plan->overkill = po_int(setup->values, "overkill");
    setup->notes = NOTES;
    return PO_OK;
}

PO_INLINE void take_note(const situation *now, int note, po_wide value) {
    po_set_if(&now->turn->notes[note][now->v], value, now->turn->who[now->v]);
}

/* The share of all hits that it now expects on a place, in 64ths. */
static po_wide learn_share(const tactician_plan *plan, const situation *now, int place) {
    po_column *notes = now->turn->notes;
    const po_wide seats = notes[NOTE_SEATS + place][now->v];
    const po_wide before = po_all(plan->expected[place]) + notes[NOTE_CORRECTION + place][now->v];
    po_wide hits = {0}, all_hits = {0};
    EACH_SEAT (seat, now->players) {
        const po_wide incoming = po_min(seen(now, SEE_INCOMING, seat), po_all(MOST_AMOUNT));
        po_add_if(&hits, incoming, po_has_bit(seats, seat));
        all_hits += incoming;
    }
    const po_wide blend =
        in_64ths(hits, all_hits) * po_all(plan->learning) + before * po_all(100 - plan->learning);
    const po_wide after =
        po_select((seats != 0) & (all_hits > 0), percent_of(blend + 50, 1), before);
    take_note(now, NOTE_CORRECTION + place, after - po_all(plan->expected[place]));
    return after;
}

/* A bit for each living seat in each place. If all are level, all are in the middle. */
static void find_places(const situation *now, po_wide seats[PLACES]) {
    const po_wide least = po_min(now->least, now->health), most = po_max(now->most, now->health);
    for (int place = 0; place < PLACES; place++) seats[place] = po_all(0);
    for (int seat = 0; seat < now->players; seat++) {
        const po_mask alive = seen(now, SEE_ALIVE, seat);
        const po_mask last = now->healths[seat] == least, first = now->healths[seat] == most;
        seats[LAST] |= seat_if(seat, alive & last & ~first);
        seats[FIRST] |= seat_if(seat, alive & first & ~last);
        seats[MIDDLE] |= seat_if(seat, alive & (first == last));
    }
}

/* The hits that it expects on one player in each place. */
static void expect_hits(const tactician_plan *plan, const situation *now,
                        const po_wide seats[PLACES], po_wide threat[PLACES]) {
    po_wide energy = {0};
    EACH_SEAT (seat, now->players)
        po_add_if(&energy, seen(now, SEE_ENERGY, seat), now->opponent[seat]);
    const po_wide all_hits = percent_of(po_min(energy, po_all(4 * MOST_AMOUNT)), plan->aggression);
    for (int place = 0; place < PLACES; place++) {
        const po_wide at_place = times_64ths(all_hits, learn_share(plan, now, place));
        threat[place] =
            po_min(po_divide(at_place, po_bit_count(seats[place])), po_all(MOST_AMOUNT));
        take_note(now, NOTE_SEATS + place, seats[place]);
    }
}

static void intend(const strategy *shared, situation *now) {
    const tactician_plan *plan = (const tactician_plan *)shared;
    po_wide seats[PLACES], threat[PLACES], outlook[MOST_PLAYERS] = {{0}};
    find_places(now, seats);
    expect_hits(plan, now, seats, threat);
    now->shields = po_all(0);
    for (int place = 0; place < PLACES; place++)
        po_add_if(&now->shields, scaled(threat[place], plan->caution[place]),
                  po_has_bit(seats[place], now->own));
    for (int seat = 0; seat < now->players; seat++) {
        po_wide coming = {0};
        for (int place = 0; place < PLACES; place++)
            po_add_if(&coming, threat[place], po_has_bit(seats[place], seat));
        outlook[seat] = now->healths[seat] - scaled(coming, plan->foresight);
    }
    now->target =
        best_opponent(now->turn, now->players, outlook, now->draws[DRAW_TIE_BREAK], now->v);
    now->shields = po_min(now->shields, now->energy);
    po_clear_if(&now->shields, leads_a_duel(now));
}

/* Damage beyond a kill is wasted, so it goes to the strongest of the others. */
static void attack(const strategy *shared, situation *now) {
    const tactician_plan *plan = (const tactician_plan *)shared;
    po_wide target_health = {0}, others[MOST_PLAYERS] = {{0}};
    EACH_SEAT (seat, now->players) {
        const po_mask is_target = names_seat(now->target, seat);
        po_add_if(&target_health, now->healths[seat], is_target);
        others[seat] = po_only_if(now->healths[seat], ~is_target);
    }
    attack_seat(shared, now, now->target, scaled(target_health, plan->overkill));
    attack_seat(shared, now,
                best_opponent(now->turn, now->players, others, now->draws[DRAW_TIE_BREAK], now->v),
                now->energy);
}

static po_status decide(const void *plan, const po_turn *turn) {
    return play_strategy(plan, &(style){intend, attack}, turn);
}

static const po_parameter parameters[] = {
    STRATEGY_PARAMETERS("thin", "21", "50", "131", "86"),
    {"fear_last", PO_INT, "22", 0, 100, .step = 5,
     .help = "percent of all hits that it first expects on the player with the least health"},
    {"fear_middle", PO_INT, "17", 0, 100, .step = 5,
     .help = "the same for those who are neither last nor first, together"},
    {"fear_first", PO_INT, "26", 0, 100, .step = 5, .help = "the same for the one with the most"},
    {"aggression", PO_INT, "71", 0, 100, .step = 5,
     .help = "percent of its opponents' energy that it expects to come as hits"},
    {"learning", PO_INT, "70", 0, 100, .step = 10,
     .help = "percent by which each round's hits replace those expectations"},
    {"caution_last", PO_INT, "87", 0, 300, .step = 10,
     .help = "percent of the hits expected that it shields against while it has the least health"},
    {"caution_middle", PO_INT, "80", 0, 300, .step = 10,
     .help = "the same while it is neither last nor first"},
    {"caution_first", PO_INT, "107", 0, 300, .step = 10, .help = "the same while it has the most"},
    {"foresight", PO_INT, "23", 0, 200, .step = 10,
     .help =
         "percent of the hits expected on an opponent that it discounts when it picks a target"},
    {"overkill", PO_INT, "228", 20, 400, .step = 10,
     .help = "percent of the target's health to attack with; the rest goes to the next strongest"},
    {0},
};

const po_agent tactician_agent =
    AGENT("tactician", parameters, tactician_plan, configure, decide,
          "learns where the table aims, shields against its share, and hits whoever would lead");
