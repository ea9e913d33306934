/* The last two players. Each can work out what would happen if both attacked with everything. */
#include "strategy.h"

typedef struct {
    po_wide energy, health, cover, leech_pct, revive, caused;
    po_wide value[EFFECTS]; /* of those that change a blow, after casting all that is of use */
    po_wide uses[MOST_IN_POOL];
} duellist;

/* x * percent / 100, nearly, for x up to MOST_AMOUNT. It stops at four times x, or at that limit.
 */
PO_INLINE po_wide times_percent(po_wide x, po_wide percent) {
    const po_wide factor = po_clamp(percent, po_all(0), po_all(399)) * 164;
    return po_min(po_high_product(at_least_0(x) << 2, factor), po_all(MOST_AMOUNT));
}

/* Starts from nothing. */
PO_INLINE void clear(const strategy *plan, duellist *d) {
    d->energy = d->health = d->cover = d->leech_pct = d->revive = d->caused = po_all(0);
    d->value[ATTACK_PCT] = d->value[TAKEN_PCT] = po_all(100);
    d->value[DAMAGE] = d->value[PIERCE] = d->value[WEAKEN] = po_all(0);
    for (int i = 0; i < plan->duel_powers; i++) d->uses[i] = po_all(0);
}

/* In those lanes, the duellist is that seat. */
PO_INLINE void take_seat(const strategy *plan, const situation *now, int seat, po_mask lanes,
                         duellist *d) {
    po_add_if(&d->energy, seen(now, SEE_ENERGY, seat), lanes);
    po_add_if(&d->health, seen(now, SEE_HEALTH, seat) + seen(now, SEE_PASSIVE + HEAL, seat), lanes);
    po_add_if(&d->cover,
              seen(now, SEE_PASSIVE + ARMOR, seat) +
                  at_least_0(seen(now, SEE_PASSIVE + SHIELD, seat)),
              lanes);
    po_add_if(&d->leech_pct, seen(now, SEE_PASSIVE + LEECH_PCT, seat), lanes);
    po_add_if(&d->caused, seen(now, SEE_CAUSED, seat), lanes);
    po_add_if(&d->value[ATTACK_PCT], seen(now, SEE_PASSIVE + ATTACK_PCT, seat), lanes);
    po_add_if(&d->value[TAKEN_PCT], seen(now, SEE_PASSIVE + TAKEN_PCT, seat), lanes);
    po_add_if(&d->value[DAMAGE], seen(now, SEE_PASSIVE + ATTACK_FLAT, seat), lanes);
    for (int i = 0; i < plan->duel_powers; i++)
        po_add_if(&d->uses[i], seen(now, SEE_USES, plan->duel_power[i] * now->players + seat),
                  lanes);
}

static bool changes_a_blow(int effect) {
    return effect == ATTACK_PCT || effect == TAKEN_PCT || effect == DAMAGE || effect == PIERCE ||
           effect == WEAKEN;
}

PO_INLINE void use_powers(const strategy *plan, duellist *d) {
    for (int i = 0; i < plan->duel_powers; i++) {
        const power *owned = usable_power(plan->rules, plan->duel_power[i]);
        if (plan->duel_power[i] >= plan->rules->actives) {
            po_set_if(&d->revive, po_all(owned->revive), d->uses[i] > 0);
            continue;
        }
        const po_mask casts = (d->uses[i] > 0) & (d->energy >= po_all(owned->energy_cost));
        po_subtract_if(&d->energy, po_all(owned->energy_cost), casts);
        po_subtract_if(&d->health, po_all(owned->health_cost), casts);
        for (int k = 0; k < owned->effects; k++)
            if (changes_a_blow(owned->effect[k]))
                po_add_if(&d->value[owned->effect[k]], po_all(owned->amount[k]), casts);
    }
}

void plan_duels(strategy *plan) {
    const auction_rules *rules = plan->rules;
    for (int usable = 0; usable < rules->usables; usable++) {
        const cast_worth *worth = &plan->casts[usable];
        if (usable >= rules->actives || worth->fixed + worth->of_energy * rules->health / 100 > 0)
            plan->duel_power[plan->duel_powers++] = usable;
    }
}

/* What the victim takes from an attack with everything, if it raises no shields. */
PO_INLINE po_wide full_blow(const duellist *attacker, const duellist *victim) {
    const po_wide attack =
        times_percent(attacker->energy, attacker->value[ATTACK_PCT] - victim->value[WEAKEN]);
    const po_wide hit = po_min(attack + attacker->value[DAMAGE], po_all(MOST_AMOUNT));
    return at_least_0(times_percent(hit, victim->value[TAKEN_PCT]) - victim->cover) +
           attacker->value[PIERCE];
}

PO_INLINE po_wide health_after(const duellist *d, po_wide dealt, po_wide taken) {
    const po_wide health = d->health + times_percent(dealt, d->leech_pct) - taken;
    return po_select(health > 0, health, d->revive);
}

po_wide shields_in_duel(const strategy *plan, const situation *now, po_mask is_duel) {
    duellist own, foe;
    clear(plan, &own);
    clear(plan, &foe);
    take_seat(plan, now, now->own, po_when(true), &own);
    for (int seat = 0; seat < now->players; seat++)
        if (po_any(now->opponent[seat] & is_duel))
            take_seat(plan, now, seat, now->opponent[seat], &foe);
    use_powers(plan, &own);
    use_powers(plan, &foe);
    const po_wide dealt = full_blow(&own, &foe), taken = full_blow(&foe, &own);
    const po_wide own_left = health_after(&own, dealt, taken);
    const po_wide foe_left = health_after(&foe, taken, dealt);
    const po_mask wins = po_select((own_left | foe_left) == 0,
                                   own.caused - foe.caused >= taken - dealt, own_left >= foe_left);
    return po_only_if(po_min(at_least_0(taken - foe.value[PIERCE]), now->energy), ~wins);
}
