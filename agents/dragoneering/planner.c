/* Weighs each dragon by the renown that it expects from it, averaged over how many rivals may join
 * the fight. */
#include "habits.h"

/* A company is a number of rivals at the same dragon. */
typedef struct {
    int rivals;
    int odds, odds_per_fighter; /* made by fraction_of */
} company;

typedef struct {
    habits own;
    int company_count;
    company companies[MOST_PLAYERS];
    int rival_strength[MOST_ROUNDS][MOST_PLAYERS]; /* of each company */
    int liking[MOST_TOWNS], loyalty[MOST_TOWNS];
    int garnet, caution, knight, patience, last_patience, bargain;
} planner_plan;

enum { MOST_LIKING = MOST_APPEAL / (2 * MOST_DRAGON_STAT), LIKING_SHIFT = 3 };

/* This round's companies, with each number in every lane. */
typedef struct {
    struct {
        po_wide strength, fighters, odds, odds_per_fighter;
    } with[MOST_PLAYERS];
    po_wide all_odds, exposure; /* the sums of the last two */
} outlook;

static void look_out(const planner_plan *plan, int round, outlook *rivals) {
    rivals->all_odds = rivals->exposure = po_all(0);
    for (int i = 0; i < plan->company_count; i++) {
        const company *with = &plan->companies[i];
        rivals->with[i].strength = po_all(plan->rival_strength[round][i]);
        rivals->with[i].fighters = po_all(with->rivals + 1);
        rivals->all_odds += rivals->with[i].odds = po_all(with->odds);
        rivals->exposure += rivals->with[i].odds_per_fighter = po_all(with->odds_per_fighter);
    }
}

typedef struct {
    po_wide first;  /* the appeal of a free attack, before its renown or its knight */
    po_wide second; /* the appeal of a bought attack */
    po_wide renown, damage, odds_of_slaying; /* of a free attack */
} forecast;

/* The appeal of a dragon's whole renown, by how much the seat likes its towns. */
PO_INLINE po_wide prize_of(const planner_plan *plan, const situation *now, long v, int place,
                           const po_wide *liking) {
    const po_wide towns = seen_at(now, SEE_DRAGON_TOWNS, v, place);
    po_wide liked = {0};
    EACH_TOWN (town, plan->own.rules) liked += only_if_in(liking[town], towns, town);
    return seen_at(now, SEE_DRAGON_RENOWN, v, place) *
           po_min(liked >> LIKING_SHIFT, po_all(MOST_LIKING));
}

/* A knockout costs a round, or at the end the seat's knights. */
PO_INLINE po_wide cost_of_knockout(const planner_plan *plan, const situation *now, long v) {
    if (now->rounds_left) return po_all(plan->caution);
    return po_min(seen(now, SEE_KNIGHTS, v), po_all(8)) * po_all(plan->knight);
}

PO_INLINE forecast foresee(const planner_plan *plan, const outlook *rivals, const situation *now,
                           long v, int place, po_wide prize) {
    const po_wide needed = strength_to_slay(now, v, place), health = seen(now, SEE_HEALTH, v);
    const po_wide shortfall = needed - own_strength(now, v);
    const po_wide attack = seen_at(now, SEE_DRAGON_ATTACK, v, place);
    const po_wide hoard = seen_at(now, SEE_DRAGON_GARNETS, v, place) * po_all(plan->garnet);
    /* For a free attack: the odds that the dragon is slain, the seat's mean part of the rewards,
     * and the odds that the seat falls. For a bought one: that it meets the dragon alive, and
     * finishes it. */
    po_wide slays = rivals->all_odds, part = rivals->exposure, falls = rivals->all_odds,
            meets = {0};
#pragma GCC unroll 1
    for (int i = 0; i < plan->company_count; i++) {
        const po_wide odds = rivals->with[i].odds;
        const po_mask too_weak = shortfall > rivals->with[i].strength;
        po_subtract_if(&slays, odds, too_weak);
        po_subtract_if(&part, rivals->with[i].odds_per_fighter, too_weak);
        po_subtract_if(&falls, odds, health * rivals->with[i].fighters > attack);
        po_add_if(&meets, odds, needed > rivals->with[i].strength);
    }
    const po_wide finishes = meets - (rivals->all_odds - slays);
    const po_wide knockout = 2 * cost_of_knockout(plan, now, v);
    forecast view = {.renown = po_high_product(2 * prize, part),
                     .damage = po_high_product(2 * attack, rivals->exposure),
                     .odds_of_slaying = slays};
    view.first = po_high_product(2 * hoard, part) - po_high_product(knockout, falls);
    view.second = po_high_product(2 * (prize + hoard), finishes) -
                  po_only_if(po_high_product(knockout, meets), 2 * attack >= health);
    return view;
}

