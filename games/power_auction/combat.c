/* Carries out a round's orders, for one vector of games at a time. The steps are numbered as in
 * docs/games/power-auction.md, and `fight` lists them. */
#include "arithmetic.h"
#include "state.h"

/* With these limits, and those of view.h, no sum below can wrap. */
enum { MOST_INCOMING = 14000, MOST_IN_A_GAME = 28000 };

typedef struct {
    const auction_rules *rules;
    po_batch *batch;
    state *s;
    long v;
    int round;
    const char *too_large; /* the first quantity that grew too large, */
    po_mask too_large_in;  /* and where */

    unsigned actives_cast; /* a bit for each active power that anyone in the batch casts */
    unsigned effects_cast; /* a bit for each effect whose row of `from_casts` is filled in */
    po_wide from_casts[EFFECTS][MOST_PLAYERS];              /* by caster */
    po_wide aimed_in[EFFECTS][MOST_PLAYERS];                /* by target */
    po_wide hit[MOST_PLAYERS][MOST_PLAYERS];                /* by attacker, then target */
    po_wide exposure[MOST_PLAYERS], most_exposure;          /* 100 + taken_pct; 0 for the dead */
    po_wide hardest[MOST_PLAYERS];                          /* of the hits on a seat */
    po_wide taken[MOST_PLAYERS], thrown_back[MOST_PLAYERS]; /* of those hits, and by its thorns */
    po_wide health[MOST_PLAYERS], unspent[MOST_PLAYERS];
    po_wide credit[MOST_PLAYERS], pierce_sent[MOST_PLAYERS]; /* damage that a seat caused */
    po_wide thorns[MOST_PLAYERS];                            /* that it suffers */
} combat;

/* Notes the first quantity that grows too large to count, which will stop the run. */
PO_INLINE void refuse_where(combat *c, po_mask too_large, const char *quantity) {
    if (__builtin_expect(!po_any(too_large), 1) || c->too_large) return;
    c->too_large = quantity;
    c->too_large_in = too_large;
}

/* (x * percent + rounding) / 100, for factors that are not negative. */
PO_INLINE po_wide hundredths(combat *c, po_wide x, po_wide percent, int rounding,
                             const char *quantity) {
    if (__builtin_expect(!po_any(outgrows_lane(x, percent)), 1))
        return small_hundredths(x, percent, rounding);
    const po_wide result = large_hundredths(x, percent, rounding);
    refuse_where(c, result > MOST_AMOUNT, quantity);
    return result;
}

/* A percentage rounds to the nearest, halves up. A negative amount or percent counts as 0. */
PO_INLINE po_wide percentage(combat *c, po_wide x, po_wide percent, const char *quantity) {
    return hundredths(c, at_least_0(x), at_least_0(percent), 50, quantity);
}

PO_INLINE po_wide ordered(const combat *c, int seat, int field) {
    return c->s->sealed[seat][field][c->v];
}

PO_INLINE po_mask is_alive(const combat *c, int seat) {
    return c->s->alive[seat][c->v];
}

PO_INLINE bool was_cast(const combat *c, int effect) {
    return c->effects_cast >> effect & 1;
}

/* A player's value of an effect is the sum over their passive powers and this round's casts. Of an
 * aimed effect, this is the part that goes to every opponent. */
PO_INLINE po_wide value_of(const combat *c, int effect, int seat) {
    po_wide value = {0};
    if (effect < FIRST_AIMED)
        value = c->s->passive[effect][seat][c->v];
    else if (c->rules->passive_sent_to_all)
        value = po_only_if(c->s->passive[effect][seat][c->v], is_alive(c, seat));
    return was_cast(c, effect) ? value + c->from_casts[effect][seat] : value;
}

/* The same for an effect that would otherwise act on the dead. */
PO_INLINE po_wide value_if_alive(const combat *c, int effect, int seat) {
    return po_only_if(value_of(c, effect, seat), is_alive(c, seat));
}

/* Step 2: burnt health becomes energy, and the defence is paid for. */
static void pay_burn_and_defence(combat *c, int seat) {
    const auction_rules *rules = c->rules;
    const po_wide burnt = ordered(c, seat, rules->field.burn);
    c->health[seat] = c->s->health[seat][c->v] - burnt;
    c->unspent[seat] = c->s->energy[seat][c->v] + burnt - ordered(c, seat, rules->field.defend);
    c->pierce_sent[seat] = po_all(0);
#pragma GCC unroll 4
    for (int effect = DAMAGE + 1; effect < EFFECTS; effect++) c->aimed_in[effect][seat] = po_all(0);
}

