/* The last two players. Each can work out what would happen if both attacked with everything. */
#include "strategy.h"

typedef struct {
    po_wide energy, attack_pct, damage, pierce, weaken; /* after casting all that is of use */
    po_wide health, cover, taken_pct, leech_pct, revive, caused;
} duellist;

/* One seat's column of a list by seat: its own, or that of the only opponent. */
PO_INLINE po_wide seen_of(const situation *now, bool own, int observation, int list) {
    const int first = list * now->players;
    if (own) return seen(now, observation, first + now->own);
    po_wide found = {0};
    EACH_SEAT (seat, now->players)
        found |= po_only_if(seen(now, observation, first + seat), now->opponent[seat]);
    return found;
}

/* x * percent / 100, nearly, for x up to MOST_AMOUNT. It stops at four times x, or at that limit.
 */
PO_INLINE po_wide times_percent(po_wide x, po_wide percent) {
    const po_wide factor = po_clamp(percent, po_all(0), po_all(399)) * 164;
    return po_min(po_high_product(at_least_0(x) << 2, factor), po_all(MOST_AMOUNT));
}

PO_INLINE void add_cast(duellist *d, const power *cast, po_mask casts) {
    po_wide *const sums[EFFECTS] = {[ATTACK_PCT] = &d->attack_pct,
                                    [TAKEN_PCT] = &d->taken_pct,
                                    [DAMAGE] = &d->damage,
                                    [PIERCE] = &d->pierce,
                                    [WEAKEN] = &d->weaken};
    po_subtract_if(&d->energy, po_all(cast->energy_cost), casts);
    po_subtract_if(&d->health, po_all(cast->health_cost), casts);
    for (int i = 0; i < cast->effects; i++)
        if (sums[cast->effect[i]]) po_add_if(sums[cast->effect[i]], po_all(cast->amount[i]), casts);
}

PO_INLINE duellist size_up(const strategy *plan, const situation *now, bool own) {
    const auction_rules *rules = plan->rules;
    duellist d = {.energy = seen_of(now, own, SEE_ENERGY, 0),
                  .attack_pct = 100 + seen_of(now, own, SEE_PASSIVE + ATTACK_PCT, 0),
                  .damage = seen_of(now, own, SEE_PASSIVE + ATTACK_FLAT, 0),
                  .health =
                      seen_of(now, own, SEE_HEALTH, 0) + seen_of(now, own, SEE_PASSIVE + HEAL, 0),
                  .cover = seen_of(now, own, SEE_PASSIVE + ARMOR, 0) +
                           at_least_0(seen_of(now, own, SEE_PASSIVE + SHIELD, 0)),
                  .taken_pct = 100 + seen_of(now, own, SEE_PASSIVE + TAKEN_PCT, 0),
                  .leech_pct = seen_of(now, own, SEE_PASSIVE + LEECH_PCT, 0),
                  .caused = seen_of(now, own, SEE_CAUSED, 0)};
    for (int usable = 0; usable < rules->usables; usable++) {
        const power *owned = usable_power(rules, usable);
        const cast_worth *worth = &plan->casts[usable];
        const po_mask has_use = seen_of(now, own, SEE_USES, usable) > 0;
        if (usable >= rules->actives)
            po_set_if(&d.revive, po_all(owned->revive), has_use);
        else if (worth->fixed + worth->of_energy * rules->health / 100 > 0)
            add_cast(&d, owned, has_use & (d.energy >= po_all(owned->energy_cost)));
    }
    return d;
}

/* What the victim takes from an attack with everything, if it raises no shields. */
PO_INLINE po_wide full_blow(const duellist *attacker, const duellist *victim) {
    const po_wide attack = times_percent(attacker->energy, attacker->attack_pct - victim->weaken);
    const po_wide hit = po_min(attack + attacker->damage, po_all(MOST_AMOUNT));
    return at_least_0(times_percent(hit, victim->taken_pct) - victim->cover) + attacker->pierce;
}

PO_INLINE po_wide health_after(const duellist *d, po_wide dealt, po_wide taken) {
    const po_wide health = d->health + times_percent(dealt, d->leech_pct) - taken;
    return po_select(health > 0, health, d->revive);
}

po_wide shields_in_duel(const strategy *plan, const situation *now) {
    const duellist own = size_up(plan, now, true), foe = size_up(plan, now, false);
    const po_wide dealt = full_blow(&own, &foe), taken = full_blow(&foe, &own);
    const po_wide own_left = health_after(&own, dealt, taken);
    const po_wide foe_left = health_after(&foe, taken, dealt);
    const po_mask wins = po_select((own_left | foe_left) == 0,
                                   own.caused - foe.caused >= taken - dealt, own_left >= foe_left);
    return po_only_if(po_min(at_least_0(taken - foe.pierce), now->energy), ~wins);
}
