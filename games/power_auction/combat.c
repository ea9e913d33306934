/* A round from the casts to the carry, one vector at a time. Steps are numbered as in the manual.
 */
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
    const char *too_large;

    unsigned boosted; /* a bit for each effect whose `boost`, from this round's casts, is set */
    po_wide boost[EFFECTS][MOST_PLAYERS], aimed_in[EFFECTS][MOST_PLAYERS];
    po_wide hit[MOST_PLAYERS][MOST_PLAYERS]; /* by attacker, then target */
    po_wide exposure[MOST_PLAYERS], most_exposure;
    po_wide health[MOST_PLAYERS], unspent[MOST_PLAYERS];
    po_wide credit[MOST_PLAYERS], piercing[MOST_PLAYERS], thorns[MOST_PLAYERS];
} combat;

static __attribute__((noinline, cold)) void give_up(combat *c, po_mask lanes,
                                                    const char *quantity) {
    if (c->too_large) return;
    c->too_large = quantity;
    PO_EACH (v, c->batch) c->s->too_large[v] = lanes & po_when(v == c->v);
}

PO_INLINE void refuse_where(combat *c, po_mask too_large, const char *quantity) {
    if (__builtin_expect(po_any(too_large), 0)) give_up(c, too_large, quantity);
}

static __attribute__((noinline)) po_wide checked_hundredths(combat *c, po_wide x, po_wide percent,
                                                            int rounding, const char *quantity) {
    po_wide result = large_hundredths(x, percent, rounding);
    refuse_where(c, result > MOST_AMOUNT, quantity);
    return result;
}

/* Neither factor is negative. */
PO_INLINE po_wide hundredths(combat *c, po_wide x, po_wide percent, int rounding,
                             const char *quantity) {
    if (__builtin_expect(po_any(po_high_product(x, percent)), 0))
        return checked_hundredths(c, x, percent, rounding, quantity);
    return small_hundredths(x, percent, rounding);
}

PO_INLINE po_wide positive(po_wide x) {
    return po_max(x, po_all(0));
}

PO_INLINE po_wide pct(combat *c, po_wide x, po_wide percent, const char *quantity) {
    return hundredths(c, positive(x), positive(percent), 50, quantity);
}

PO_INLINE po_wide ordered(const combat *c, int seat, int field) {
    return c->s->sealed[seat][field][c->v];
}

PO_INLINE po_mask is_alive(const combat *c, int seat) {
    return c->s->alive[seat][c->v];
}

/* A seat's passive powers and casts together. Of an aimed effect, what goes to every opponent. */
PO_INLINE po_wide value_of(const combat *c, int effect, int seat) {
    po_wide value = {0};
    if (effect < FIRST_AIMED || c->rules->auras)
        value = c->s->passive[effect][seat][c->v] & is_alive(c, seat);
    return c->boosted >> effect & 1 ? value + c->boost[effect][seat] : value;
}

static void take_stock(combat *c, int seat) {
    const auction_rules *rules = c->rules;
    const po_wide burnt = ordered(c, seat, rules->field.burn);
    c->health[seat] = c->s->health[seat][c->v] - burnt;
    c->unspent[seat] = c->s->energy[seat][c->v] + burnt - ordered(c, seat, rules->field.defend);
    c->credit[seat] = c->piercing[seat] = c->thorns[seat] = po_all(0);
#pragma GCC unroll 4
    for (int effect = DAMAGE + 1; effect < EFFECTS; effect++) c->aimed_in[effect][seat] = po_all(0);
}

/* How many seats cast a power at each seat. One look-up counts two targets, in four bits each. */
PO_INLINE void count_casters(const combat *c, int field, po_wide casters[MOST_PLAYERS]) {
    static const uint8_t as_count[MOST_PLAYERS / 2][16] = {
        {[1] = 1, 16}, {[3] = 1, 16}, {[5] = 1, 16}, {[7] = 1, 16}};
    po_wide pairs[MOST_PLAYERS / 2] = {{0}};
    for (int seat = 0; seat < c->rules->players; seat++)
        EACH_SEAT (pair, MOST_PLAYERS / 2)
            pairs[pair] += po_look_up(as_count[pair], ordered(c, seat, field));
    EACH_SEAT (target, MOST_PLAYERS)
        casters[target] = target % 2 ? pairs[target / 2] >> 4 : pairs[target / 2] & 15;
}