/* How many seats cast a power at each seat. */
PO_INLINE void count_casters(const combat *c, int field, po_wide casters[MOST_PLAYERS]) {
    for (int seat = 0; seat < c->rules->players; seat++)
        EACH_SEAT (target, MOST_PLAYERS)
            po_increment_if(&casters[target], names_seat(ordered(c, seat, field), target));
}

/* An aimed effect goes to the opponent that each caster chose. Damage waits for `deal_hits`. */
PO_INLINE void aim_at_one(combat *c, const po_mask *casts, const po_wide *casters, int effect,
                          po_wide amount) {
    const int players = c->rules->players;
    if (effect == DAMAGE) return;
    EACH_SEAT (target, players) c->aimed_in[effect][target] += casters[target] * amount;
    if (effect != PIERCE) return;
    EACH_SEAT (seat, players) po_add_if(&c->pierce_sent[seat], amount, casts[seat]);
}

/* An effect aimed at all goes from each player to every living opponent. */
static void aim_at_all(combat *c, int effect) {
    const int players = c->rules->players;
    const po_wide opponents = po_bit_count(c->s->living[c->v]) - 1;
    po_wide sent[MOST_PLAYERS], from_all = {0};
    for (int seat = 0; seat < players; seat++) from_all += sent[seat] = value_of(c, effect, seat);
    for (int seat = 0; seat < players; seat++) {
        po_add_if(&c->aimed_in[effect][seat], from_all - sent[seat], is_alive(c, seat));
        if (effect == PIERCE) c->pierce_sent[seat] += sent[seat] * opponents;
    }
}

/* Any other effect of a cast adds to the caster's own value of it, for this round. */
PO_INLINE void add_to_casters(combat *c, const po_mask *casts, int effect, po_wide amount) {
    const int players = c->rules->players;
    po_wide *values = c->from_casts[effect];
    if (was_cast(c, effect)) {
        EACH_SEAT (seat, players) po_add_if(&values[seat], amount, casts[seat]);
    } else {
        EACH_SEAT (seat, players) values[seat] = po_only_if(amount, casts[seat]);
    }
    c->effects_cast |= 1U << effect;
}

/* Step 2: those who cast a power pay its energy, its health and one of its uses. */
static void cast_power(combat *c, int active) {
    const power *cast = usable_power(c->rules, active);
    const int players = c->rules->players, field = c->rules->field.cast + active;
    const po_wide energy_cost = po_all(cast->energy_cost), health_cost = po_all(cast->health_cost);
    po_column *uses = &c->s->uses[active * players];
    po_mask casts[MOST_PLAYERS] = {{0}};
    po_wide all_casts = {0};
    EACH_SEAT (seat, players) {
        casts[seat] = ordered(c, seat, field) > 0;
        po_increment_if(&all_casts, casts[seat]);
    }
    if (!po_any(all_casts)) return;
    c->s->casts[active][c->v] += all_casts;
    if (cast->energy_cost) {
        EACH_SEAT (seat, players) po_subtract_if(&c->unspent[seat], energy_cost, casts[seat]);
    }
    if (cast->health_cost) {
        EACH_SEAT (seat, players) po_subtract_if(&c->health[seat], health_cost, casts[seat]);
    }
    if (cast->uses) {
        EACH_SEAT (seat, players) po_decrement_if(&uses[seat][c->v], casts[seat]);
    }
    po_wide casters[MOST_PLAYERS] = {{0}};
    if (cast->target == AT_ONE && (cast->effects > 1 || cast->effect[0] != DAMAGE))
        count_casters(c, field, casters);
    for (int i = 0; i < cast->effects; i++) {
        const po_wide amount = po_all(cast->amount[i]);
        if (cast->effect[i] >= FIRST_AIMED && cast->target == AT_ONE)
            aim_at_one(c, casts, casters, cast->effect[i], amount);
        else
            add_to_casters(c, casts, cast->effect[i], amount);
    }
}

static void find_exposures(combat *c) {
    c->most_exposure = po_all(0);
    for (int seat = 0; seat < c->rules->players; seat++) {
        c->exposure[seat] =
            po_only_if(at_least_0(100 + value_of(c, TAKEN_PCT, seat)), is_alive(c, seat));
        c->most_exposure = po_max(c->most_exposure, c->exposure[seat]);
    }
}

