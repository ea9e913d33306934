/* Rules and agents see nothing of their parameters but what they compiled from them. Equal bytes
 * there prove that two scenarios play alike, which no number of games could. */
#include "experiments/sensitivity/sensitivity.h"

#include <string.h>

/* A scenario's bytes may hold the addresses of its rules and of its rows' names. This maps each to
 * the other scenario's address for the same thing. */
static GHashTable *counterparts(const po_scenario *one, const po_scenario *other) {
    GHashTable *pairs = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(pairs, one->rules, other->rules);
    for (const po_parameter *table = one->game->parameters; table && table->name; table++) {
        if (table->type != PO_TABLE) continue;
        int rows = MIN(po_length(one->values, table->name), po_length(other->values, table->name));
        for (int row = 0; row < rows; row++) {
            const char *column = table->columns[0].name;
            const char *own = po_text(po_row(one->values, table->name, row), column);
            const char *twin = po_text(po_row(other->values, table->name, row), column);
            if (strcmp(own, twin) == 0) g_hash_table_insert(pairs, (void *)own, (void *)twin);
        }
    }
    return pairs;
}

static bool same_bytes(const char *one, const char *other, size_t size, GHashTable *pairs) {
    for (size_t at = 0; at < size; at += sizeof(void *)) {
        const void *own = NULL, *twin = NULL;
        memcpy((void *)&own, one + at, MIN(size - at, sizeof(void *)));
        memcpy((void *)&twin, other + at, MIN(size - at, sizeof(void *)));
        if (own != twin && (!twin || g_hash_table_lookup(pairs, own) != twin)) return false;
    }
    return true;
}

bool po_compiled_alike(const po_scenario *one, const po_scenario *other) {
    const int seats = one->schema.layout.seats;
    if (one->game != other->game || seats != other->schema.layout.seats) return false;
    g_autoptr(GHashTable) pairs = counterparts(one, other);
    bool alike = same_bytes(one->rules, other->rules, one->game->rules_size, pairs);
    for (int seat = 0; alike && seat < seats; seat++) {
        const po_strategy *own = one->seats[seat], *twin = other->seats[seat];
        const po_agent *agent = own->code.by_isa[PO_ISA_SCALAR];
        alike = agent == twin->code.by_isa[PO_ISA_SCALAR] &&
                same_bytes(own->plan, twin->plan, agent->plan_size, pairs);
    }
    return alike;
}
