/* The table of powers: its columns, what makes a row unplayable, and grants. */
#include "state.h"

#include <stdlib.h>

enum { REVIVE = EFFECTS, MOST_IN_CELL = 500, MOST_GRANTED_COPIES = 100 };

#define EFFECT_CHOICES                                                                    \
    "energy/attack_flat/attack_pct/taken_pct/shield/shield_pct/armor/thorns_pct/tax_pct/" \
    "heal/leech_pct/bounty/bank_pct/damage/pierce/break/weaken/sap/revive"

const char *const effect_names[EFFECTS] = {
    "energy",   "attack_flat", "attack_pct", "taken_pct", "shield",    "shield_pct",
    "armor",    "thorns_pct",  "tax_pct",    "heal",      "leech_pct", "bounty",
    "bank_pct", "damage",      "pierce",     "break",     "weaken",    "sap"};

static const char *const pool_names[POOLS] = {"major", "good", "bad"};

const po_parameter power_columns[] = {
    {"name", PO_TEXT, .help = "what the power is called"},
    {"pool", PO_CHOICE, .choices = "major/good/bad",
     .help = "major powers are sold; good and bad minor ones are drawn"},
    {"timing", PO_CHOICE, .choices = "passive/active", .help = "always at work, or only when cast"},
    {"target", PO_CHOICE, .choices = "self/one/all",
     .help = "who suffers its damage, pierce, break, weaken and sap"},
    {"energy_cost", PO_INT, "0", 0, MOST_IN_CELL, .help = "energy for each cast"},
    {"health_cost", PO_INT, "0", 0, MOST_IN_CELL, .help = "health for each cast"},
    {"uses", PO_INT, "0", 0, MOST_ROUNDS, .help = "casts in a game; 0 means no limit"},
    {"effect1", PO_CHOICE, "", .choices = EFFECT_CHOICES, .help = "what it does"},
    {"amount1", PO_INT, "", -MOST_IN_CELL, MOST_IN_CELL, .help = "the size of effect1"},
    {"effect2", PO_CHOICE, "", .choices = EFFECT_CHOICES, .help = "what else it does"},
    {"amount2", PO_INT, "", -MOST_IN_CELL, MOST_IN_CELL, .help = "the size of effect2"},
    {0},
};

static po_status read_effect(power *read, const po_values *row, const char *effect_column,
                             const char *amount_column, po_error *error) {
    const bool has_amount = po_is_set(row, amount_column);
    const int effect = po_int(row, effect_column), amount = po_int(row, amount_column);
    if (!po_is_set(row, effect_column))
        return has_amount && amount != 0
                   ? po_refuse_cell(row, effect_column, error, "%s has an amount without an effect",
                                    read->name)
                   : PO_OK;
    if (!has_amount)
        return po_refuse_cell(row, amount_column, error, "%s has an effect without an amount",
                              read->name);
    if (effect == REVIVE) {
        if (read->active || po_int(row, "pool") != MAJOR || read->uses != 1 || amount < 1)
            return po_refuse_cell(row, effect_column, error,
                                  "%s revives, so it must be a passive major power with 1 use and "
                                  "an amount above 0",
                                  read->name);
        read->revive += amount;
        return PO_OK;
    }
    if (effect >= FIRST_AIMED && read->target == AT_SELF)
        return po_refuse_cell(row, "target", error,
                              "%s has %s, which is aimed, so its target cannot be self", read->name,
                              effect_names[effect]);
    if (effect == ENERGY && read->active)
        return po_refuse_cell(row, effect_column, error,
                              "%s is active, but only a passive power can give energy", read->name);
    read->effect[read->effects] = effect;
    read->amount[read->effects++] = amount;
    return PO_OK;
}

static po_status read_power(auction_rules *rules, const po_values *row, int index,
                            po_error *error) {
    const int pool = po_int(row, "pool");
    if (rules->pool_size[pool] == MOST_IN_POOL)
        return po_refuse_cell(row, "pool", error, "the %s pool holds at most %d powers",
                              pool_names[pool], MOST_IN_POOL);
    power *read = &rules->pool[pool][rules->pool_size[pool]++];
    *read = (power){.name = po_text(row, "name"),
                    .row = index,
                    .active = po_int(row, "timing") == 1,
                    .target = po_int(row, "target"),
                    .energy_cost = po_int(row, "energy_cost"),
                    .health_cost = po_int(row, "health_cost"),
                    .uses = po_int(row, "uses")};
    if (read->active && pool != MAJOR)
        return po_refuse_cell(row, "timing", error, "%s is a minor power, so it cannot be active",
                              read->name);
    if (!read->active && read->target == AT_ONE)
        return po_refuse_cell(row, "target", error,
                              "%s is passive, so its target must be self or all", read->name);
    PO_TRY(read_effect(read, row, "effect1", "amount1", error));
    PO_TRY(read_effect(read, row, "effect2", "amount2", error));
    for (int i = 0; i < read->effects; i++) {
        if (read->effect[i] < FIRST_AIMED || read->target != AT_ALL) continue;
        rules->sent_to_all[read->effect[i]] = true;
        rules->passive_sent_to_all |= !read->active;
    }
    return PO_OK;
}