/* Damage is left for `strike`, which needs it by attacker. */
PO_INLINE void aim_at_one(combat *c, const po_wide *casts, const po_wide *casters, int effect,
                          po_wide amount) {
    const int players = c->rules->players;
    if (effect == DAMAGE) return;
    EACH_SEAT (target, players) c->aimed_in[effect][target] += casters[target] * amount;
    if (effect != PIERCE) return;
    EACH_SEAT (seat, players) c->piercing[seat] += casts[seat] * amount;
}

static void aim_at_all(combat *c, int effect) {
    const int players = c->rules->players;
    const po_wide opponents = po_bit_count(c->s->living[c->v]) - 1;
    po_wide sent[MOST_PLAYERS], from_all = {0};
    for (int seat = 0; seat < players; seat++) from_all += sent[seat] = value_of(c, effect, seat);
    for (int seat = 0; seat < players; seat++) {
        c->aimed_in[effect][seat] += (from_all - sent[seat]) & is_alive(c, seat);
        if (effect == PIERCE) c->piercing[seat] += sent[seat] * opponents;
    }
}

PO_INLINE void boost(combat *c, const po_wide *casts, int effect, po_wide amount) {
    const int players = c->rules->players;
    po_wide *boosts = c->boost[effect];
    if (c->boosted >> effect & 1) {
        EACH_SEAT (seat, players) boosts[seat] += casts[seat] * amount;
    } else {
        EACH_SEAT (seat, players) boosts[seat] = casts[seat] * amount;
    }
    c->boosted |= 1U << effect;
}

static void cast_power(combat *c, int active) {
    const power *cast = usable_power(c->rules, active);
    const int players = c->rules->players, field = c->rules->field.cast + active;
    const po_wide energy_cost = po_all(cast->energy_cost), health_cost = po_all(cast->health_cost);
    po_column *uses = &c->s->uses[active * players];
    po_wide casts[MOST_PLAYERS] = {{0}}, all_casts = {0};
    EACH_SEAT (seat, players) {
        casts[seat] = po_min(ordered(c, seat, field), po_all(1));
        all_casts += casts[seat];
    }
    if (!po_any(all_casts)) return;
    c->s->casts[active][c->v] += all_casts;
    if (cast->energy_cost) {
        EACH_SEAT (seat, players) c->unspent[seat] -= casts[seat] * energy_cost;
    }
    if (cast->health_cost) {
        EACH_SEAT (seat, players) c->health[seat] -= casts[seat] * health_cost;
    }
    if (cast->uses) {
        EACH_SEAT (seat, players) uses[seat][c->v] -= casts[seat];
    }
    po_wide casters[MOST_PLAYERS] = {{0}};
    if (cast->target == AT_ONE) count_casters(c, field, casters);
    for (int i = 0; i < cast->effects; i++) {
        const po_wide amount = po_all(cast->amount[i]);
        if (cast->effect[i] >= FIRST_AIMED && cast->target == AT_ONE)
            aim_at_one(c, casts, casters, cast->effect[i], amount);
        else
            boost(c, casts, cast->effect[i], amount);
    }
}

static void expose(combat *c) {
    c->most_exposure = po_all(0);
    for (int seat = 0; seat < c->rules->players; seat++) {
        c->exposure[seat] = positive(100 + value_of(c, TAKEN_PCT, seat)) & is_alive(c, seat);
        c->most_exposure = po_max(c->most_exposure, c->exposure[seat]);
    }
}

/* Fills in the damage that a player's powers send to each seat, and returns a bound on it. */
PO_INLINE po_wide aim_damage(const combat *c, int seat, po_wide damage[MOST_PLAYERS]) {
    po_wide most = value_of(c, DAMAGE, seat);
    EACH_SEAT (target, MOST_PLAYERS) damage[target] = most;
    for (int bolt = 0; bolt < c->rules->bolts; bolt++) {
        const po_wide chosen = ordered(c, seat, c->rules->bolt_field[bolt]);
        if (!po_any(chosen)) continue;
        const po_wide amount = po_all(c->rules->bolt_damage[bolt]);
        EACH_SEAT (target, MOST_PLAYERS) damage[target] += amount & (chosen == po_all(target + 1));
        most += positive(amount) & (chosen > 0);
    }
    return most;
}

PO_INLINE po_wide small_hit(po_wide attack, po_wide might, po_wide damage, po_wide exposure) {
    return small_hundredths(positive(small_hundredths(attack, might, 50) + damage), exposure, 50);
}