PO_INLINE wish weigh(const planner_plan *plan, const outlook *rivals, const situation *now,
                     long v) {
    po_wide liking[MOST_TOWNS], first[MOST_PLACES], second[MOST_PLACES];
    po_wide damage[MOST_PLACES], clout[MOST_PLACES];
    for (int town = 0; town < plan->own.rules->towns; town++)
        liking[town] =
            po_all(plan->liking[town]) +
            po_only_if(po_all(plan->loyalty[town]), seen_at(now, SEE_RENOWN, v, town) > 0);
    const bool last = now->rounds_left == 0;
    const po_wide knight = po_all(last ? 0 : 2 * plan->knight);
    const po_wide patience = po_all(last ? plan->last_patience : plan->patience);
#pragma GCC unroll 1
    for (int place = 0; place < now->places; place++) {
        const forecast view =
            foresee(plan, rivals, now, v, place, prize_of(plan, now, v, place, liking));
        const po_wide for_clout = po_high_product(knight, view.odds_of_slaying);
        const po_wide worth = view.first + po_max(view.renown, for_clout);
        first[place] = po_select(worth > patience, worth, worth - MOST_APPEAL);
        second[place] = view.second;
        damage[place] = view.damage;
        clout[place] = for_clout > view.renown;
    }
    add_whims(now, v, first);
    wish wanted = {.dragon = best_dragon(now, v, first, po_all(0), last ? ANY_APPEAL : 0)};
    wanted.extra_dragon = best_dragon(now, v, second, wanted.dragon, last ? 0 : plan->bargain);
    for (int place = 0; place < now->places; place++) {
        wanted.clout |= clout[place] & (wanted.dragon == po_all(place + 1));
        po_add_if(&wanted.damage, damage[place], wanted.dragon == po_all(place + 1));
    }
    po_add_if(&wanted.damage, seen_of(now, SEE_DRAGON_ATTACK, v, wanted.extra_dragon),
              seen(now, SEE_GARNETS, v) >= po_all(plan->own.rules->action_cost));
    return wanted;
}

static po_status decide(const void *shared, const po_turn *turn) {
    const planner_plan *plan = shared;
    if (turn->ask->decision == DECIDE_KNIGHT) return send_knight(&plan->own, turn);
    const situation now = situation_of(&plan->own, turn);
    outlook rivals;
    look_out(plan, turn->ask->round, &rivals);
    PO_EACH (v, turn) {
        const wish wanted = weigh(plan, &rivals, &now, v);
        give_order(&now, v, &wanted);
    }
    return PO_OK;
}

/* Each rival attacks with the chance `turnout`, and then picks any dragon. */
static void expect_companies(planner_plan *plan, const po_values *values, const po_values *game) {
    const dragoneering_rules *rules = plan->own.rules;
    const double joins = po_real(values, "turnout") / rules->places, negligible = 0.02;
    const double strength = po_real(values, "rival_strength") * po_int(game, "attack");
    double odds[MOST_PLAYERS] = {1};
    for (int rival = 1; rival < rules->players; rival++)
        for (int n = rival; n >= 0; n--)
            odds[n] = odds[n] * (1 - joins) + (n ? odds[n - 1] * joins : 0);
    for (int n = 0; n < rules->players; n++) {
        if (odds[n] < negligible) continue;
        for (int round = 0; round < rules->rounds; round++)
            plan->rival_strength[round][plan->company_count] =
                (int)(n * (strength + po_real(values, "rival_growth") * round * rules->training) +
                      0.5);
        plan->companies[plan->company_count++] =
            (company){n, fraction_of(odds[n]), fraction_of(odds[n] / (n + 1))};
    }
}

