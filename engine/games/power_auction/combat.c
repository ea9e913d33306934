/* Steps 2 to 9 of a round, from paying for the orders to the carry, one vector at a time. */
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

    po_wide hit[MOST_PLAYERS][MOST_PLAYERS]; /* by attacker, then target */
    po_wide incoming[MOST_PLAYERS], unspent[MOST_PLAYERS];
    po_wide health[MOST_PLAYERS], credit[MOST_PLAYERS], thorns[MOST_PLAYERS];
    po_wide aimed_in[EFFECTS - PIERCE][MOST_PLAYERS];
    po_wide opponents;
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
    if (__builtin_expect(po_any(po_high_product(x, percent) != 0), 0))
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

/* The sum over a living player's passive powers and the active ones cast this round. */
PO_INLINE po_wide value_of(const combat *c, int effect, int seat) {
    const effect_sources *casts = &c->rules->cast_sources[effect];
    po_wide value = c->s->passive[effect][seat][c->v] & is_alive(c, seat);
    for (int i = 0; i < casts->count; i++)
        value +=
            po_min(ordered(c, seat, casts->of[i].field), po_all(1)) * po_all(casts->of[i].amount);
    return value;
}

/* How much of an aimed effect a player sends to every opponent alike. */
PO_INLINE po_wide aimed_at_all(const combat *c, int effect, int seat) {
    const effect_sources *casts = &c->rules->cast_sources[effect];
    po_wide value = {0};
    if (c->rules->auras) value = c->s->passive[effect][seat][c->v] & is_alive(c, seat);
    for (int i = 0; i < casts->count; i++)
        if (!casts->of[i].at_one)
            value += ordered(c, seat, casts->of[i].field) * po_all(casts->of[i].amount);
    return value;
}

PO_INLINE po_wide aimed_in(const combat *c, int effect, int seat) {
    return c->aimed_in[effect - PIERCE][seat];
}

static void purge(combat *c, int seat) {
    const auction_rules *rules = c->rules;
    po_wide purged = {0};
    for (int bad = 0; bad < rules->pool_size[BAD]; bad++)
        purged += ordered(c, seat, rules->field.purge + bad);
    if (!po_any(purged != 0)) return;
    for (int bad = 0; bad < rules->pool_size[BAD]; bad++) {
        po_wide copies = ordered(c, seat, rules->field.purge + bad);
        c->s->bad[bad * rules->players + seat][c->v] -= copies;
        add_effects(c->s, &rules->pool[BAD][bad], seat, c->v, -copies);
    }
    c->s->purges[c->v] += purged;
    c->health[seat] -= purged * po_all(rules->purge_cost);
}

static void pay_costs(combat *c, int seat) {
    const auction_rules *rules = c->rules;
    const po_wide burnt = ordered(c, seat, rules->field.burn);
    po_wide health = c->s->health[seat][c->v] - burnt;
    po_wide energy = c->s->energy[seat][c->v] + burnt - ordered(c, seat, rules->field.defend);
    for (int active = 0; active < rules->actives; active++) {
        const power *cast = usable_power(rules, active);
        po_wide casts = po_min(ordered(c, seat, rules->field.cast + active), po_all(1));
        energy -= casts * po_all(cast->energy_cost);
        health -= casts * po_all(cast->health_cost);
        if (cast->uses) c->s->uses[active * rules->players + seat][c->v] -= casts;
    }
    c->health[seat] = health;
    c->unspent[seat] = energy; /* until the attacks are paid for */
    c->incoming[seat] = c->thorns[seat] = po_all(0);
    if (c->round >= rules->purges_from) purge(c, seat);
}

/* Adds up what each player receives of an aimed effect other than damage. */
PO_INLINE void aim(combat *c, int effect, int players) {
    const effect_sources *casts = &c->rules->cast_sources[effect];
    po_wide sent[MOST_PLAYERS], from_all = {0};
    for (int seat = 0; seat < players; seat++)
        from_all += sent[seat] = aimed_at_all(c, effect, seat);
    for (int target = 0; target < players; target++) {
        po_wide received = (from_all - sent[target]) & is_alive(c, target);
        for (int i = 0; i < casts->count; i++) {
            if (!casts->of[i].at_one) continue;
            po_wide casters = {0};
            for (int seat = 0; seat < players; seat++)
                casters -= ordered(c, seat, casts->of[i].field) == po_all(target + 1);
            received += casters * po_all(casts->of[i].amount);
        }
        c->aimed_in[effect - PIERCE][target] = received;
    }
}

PO_INLINE po_wide pierce_dealt(const combat *c, int seat) {
    const effect_sources *casts = &c->rules->cast_sources[PIERCE];
    po_wide dealt = aimed_at_all(c, PIERCE, seat) * c->opponents;
    for (int i = 0; i < casts->count; i++)
        if (casts->of[i].at_one)
            dealt += (ordered(c, seat, casts->of[i].field) > 0) & po_all(casts->of[i].amount);
    return dealt;
}