static void list_usable_powers(auction_rules *rules) {
    for (int major = 0; major < rules->pool_size[MAJOR]; major++)
        if (rules->pool[MAJOR][major].active) rules->usable[rules->usables++] = major;
    rules->actives = rules->usables;
    for (int major = 0; major < rules->pool_size[MAJOR]; major++)
        if (rules->pool[MAJOR][major].revive) rules->usable[rules->usables++] = major;
}

static void lay_out_orders(auction_rules *rules) {
    order_fields *field = &rules->field;
    field->cast = field->purge + rules->pool_size[BAD];
    field->burn = field->cast + rules->actives;
    field->defend = field->burn + 1;
    field->attack = field->defend + 1;
    field->keep_bad = field->attack + rules->players;
    field->keep_good = field->keep_bad + 1;
    field->give = field->keep_good + 1;
    field->count = field->give + 1;
    for (int active = 0; active < rules->actives; active++) {
        const power *cast = usable_power(rules, active);
        for (int i = 0; i < cast->effects; i++) {
            if (cast->effect[i] != DAMAGE || cast->target != AT_ONE) continue;
            rules->damage_cast[rules->damage_casts].field = field->cast + active;
            rules->damage_cast[rules->damage_casts++].amount = cast->amount[i];
        }
    }
}

po_status read_powers(auction_rules *rules, const po_values *values, po_error *error) {
    for (int row = 0; row < po_length(values, "powers"); row++)
        PO_TRY(read_power(rules, po_row(values, "powers", row), row, error));
    list_usable_powers(rules);
    lay_out_orders(rules);
    return PO_OK;
}

int effect_size(const power *of, int effect) {
    int size = 0;
    for (int i = 0; i < of->effects; i++) size += of->effect[i] == effect ? abs(of->amount[i]) : 0;
    return size;
}

/* Works out until which round an effect cannot pass MOST_EFFECT, so that play need not check it. */
static po_status bound_effect(auction_rules *rules, int effect, po_error *error) {
    int granted[MOST_PLAYERS] = {0}, most_granted = 0, growth = 0;
    for (int major = 0; major < rules->pool_size[MAJOR]; major++)
        rules->major_reach[effect] += effect_size(&rules->pool[MAJOR][major], effect);
    for (int pool = GOOD; pool <= BAD; pool++) {
        int largest = 0;
        for (int minor = 0; minor < rules->pool_size[pool]; minor++) {
            const int size = effect_size(&rules->pool[pool][minor], effect);
            if (size > largest) largest = size;
            for (int seat = 0; seat < rules->players; seat++) {
                granted[seat] += size * rules->pool[pool][minor].granted[seat];
                if (granted[seat] > most_granted) most_granted = granted[seat];
            }
        }
        growth += largest * rules->players;
    }
    const int room = MOST_EFFECT - rules->major_reach[effect] - most_granted;
    if (room < 0)
        return PO_REFUSE(error, "the major and granted powers add up to more than %d %s",
                         MOST_EFFECT, effect_names[effect]);
    if (growth > 0 && rules->minors_from + room / growth < rules->last_safe_round)
        rules->last_safe_round = rules->minors_from + room / growth;
    return PO_OK;
}

static po_status declare_power(auction_rules *rules, int pool, int index, po_schema *schema,
                               po_error *error) {
    static const char *const helps[POOLS] = {
        "a major power, held before the auction; it may still be on offer",
        "a good minor power, held from the start", "a bad minor power, held from the start"};
    power *thing = &rules->pool[pool][index];
    const int most = pool == MAJOR ? 1 : MOST_GRANTED_COPIES;
    po_grant grants[PO_MAX_SEATS];
    po_declare_thing(schema,
                     &(po_thing){thing->name, helps[pool], .tracked = pool == MAJOR,
                                 .owners = PO_COLUMN(state, owners) + index},
                     grants);
    for (int seat = 0; seat < rules->players; seat++) {
        const long long health = (long long)rules->first_health[seat] - grants[seat].price;
        if (grants[seat].count > most)
            return PO_REFUSE(error, "seat %d is granted %s %d times, but can hold at most %d",
                             seat + 1, thing->name, grants[seat].count, most);
        if (health < 1 || health > MOST_AMOUNT)
            return PO_REFUSE(error,
                             "the price of %s leaves seat %d with %lld health; it needs 1 to %d",
                             thing->name, seat + 1, health, MOST_AMOUNT);
        thing->granted[seat] = grants[seat].count;
        rules->first_health[seat] = (int)health;
        if (pool == BAD && grants[seat].count > 0) rules->purges_from = 1;
    }
    return PO_OK;
}

po_status declare_powers(auction_rules *rules, po_schema *schema, po_error *error) {
    rules->purges_from = (rules->minors_from > 0 ? rules->minors_from : rules->rounds) + 1;
    for (int pool = 0; pool < POOLS; pool++)
        for (int index = 0; index < rules->pool_size[pool]; index++)
            PO_TRY(declare_power(rules, pool, index, schema, error));
    rules->last_safe_round = rules->rounds;
    for (int effect = 0; effect < EFFECTS; effect++) PO_TRY(bound_effect(rules, effect, error));
    return PO_OK;
}