/* Fills in the `damage` that a player's powers send to each seat. Returns at least the largest. */
PO_INLINE po_wide aim_damage(const combat *c, int seat, po_wide damage[MOST_PLAYERS]) {
    po_wide most = value_of(c, DAMAGE, seat);
    EACH_SEAT (target, MOST_PLAYERS) damage[target] = most;
    for (int i = 0; i < c->rules->damage_casts; i++) {
        const int field = c->rules->damage_cast[i].field;
        if (!(c->actives_cast >> (field - c->rules->field.cast) & 1)) continue;
        const po_wide chosen = ordered(c, seat, field);
        if (!po_any(chosen)) continue;
        const po_wide amount = po_all(c->rules->damage_cast[i].amount);
        EACH_SEAT (target, MOST_PLAYERS)
            po_add_if(&damage[target], amount, names_seat(chosen, target));
        po_add_if(&most, at_least_0(amount), chosen > 0);
    }
    return most;
}

/* A hit is the attack times the attacker's might, plus `damage`, all times the target's exposure.
 * small_hit is the faster, and needs products that fit a lane. */
PO_INLINE po_wide small_hit(po_wide attack, po_wide might, po_wide damage, po_wide exposure) {
    return small_hundredths(at_least_0(small_hundredths(attack, might, 50) + damage), exposure, 50);
}

PO_INLINE po_wide large_hit(combat *c, po_wide attack, po_wide might, po_wide damage,
                            po_wide exposure) {
    return percentage(c, percentage(c, attack, might, "a hit") + damage, exposure, "a hit");
}

/* attack_flat goes to the largest attack above 0, and on a tie to the lowest seat. */
PO_INLINE po_wide with_flat(po_wide attack, po_wide largest, po_wide *flat) {
    const po_wide bonus = po_only_if(*flat, attack == largest);
    *flat -= bonus;
    return attack + bonus;
}

/* Step 3: one attacker's hits. */
static void deal_hits(combat *c, int seat) {
    const int players = c->rules->players;
    po_column *attacks = &c->s->sealed[seat][c->rules->field.attack];
    /* Attacks are scaled by 100 + attack_pct - weaken percent. */
    const po_wide might =
        at_least_0(100 + value_of(c, ATTACK_PCT, seat) - c->aimed_in[WEAKEN][seat]);
    po_wide largest = po_all(1), spent = {0}, flat = value_of(c, ATTACK_FLAT, seat);
    po_wide damage[MOST_PLAYERS], *hits = c->hit[seat];
    EACH_SEAT (target, players) {
        largest = po_max(largest, attacks[target][c->v]);
        spent += attacks[target][c->v];
    }
    c->unspent[seat] -= spent;
    /* If the products of its largest possible hit fit a lane, those of all its hits do. */
    const po_wide most_attack = largest + at_least_0(flat);
    const po_wide most_damage =
        at_least_0(small_hundredths(most_attack, might, 50) + aim_damage(c, seat, damage));
    const bool small =
        !po_any(outgrows_lane(most_attack, might) | outgrows_lane(most_damage, c->most_exposure));
    flat = po_max(flat, -largest); /* no attack falls below 0 */
    if (__builtin_expect(small, 1)) {
        EACH_SEAT (target, players)
            if (target != seat)
                hits[target] = small_hit(with_flat(attacks[target][c->v], largest, &flat), might,
                                         damage[target], c->exposure[target]);
    } else {
        EACH_SEAT (target, players)
            if (target != seat)
                hits[target] = large_hit(c, with_flat(attacks[target][c->v], largest, &flat), might,
                                         damage[target], c->exposure[target]);
    }
    hits[seat] = po_all(0);
    for (int target = 0; PO_NARRATED(c->batch) && target < players; target++)
        PO_TELL(c->batch, hits[target] > 0, "  Seat %d hits seat %d for %d", seat + 1, target + 1,
                hits[target][0]);
}

/* Step 5: those who hit a seat share its amount in proportion to their hits, each rounded down. */
PO_INLINE void share_among_attackers(combat *c, const po_wide *amounts, po_wide *shares) {
    const int players = c->rules->players;
    sharing shared[MOST_PLAYERS];
    po_wide sums[MOST_PLAYERS] = {{0}}, all_amounts = {0};
    for (int seat = 0; seat < players; seat++) all_amounts |= amounts[seat];
    const int defenders = po_any(all_amounts) ? players : 0;
    for (int seat = 0; seat < defenders; seat++)
        shared[seat] = share_out(amounts[seat], c->s->incoming[seat][c->v]);
    for (int seat = 0; seat < defenders; seat++) {
        if (__builtin_expect(rough_is_exact(&shared[seat], c->hardest[seat]), 1)) {
            EACH_SEAT (attacker, players)
                sums[attacker] += rough_share(&shared[seat], c->hit[attacker][seat]);
        } else {
            EACH_SEAT (attacker, players)
                sums[attacker] += exact_share(&shared[seat], c->hit[attacker][seat]);
        }
    }
    EACH_SEAT (attacker, MOST_PLAYERS) shares[attacker] = sums[attacker];
}

