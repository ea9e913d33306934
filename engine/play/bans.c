#include "engine/play/bans.h"

#include <glib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

static const po_decision_entry *decision_asked(const po_stage *stage) {
    return &stage->scenario->schema.decisions[stage->ask.decision];
}

static int seat_asked(const po_stage *stage, int lane) {
    return stage->ask.seats ? po_lane_get(stage->kernels, stage->ask.seats, lane) : stage->ask.seat;
}

static int lanes_of(const po_stage *stage) {
    return stage->batch.vectors * stage->kernels->vector_lanes;
}

const char *po_name_value(const po_stage *stage, int field, po_legal legal, int32_t value,
                          po_spare_name *spare) {
    const po_field_entry *entry = &decision_asked(stage)->fields[field];
    switch (po_naming_of(&stage->scenario->schema, decision_asked(stage), field)) {
    case PO_LABELLED:
        return po_field_label(&entry->field, stage->ask.role, value);
    case PO_LISTED:
        return stage->scenario->library->name_move(&stage->batch, value, spare);
    case PO_ITEM:
        return value > legal.low ? entry->name : NULL;
    default:
        return NULL;
    }
}

/* A `field` of -1 stands for any. */
static bool applies(const po_stage *stage, const po_ban *ban, int field) {
    return ban->decision == stage->ask.decision && (field < 0 || ban->field == field) &&
           (stage->ask.seats || ban->seat == stage->ask.seat);
}

static bool any_applies(const po_stage *stage, int field) {
    for (int i = 0; i < stage->scenario->ban_count; i++)
        if (applies(stage, &stage->scenario->bans[i], field)) return true;
    return false;
}

static bool is_banned(const po_stage *stage, int lane, int field, po_legal legal, int32_t value) {
    for (int i = 0; i < stage->scenario->ban_count; i++) {
        const po_ban *ban = &stage->scenario->bans[i];
        po_spare_name spare;
        if (applies(stage, ban, field) && ban->seat == seat_asked(stage, lane) &&
            g_strcmp0(po_name_value(stage, field, legal, value, &spare), ban->move) == 0)
            return true;
    }
    return false;
}

bool po_bans_bar(const po_stage *stage, int lane, int field, po_legal legal, int32_t value) {
    if (!is_banned(stage, lane, field, legal, value)) return false;
    for (int32_t other = legal.low; other <= legal.high; other++)
        if (po_legal_allows(legal, other) && !is_banned(stage, lane, field, legal, other))
            return true;
    return false;
}

/* Fills zeroed columns of options. */
static void allow_options(const po_form *form, int field, const po_field *declared,
                          const po_domain *domain, void *options) {
    const po_kernels *kernels = form->stage->kernels;
    for (int lane = 0; lane < lanes_of(form->stage); lane++) {
        if (!po_lane_get(kernels, form->ask->who, lane)) continue;
        const po_legal legal = po_legal_in_lane(kernels, lane, declared, domain);
        for (int32_t value = legal.low; value <= legal.high; value++) {
            if (!po_legal_allows(legal, value) ||
                po_bans_bar(form->stage, lane, field, legal, value))
                continue;
            void *bits = po_column_at(kernels, options, value / PO_COLUMN_OPTIONS);
            po_lane_set(kernels, bits, lane,
                        po_lane_get(kernels, bits, lane) | 1 << value % PO_COLUMN_OPTIONS);
        }
    }
}

/* Fills a column each for the least and the greatest amount. */
static void allow_amounts(const po_form *form, int field, const po_field *declared,
                          const po_domain *domain, void *low, void *high) {
    const po_kernels *kernels = form->stage->kernels;
    for (int lane = 0; lane < lanes_of(form->stage); lane++) {
        if (!po_lane_get(kernels, form->ask->who, lane)) continue;
        const po_legal legal = po_legal_in_lane(kernels, lane, declared, domain);
        const bool barred = po_bans_bar(form->stage, lane, field, legal, legal.high);
        po_lane_set(kernels, low, lane, legal.low);
        po_lane_set(kernels, high, lane, barred ? legal.low : legal.high);
    }
}

typedef struct {
    po_form form;
    po_form *inner;
} narrower;

static void narrow(po_form *form, int field, const po_field *declared, const po_domain *domain,
                   void *move) {
    static const char *const no_labels[PO_MOST_LABELS + 1];
    po_form *inner = ((narrower *)form)->inner;
    const po_stage *stage = form->stage;
    if (!any_applies(stage, field)) {
        inner->visit(inner, field, declared, domain, move);
        return;
    }
    const po_naming naming = po_naming_of(&stage->scenario->schema, decision_asked(stage), field);
    po_field shown = *declared;
    if (naming == PO_LISTED) { /* only a field with labels can have gaps among many values */
        shown.labels = no_labels;
        shown.high = po_legal_in_lane(stage->kernels, 0, declared, domain).high;
    }
    void *columns = g_aligned_alloc0((size_t)MAX(po_option_columns(&shown), 2),
                                     stage->kernels->column_bytes, ALIGNMENT);
    po_domain left = {.options = columns, .rule = domain->rule};
    if (naming == PO_ITEM && !domain->options) {
        void *high = po_column_at(stage->kernels, columns, 1);
        allow_amounts(form, field, declared, domain, columns, high);
        left = (po_domain){columns, high, .rule = domain->rule};
    } else {
        allow_options(form, field, declared, domain, columns);
    }
    inner->visit(inner, field, &shown, &left, move);
    g_aligned_free(columns);
}