static __attribute__((noinline)) po_wide large_hit(combat *c, po_wide attack, po_wide might,
                                                   po_wide damage, po_wide exposure) {
    return pct(c, pct(c, attack, might, "a hit") + damage, exposure, "a hit");
}

/* Step 3, for one attacker. If its largest possible hit needs no long product, none does. */
static void strike(combat *c, int seat) {
    const int players = c->rules->players;
    po_column *attacks = &c->s->sealed[seat][c->rules->field.attack];
    const po_wide might = positive(100 + value_of(c, ATTACK_PCT, seat) - c->aimed_in[WEAKEN][seat]);
    po_wide largest = po_all(1), spent = {0}, flat = value_of(c, ATTACK_FLAT, seat);
    po_wide damage[MOST_PLAYERS], *hits = c->hit[seat];
    EACH_SEAT (target, players) {
        largest = po_max(largest, attacks[target][c->v]);
        spent += attacks[target][c->v];
    }
    c->unspent[seat] -= spent;
    const po_wide most_attack = largest + positive(flat);
    const po_wide most_damage =
        positive(small_hundredths(most_attack, might, 50) + aim_damage(c, seat, damage));
    const bool small = !po_any(po_high_product(most_attack, might) |
                               po_high_product(most_damage, c->most_exposure));
    EACH_SEAT (target, players) {
        if (target == seat) continue;
        const po_wide bonus = flat & (attacks[target][c->v] == largest);
        const po_wide attack = positive(attacks[target][c->v] + bonus);
        flat -= bonus;
        hits[target] = __builtin_expect(small, 1)
                           ? small_hit(attack, might, damage[target], c->exposure[target])
                           : large_hit(c, attack, might, damage[target], c->exposure[target]);
        PO_TELL(c->batch, hits[target] > 0, "  Seat %d hits seat %d for %d", seat + 1, target + 1,
                hits[target][0]);
    }
    hits[seat] = po_all(0);
}

/* Step 5: those who hit `seat` share an amount in proportion to their hits. */
PO_INLINE void share_among_attackers(combat *c, int seat, po_wide incoming, po_wide amount,
                                     po_wide *shares) {
    const int players = c->rules->players;
    if (!po_any(amount)) return;
    const sharing shared = share_out(amount, incoming);
    EACH_SEAT (attacker, players)
        if (attacker != seat) shares[attacker] += share_of(&shared, c->hit[attacker][seat]);
}

/* Steps 4 to 6, for one defender. */
PO_INLINE void defend(combat *c, int seat, int players) {
    po_wide incoming = {0};
    EACH_SEAT (attacker, players) incoming += c->hit[attacker][seat];
    c->s->incoming[seat][c->v] = incoming;
    po_wide raised = pct(c, ordered(c, seat, c->rules->field.defend) + value_of(c, SHIELD, seat),
                         100 + value_of(c, SHIELD_PCT, seat), "a player's shields");
    po_wide shields = positive(raised - c->aimed_in[BREAK][seat]);
    po_wide blocked = po_min(incoming, shields);
    po_wide taken = positive(incoming - blocked - value_of(c, ARMOR, seat));
    po_wide rate = positive(po_all(c->rules->shield_tax[c->round]) + value_of(c, TAX_PCT, seat));
    po_wide tax = hundredths(c, shields - blocked, rate, 99, "the shield tax");
    refuse_where(c, incoming > MOST_INCOMING, "the damage aimed at one player");
    share_among_attackers(c, seat, incoming, taken, c->credit);
    share_among_attackers(c, seat, incoming,
                          pct(c, blocked, value_of(c, THORNS_PCT, seat), "thorns damage"),
                          c->thorns);
    c->health[seat] -= taken + tax;
    refuse_where(c, (c->s->tax[seat][c->v] += tax) > MOST_IN_A_GAME, "the tax paid in a game");
    PO_TELL(c->batch, incoming > 0, "  Seat %d blocks %d of %d, and takes %d", seat + 1, blocked[0],
            incoming[0], taken[0]);
    PO_TELL(c->batch, tax > 0, "  Seat %d pays %d in tax on %d unused shields", seat + 1, tax[0],
            (shields - blocked)[0]);
}