/* Steps 4 and 6, for one defender. */
PO_INLINE void defend(combat *c, int seat, int players) {
    po_wide incoming = {0}, hardest = {0};
    EACH_SEAT (attacker, players) {
        incoming += c->hit[attacker][seat];
        hardest = po_max(hardest, c->hit[attacker][seat]);
    }
    c->s->incoming[seat][c->v] = incoming;
    c->hardest[seat] = hardest;
    /* Step 4: shields are the defence plus `shield`, scaled by shield_pct, less `break`. */
    po_wide raised =
        percentage(c, ordered(c, seat, c->rules->field.defend) + value_if_alive(c, SHIELD, seat),
                   100 + value_of(c, SHIELD_PCT, seat), "a player's shields");
    po_wide shields = at_least_0(raised - c->aimed_in[BREAK][seat]);
    /* They block hits one for one. The rest, less armor, is taken. */
    po_wide blocked = po_min(incoming, shields);
    po_wide taken = at_least_0(incoming - blocked - value_if_alive(c, ARMOR, seat));
    /* Step 6: unused shields are taxed, rounding up. */
    po_wide rate = at_least_0(po_all(c->rules->shield_tax[c->round]) + value_of(c, TAX_PCT, seat));
    po_wide tax = hundredths(c, shields - blocked, rate, 99, "the shield tax");
    refuse_where(c, incoming > MOST_INCOMING, "the damage aimed at one player");
    c->taken[seat] = taken;
    c->thrown_back[seat] = percentage(c, blocked, value_of(c, THORNS_PCT, seat), "thorns damage");
    c->health[seat] -= taken + tax;
    c->s->tax[seat][c->v] += tax;
    refuse_where(c, c->s->tax[seat][c->v] > MOST_IN_A_GAME, "the tax paid in a game");
    PO_TELL(c->batch, incoming > 0, "  Seat %d blocks %d of %d, and takes %d", seat + 1, blocked[0],
            incoming[0], taken[0]);
    PO_TELL(c->batch, tax > 0, "  Seat %d pays %d in tax on %d unused shields", seat + 1, tax[0],
            (shields - blocked)[0]);
}

PO_INLINE po_mask any_out_of_range(po_wide a, po_wide b, po_wide c, po_wide d) {
    _Static_assert((MOST_AMOUNT & (MOST_AMOUNT + 1)) == 0, "any higher bit is out of range");
    return ((a | b | c | d) & ~MOST_AMOUNT) != 0;
}

/* Step 7: a player gains `heal`, and leech_pct of their credit, which includes the pierce that
 * they sent. They lose the pierce aimed at them, and thorns. */
PO_INLINE void settle_health(combat *c, int seat) {
    const po_wide pierced = c->aimed_in[PIERCE][seat], thorns = c->thorns[seat];
    const po_wide credit = c->credit[seat] + c->pierce_sent[seat];
    po_wide healed = value_if_alive(c, HEAL, seat) +
                     percentage(c, credit, value_of(c, LEECH_PCT, seat), "health leeched");
    po_wide caused = c->s->caused[seat][c->v] += credit;
    refuse_where(c, any_out_of_range(c->credit[seat], po_abs(credit), po_abs(pierced), thorns),
                 "one player's damage in a round");
    refuse_where(c, po_abs(caused) > MOST_IN_A_GAME, "the damage caused in a game");
    c->health[seat] += healed - pierced - thorns;
    PO_TELL(c->batch, pierced != 0, "  Seat %d is pierced for %d", seat + 1, pierced[0]);
    PO_TELL(c->batch, thorns > 0, "  Seat %d suffers %d from thorns", seat + 1, thorns[0]);
    PO_TELL(c->batch, credit != 0, "  Seat %d is credited with %d damage", seat + 1, credit[0]);
    PO_TELL(c->batch, healed != 0, "  Seat %d %s %d", seat + 1, healed[0] > 0 ? "heals" : "bleeds",
            po_abs(healed)[0]);
}