/* Scaled so that a point of an ordinary dragon's renown is one unit of appeal. */
static void like_towns(planner_plan *plan, double loyalty) {
    const dragoneering_rules *rules = plan->own.rules;
    double ordinary = 0;
    for (int town = 0; town < rules->towns; town++)
        ordinary += plan->own.town_weight[town] * (rules->town[town].hub ? 1 : 2.0 / rules->towns);
    for (int town = 0; ordinary > 0 && town < rules->towns; town++) {
        const double liking =
            plan->own.town_weight[town] * (APPEAL_UNIT << LIKING_SHIFT) / ordinary;
        plan->liking[town] = (int)(liking + 0.5);
        plan->loyalty[town] = rules->town[town].hub ? 0 : (int)(liking * loyalty);
    }
}

static po_status configure(void *shared, po_agent_setup *setup, po_error *error) {
    (void)error;
    const po_values *values = setup->values;
    planner_plan *plan = shared;
    read_habits(&plan->own, setup);
    expect_companies(plan, values, setup->game);
    like_towns(plan, po_real(values, "loyalty"));
    plan->garnet = appeal_of(values, "garnet");
    plan->caution = appeal_of(values, "caution");
    plan->knight = appeal_of(values, "knight");
    plan->patience = appeal_of(values, "patience");
    plan->last_patience = appeal_of(values, "last_patience");
    plan->bargain = appeal_of(values, "bargain");
    return PO_OK;
}

// clang-format off
#define PLANNER_PARAMETERS(turnout, rival_strength, rival_growth, knight, garnet, caution,       \
                           patience, last_patience, bargain, loyalty)                            \
    {"turnout", PO_REAL, turnout, 0, 1,                                                          \
     .help = "the share of rivals that it expects to attack; 0 plans to fight alone"},           \
    {"rival_strength", PO_REAL, rival_strength, 0, 4, 0.25,                                      \
     .help = "a rival's expected strength in round 1, as a multiple of the starting attack"},    \
    {"rival_growth", PO_REAL, rival_growth, 0, 4, 0.1,                                           \
     .help = "and its growth in a round, in trainings"},                                         \
    {"knight", PO_REAL, knight, 0, 30, 0.5,                                                      \
     .help = "the renown that a knight is worth, which decides between Glory and Clout"},        \
    {"garnet", PO_REAL, garnet, 0, 4, 0.25, .help = "the renown that a garnet is worth"},        \
    {"caution", PO_REAL, caution, 0, 50, 1, .help = "the renown that a knockout costs"},         \
    {"patience", PO_REAL, patience, 0, 30, 0.5,                                                  \
     .help = "attacks only for more expected renown than this"},                                 \
    {"last_patience", PO_REAL, last_patience, 0, 30, 1,                                          \
     .help = "in the last round, no whim takes it to a dragon below this while one is above"},   \
    {"bargain", PO_REAL, bargain, 0, 50, 1,                                                      \
     .help = "buys an attack only for more expected renown than this"},                          \
    {"loyalty", PO_REAL, loyalty, -1, 3, 0.25,                                                   \
     .help = "how much more it likes a town where it has renown; below 0 it spreads out"},       \
    {"towns", PO_INTS, NULL, 0, 20, .fewest = 1, .most = MOST_TOWNS, .of = "towns",              \
     .arrangement = PO_ONE_EACH,                                                                 \
     .help = "how much it cares for each town; unless set, its High plus its Low"}
// clang-format on

static const po_parameter planner_parameters[] = {
    PLANNER_PARAMETERS("0.7", "1", "0.6", "5.5", "0", "17", "3", "8", "8", "0"),
    HABIT_PARAMETERS("35", "2", "1", "10.5", "0.6", "1", "0"),
    {0},
};

const po_agent planner_agent =
    AGENT("planner", planner_parameters, planner_plan, configure, decide,
          "attacks where it expects most, weighing company, towns, garnets and knockouts");

/* The planner's presets do well against a field, but at a crowded table they are easy to predict.
 * These were searched to leave the least to the best reply, at seven and at twelve seats. */
static const po_parameter veteran_parameters[] = {
    PLANNER_PARAMETERS("0.7", "0.5", "1.1", "5", "0.75", "16", "4", "8", "12", "1.5"),
    HABIT_PARAMETERS("46", "2", "0", "16", "0.9", "1", "0.35"),
    {0},
};

const po_agent veteran_agent =
    AGENT("veteran", veteran_parameters, planner_plan, configure, decide,
          "a planner that is harder to exploit: it scatters more, and keeps to its own towns");