/* Step 7. */
PO_INLINE void settle_health(combat *c, int seat) {
    const po_wide pierced = c->aimed_in[PIERCE][seat], thorns = c->thorns[seat];
    const po_wide piercing = c->piercing[seat], credit = c->credit[seat] + piercing;
    po_wide healed =
        value_of(c, HEAL, seat) + pct(c, credit, value_of(c, LEECH_PCT, seat), "health leeched");
    po_wide caused = c->s->caused[seat][c->v] += credit;
    po_wide all_bits = c->credit[seat] | po_abs(credit) | po_abs(pierced) | thorns;
    refuse_where(c, (all_bits & ~MOST_AMOUNT) != 0, "one player's damage in a round");
    refuse_where(c, po_abs(caused) > MOST_IN_A_GAME, "the damage caused in a game");
    c->health[seat] += healed - pierced - thorns;
    PO_TELL(c->batch, pierced != 0, "  Seat %d is pierced for %d", seat + 1, pierced[0]);
    PO_TELL(c->batch, thorns > 0, "  Seat %d suffers %d from thorns", seat + 1, thorns[0]);
    PO_TELL(c->batch, credit != 0, "  Seat %d is credited with %d damage", seat + 1, credit[0]);
    PO_TELL(c->batch, healed != 0, "  Seat %d %s %d", seat + 1, healed[0] > 0 ? "heals" : "bleeds",
            po_abs(healed)[0]);
}

/* Step 8. Returns the lanes in which the player dies. */
PO_INLINE po_mask revive_or_die(combat *c, int seat) {
    const auction_rules *rules = c->rules;
    po_mask dying = is_alive(c, seat) & (c->health[seat] < 1);
    for (int usable = rules->actives; usable < rules->usables; usable++) {
        const power *saviour = usable_power(rules, usable);
        po_wide *uses = &c->s->uses[usable * rules->players + seat][c->v];
        po_mask saved = dying & (*uses > 0);
        *uses += saved;
        dying &= ~saved;
        c->health[seat] = po_select(saved, po_all(saviour->revive), c->health[seat]);
        PO_TELL(c->batch, saved, "  Seat %d falls, but %s brings it back with %d health", seat + 1,
                saviour->name, saviour->revive);
    }
    PO_TELL(c->batch, dying, "  Seat %d dies", seat + 1);
    return dying;
}

/* The bounty of step 8, and the carry of step 9. */
PO_INLINE void carry_on(combat *c, int seat, po_mask dies, po_wide deaths) {
    const po_mask survives = is_alive(c, seat) & ~dies;
    const po_wide bounty = value_of(c, BOUNTY, seat) * deaths & survives;
    po_wide carry = pct(c, c->unspent[seat], value_of(c, BANK_PCT, seat), "banked energy") -
                    c->aimed_in[SAP][seat];
    po_wide health = (c->health[seat] & ~dies) + bounty;
    refuse_where(c, po_max(health, c->health[seat]) > MOST_AMOUNT, "a player's health");
    c->s->health[seat][c->v] = po_select(survives, po_max(health, po_all(1)), health);
    c->s->energy[seat][c->v] = carry & survives;
    PO_TELL(c->batch, bounty != 0, "  Seat %d collects a bounty of %d", seat + 1, bounty[0]);
}

static void fight(combat *c) {
    const int players = c->rules->players;
    po_wide deaths = {0};
    po_mask dies[MOST_PLAYERS];
    c->boosted = 0;
    for (int seat = 0; seat < players; seat++) take_stock(c, seat);
    for (int active = 0; active < c->rules->actives; active++) cast_power(c, active);
    for (int effect = DAMAGE + 1; effect < EFFECTS; effect++)
        if (c->rules->sent_to_all[effect]) aim_at_all(c, effect);
    expose(c);
    for (int seat = 0; seat < players; seat++) strike(c, seat);
    for (int seat = 0; seat < players; seat++) defend(c, seat, players);
    for (int seat = 0; seat < players; seat++) settle_health(c, seat);
    for (int seat = 0; seat < players; seat++) deaths -= dies[seat] = revive_or_die(c, seat);
    for (int seat = 0; seat < players; seat++) carry_on(c, seat, dies[seat], deaths);
}

const char *carry_out_orders(table t) {
    combat c;
    c.rules = t.rules;
    c.batch = t.batch;
    c.s = t.s;
    c.round = t.at->round;
    c.too_large = NULL;
    PO_EACH (v, t.batch) {
        c.v = v;
        if (po_any(t.batch->playing[v])) fight(&c);
    }
    return c.too_large;
}