/* Step 3, for one attacker. */
PO_INLINE void strike(combat *c, int seat, int players, const po_wide *exposure) {
    const effect_sources *casts = &c->rules->cast_sources[DAMAGE];
    const int attacks = c->rules->field.attack;
    const po_wide might = positive(100 + value_of(c, ATTACK_PCT, seat) - aimed_in(c, WEAKEN, seat));
    const po_wide damage_to_all = aimed_at_all(c, DAMAGE, seat);
    po_wide largest = po_all(1), spent = {0}, flat = value_of(c, ATTACK_FLAT, seat);
    for (int target = 0; target < players; target++) {
        largest = po_max(largest, ordered(c, seat, attacks + target));
        spent += ordered(c, seat, attacks + target);
    }
    c->unspent[seat] -= spent;
    for (int target = 0; target < players; target++) {
        if (target == seat) continue;
        po_wide attack = ordered(c, seat, attacks + target), damage = damage_to_all;
        po_wide bonus = flat & (attack == largest);
        flat -= bonus;
        for (int i = 0; i < casts->count; i++)
            if (casts->of[i].at_one)
                damage += (ordered(c, seat, casts->of[i].field) == po_all(target + 1)) &
                          po_all(casts->of[i].amount);
        damage += hundredths(c, positive(attack + bonus), might, 50, "a hit");
        po_wide hit = hundredths(c, positive(damage), exposure[target], 50, "a hit");
        c->hit[seat][target] = hit;
        c->incoming[target] += hit;
        PO_TELL(c->batch, hit > 0, "  Seat %d hits seat %d for %d", seat + 1, target + 1, hit[0]);
    }
}

/* Step 5: those who hit `seat` share an amount in proportion to their hits. */
PO_INLINE void share_among_attackers(combat *c, int seat, int players, po_wide amount,
                                     po_wide *shares) {
    if (!po_any(amount > 0)) return;
    const sharing shared = share_out(amount, c->incoming[seat]);
    for (int attacker = 0; attacker < players; attacker++)
        if (attacker != seat) shares[attacker] += share_of(&shared, c->hit[attacker][seat]);
}

/* Steps 4 to 6, for one defender. */
PO_INLINE void defend(combat *c, int seat, int players) {
    const po_wide incoming = c->s->incoming[seat][c->v] = c->incoming[seat];
    po_wide raised = pct(c, ordered(c, seat, c->rules->field.defend) + value_of(c, SHIELD, seat),
                         100 + value_of(c, SHIELD_PCT, seat), "a player's shields");
    po_wide shields = positive(raised - aimed_in(c, BREAK, seat));
    po_wide blocked = po_min(incoming, shields);
    po_wide taken = positive(incoming - blocked - value_of(c, ARMOR, seat));
    po_wide rate = positive(po_all(c->rules->shield_tax[c->round]) + value_of(c, TAX_PCT, seat));
    po_wide tax = hundredths(c, shields - blocked, rate, 99, "the shield tax");
    refuse_where(c, incoming > MOST_INCOMING, "the damage aimed at one player");
    share_among_attackers(c, seat, players, taken, c->credit);
    share_among_attackers(c, seat, players,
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
    const po_wide pierced = aimed_in(c, PIERCE, seat), thorns = c->thorns[seat];
    const po_wide piercing = pierce_dealt(c, seat), credit = c->credit[seat] + piercing;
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
                    aimed_in(c, SAP, seat);
    po_wide health = (c->health[seat] & ~dies) + bounty;
    refuse_where(c, po_max(health, c->health[seat]) > MOST_AMOUNT, "a player's health");
    c->s->health[seat][c->v] = po_select(survives, po_max(health, po_all(1)), health);
    c->s->energy[seat][c->v] = carry & survives;
    PO_TELL(c->batch, bounty != 0, "  Seat %d collects a bounty of %d", seat + 1, bounty[0]);
}

static void fight(combat *c) {
    const int players = c->rules->players;
    po_wide exposure[MOST_PLAYERS], deaths = {0};
    po_mask dies[MOST_PLAYERS];
    c->opponents = po_bit_count(c->s->living[c->v]) - 1;
    for (int seat = 0; seat < players; seat++) {
        pay_costs(c, seat);
        exposure[seat] = positive(100 + value_of(c, TAKEN_PCT, seat)) & is_alive(c, seat);
        c->credit[seat] = po_all(0);
    }
    for (int effect = PIERCE; effect < EFFECTS; effect++) aim(c, effect, players);
    for (int seat = 0; seat < players; seat++) strike(c, seat, players, exposure);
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