void po_stage_walk_banned(po_stage *stage, const po_ask *ask, po_form *form) {
    form->stage = stage;
    form->ask = ask;
    po_stage_walk_rules(stage, ask, &(narrower){{.visit = narrow}, form}.form);
}

/* How many values the bans leave, and in `value` the one at that place among them. */
static int32_t count_left(const po_stage *stage, int lane, int field, po_legal legal, int32_t place,
                          int32_t *value) {
    int32_t count = 0;
    for (int32_t other = legal.low; other <= legal.high; other++)
        if (po_legal_allows(legal, other) && !po_bans_bar(stage, lane, field, legal, other) &&
            count++ == place)
            *value = other;
    return count;
}

typedef struct {
    po_form form;
    bool is_forced;
} forcer;

static void force(po_form *form, int field, const po_field *declared, const po_domain *domain,
                  void *move) {
    const po_legal legal = po_legal_in_lane(form->stage->kernels, 0, declared, domain);
    int32_t first = legal.low;
    ((forcer *)form)->is_forced =
        legal.low < legal.high && count_left(form->stage, 0, field, legal, 0, &first) == 1;
    po_lane_set(form->stage->kernels, move, 0, first);
}

bool po_bans_force(po_stage *stage) {
    forcer own = {{.visit = force}};
    if (decision_asked(stage)->field_count == 1 && any_applies(stage, 0))
        po_stage_walk_rules(stage, &stage->ask, &own.form);
    return own.is_forced;
}

/* It is addressed like a draw, but takes none of the agent's, so games without a barred move stay
 * as they were. */
static uint64_t random_bits(const po_stage *stage, int lane, int field) {
    const po_kernels *kernels = stage->kernels;
    const uint64_t address[] = {
        (uint64_t)stage->key.word[0] << 32 | stage->key.word[1],
        stage->page +
            (uint16_t)po_lane_get(kernels, po_stage_column(stage, PO_COLUMN_TICKET), lane),
        (uint16_t)po_lane_get(kernels, po_stage_column(stage, PO_COLUMN_TICK), lane),
        (uint64_t)stage->ask.decision << 32 | (uint32_t)stage->ask.step,
        (uint64_t)seat_asked(stage, lane) << 32 | (uint32_t)field};
    uint64_t bits = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(address); i++) bits = po_mix(bits + address[i] + 1);
    return bits;
}

static int32_t stand_in(po_stage *stage, int lane, int field, po_legal legal) {
    int32_t value = legal.low;
    const int32_t count = count_left(stage, lane, field, legal, 0, &value);
    if (count < 2) return value;
    if (stage->dice_override.choose)
        po_stage_fail(stage, -1,
                      "agent %s takes a banned move, and an exact answer cannot follow the random "
                      "one that replaces it",
                      stage->seated[stage->seated_at[seat_asked(stage, lane)]].strategy->spec);
    count_left(stage, lane, field, legal,
               (int32_t)(random_bits(stage, lane, field) % (uint64_t)count), &value);
    return value;
}

typedef struct {
    po_form form;
    po_form *check;
    bool is_changed[PO_MAX_LANES];
} enforcer;

/* After a change, later fields move as little as it takes to stay legal. Any other illegal move is
 * left for the check to find. */
static void enforce(po_form *form, int field, const po_field *declared, const po_domain *domain,
                    void *move) {
    po_stage *stage = form->stage;
    po_form *check = ((enforcer *)form)->check;
    bool *is_changed = ((enforcer *)form)->is_changed;
    for (int lane = 0; lane < lanes_of(stage); lane++) {
        if (!po_lane_get(stage->kernels, form->ask->who, lane)) continue;
        const po_legal legal = po_legal_in_lane(stage->kernels, lane, declared, domain);
        int32_t value = po_lane_get(stage->kernels, move, lane);
        if (is_changed[lane]) value = po_legal_from(legal, value);
        if (po_legal_allows(legal, value) && po_bans_bar(stage, lane, field, legal, value)) {
            value = stand_in(stage, lane, field, legal);
            is_changed[lane] = true;
        }
        po_lane_set(stage->kernels, move, lane, value);
    }
    check->visit(check, field, declared, domain, move);
}

void po_bans_enforce(po_stage *stage, po_form *check) {
    check->stage = stage;
    check->ask = &stage->ask;
    po_stage_walk_rules(stage, &stage->ask,
                        any_applies(stage, -1) ? &(enforcer){{.visit = enforce}, check}.form
                                               : check);
}