/* Step 8: a player at 0 health or less spends their first unused revive, or else dies. Returns the
 * lanes in which they die. */
PO_INLINE po_mask revive_or_die(combat *c, int seat) {
    const auction_rules *rules = c->rules;
    po_mask dying = is_alive(c, seat) & (c->health[seat] < 1);
    for (int usable = rules->actives; usable < rules->usables; usable++) {
        const power *saviour = usable_power(rules, usable);
        po_wide *uses = &c->s->uses[usable * rules->players + seat][c->v];
        po_mask saved = dying & (*uses > 0);
        po_decrement_if(uses, saved);
        po_clear_if(&dying, saved);
        po_set_if(&c->health[seat], po_all(saviour->revive), saved);
        PO_TELL(c->batch, saved, "  Seat %d falls, but %s brings it back with %d health", seat + 1,
                saviour->name, saviour->revive);
    }
    PO_TELL(c->batch, dying, "  Seat %d dies", seat + 1);
    return dying;
}

PO_INLINE void collect_bounty_and_carry(combat *c, int seat, po_mask dies, po_wide deaths) {
    /* Step 8: survivors gain their bounty for each death. */
    const po_mask survives = is_alive(c, seat) & ~dies;
    const po_wide bounty = po_only_if(value_of(c, BOUNTY, seat) * deaths, survives);
    /* Step 9: the carry is bank_pct of the unspent energy, less sap. */
    po_wide carry = percentage(c, c->unspent[seat], value_of(c, BANK_PCT, seat), "banked energy") -
                    c->aimed_in[SAP][seat];
    /* The dead have 0 health. A negative bounty leaves a survivor at least 1. */
    po_wide health = po_only_if(c->health[seat], ~dies) + bounty;
    refuse_where(c, po_max(health, c->health[seat]) > MOST_AMOUNT, "a player's health");
    c->s->health[seat][c->v] = po_select(survives, po_max(health, po_all(1)), health);
    c->s->energy[seat][c->v] = po_only_if(carry, survives);
    PO_TELL(c->batch, bounty != 0, "  Seat %d collects a bounty of %d", seat + 1, bounty[0]);
}

/* Each step ends for all players before the next begins. */
static void fight(combat *c) {
    const int players = c->rules->players;
    po_wide deaths = {0};
    po_mask dies[MOST_PLAYERS];
    c->effects_cast = 0;
    for (int seat = 0; seat < players; seat++) pay_burn_and_defence(c, seat);
    for (int active = 0; active < c->rules->actives; active++)
        if (c->actives_cast >> active & 1) cast_power(c, active);
    for (int effect = DAMAGE + 1; effect < EFFECTS; effect++)
        if (c->rules->sent_to_all[effect]) aim_at_all(c, effect);
    find_exposures(c);
    for (int seat = 0; seat < players; seat++) deal_hits(c, seat);
    for (int seat = 0; seat < players; seat++) defend(c, seat, players);
    /* The attackers share the credit for what is taken, and thorns for what is blocked. */
    share_among_attackers(c, c->taken, c->credit);
    share_among_attackers(c, c->thrown_back, c->thorns);
    for (int seat = 0; seat < players; seat++) settle_health(c, seat);
    for (int seat = 0; seat < players; seat++) {
        dies[seat] = revive_or_die(c, seat);
        po_increment_if(&deaths, dies[seat]);
    }
    for (int seat = 0; seat < players; seat++)
        collect_bounty_and_carry(c, seat, dies[seat], deaths);
}

static unsigned find_actives_cast(table t) {
    unsigned found = 0;
    for (int active = 0; active < t.rules->actives; active++)
        for (int seat = 0; seat < t.rules->players && !(found >> active & 1); seat++)
            found |= (unsigned)po_any_nonzero(t.s->sealed[seat][t.rules->field.cast + active],
                                              t.batch->vectors)
                     << active;
    return found;
}

const char *carry_out_orders(table t) {
    combat c;
    c.rules = t.rules;
    c.batch = t.batch;
    c.s = t.s;
    c.round = t.at->round;
    c.actives_cast = find_actives_cast(t);
    c.too_large = NULL;
    c.too_large_in = po_all(0);
    for (c.v = 0; c.v < (PO_LANES == 1 ? 1 : t.batch->vectors); c.v++) {
        if (po_any(t.batch->playing[c.v])) fight(&c);
        if (!c.too_large) continue;
        PO_EACH (v, t.batch) t.s->too_large[v] = c.too_large_in & po_when(v == c.v);
        break;
    }
    return c.too_large;
}
