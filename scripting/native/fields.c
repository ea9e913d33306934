/* A compiled game's decisions with fields, or with many names. */
#include "scripting/native/play.h"

enum { MOST_LISTED = 1 << 16 };

rt_field *rt_learn_fields(rt_machine *m, const po_lua_decision *decision, rt_site *site) {
    rt_field *fields = rt_machine_take(m, (size_t)decision->field_count + 1, sizeof *fields);
    if (decision->has_fields) rt_site_begin(m, site);
    for (int i = 0; i < decision->field_count; i++) {
        const po_lua_field *own = &decision->fields[i];
        fields[i] =
            (rt_field){rt_name(m, own->name), own->label_count ? rt_numbering_new(m) : RT_NIL,
                       rt_machine_take(m, (size_t)own->label_count, sizeof(rt_value))};
        if (decision->has_fields) rt_site_declare(m, site, fields[i].name);
        for (int label = 0; label < own->label_count; label++) {
            fields[i].moves[label] = rt_name(m, own->labels[label]);
            rt_numbering_add(m, fields[i].numbers, own->labels[label], label);
        }
    }
    return fields;
}

/* Reads a table by its keys, and then insists that it has no others. */
typedef struct {
    rt_machine *machine;
    const rt_table *table;
    size_t found;
} members;

static members open_members(rt_machine *m, rt_value table) {
    rt_check(m, rt_is_table(table));
    rt_check(m, !rt_table_at(table)->rest || rt_table_at(table)->rest->kind != RT_SEE);
    return (members){m, rt_table_at(table)};
}

static rt_value member(members *of, rt_value key) {
    const rt_value value = rt_table_get(of->table, key);
    if (!value && of->table->rest && of->table->rest->kind != RT_LENIENT)
        rt_give_up(of->machine, "a move or its limits may inherit a field from a metatable");
    of->found += value != RT_NIL;
    return value;
}

static rt_value word(const char *name) {
    return rt_text_word(name, strlen(name));
}

static void close_members(const members *of) {
    rt_check(of->machine, !rt_table_keys(of->machine, of->table)[of->found]);
}

static void read_labels(rt_game *g, int field, rt_value moves) {
    rt_machine *m = &g->machine;
    po_lua_offer *offer = &g->match->offer;
    const po_lua_field *own = &offer->decision->fields[field];
    const rt_table *list = rt_check_pile(m, moves);
    rt_check(m, (rt_size(list) > 0 || !po_lua_offered_parts(offer, own)) &&
                    rt_size(list) <= PO_LUA_MOST_MOVES);
    po_wide *options = po_lua_offer_no_label(offer, own);
    for (unsigned place = 1; place <= rt_size(list); place++)
        po_lua_allow_label(
            options, rt_number_of_move(m, g->offered->fields[field].numbers, list->items[place]));
}

static void narrow_field(rt_game *g, int field, rt_value table) {
    rt_machine *m = &g->machine;
    po_lua_offer *offer = &g->match->offer;
    const po_lua_field *own = &offer->decision->fields[field];
    members limits = open_members(m, table);
    rt_value value = member(&limits, word("count"));
    rt_check(m, !value || po_lua_offer_shorten(offer, own, rt_check_integer(m, value)));
    if (own->labels && (value = member(&limits, word("moves")))) read_labels(g, field, value);
    const unsigned count = (unsigned)po_lua_offered_parts(offer, own);
    for (int term = 0; !own->labels && term < PO_LUA_TERMS; term++) {
        if (!(value = member(&limits, word(po_lua_term_names[term])))) continue;
        const rt_table *list = own->count && rt_is_table(value) ? rt_check_list(m, value) : NULL;
        const rt_integer for_all = list ? 0 : rt_check_integer(m, value);
        rt_check(m, !list || rt_size(list) == count);
        for (unsigned item = 0; item < count; item++)
            rt_check(m,
                     po_lua_part_set(offer->parts + own->first_part + item, term,
                                     list ? rt_check_integer(m, list->items[item + 1]) : for_all));
    }
    close_members(&limits);
}

static void narrow(rt_game *g, rt_value table) {
    rt_machine *m = &g->machine;
    po_lua_offer *offer = &g->match->offer;
    members limits = open_members(m, table);
    for (int kind = PO_LUA_TOTAL; kind < PO_LUA_SUM_KINDS; kind++) {
        const rt_value amount = member(&limits, word(po_lua_sum_names[kind]));
        if (amount) offer->sum = (po_lua_sum){(po_lua_sum_kind)kind, rt_check_integer(m, amount)};
    }
    rt_check(m, limits.found < 2);
    for (int field = 0; field < offer->decision->field_count; field++) {
        const rt_value own = member(&limits, g->offered->fields[field].name);
        if (own) narrow_field(g, field, own);
    }
    close_members(&limits);
}

void rt_read_offer(rt_game *g, int decision, rt_value limits) {
    po_lua_offer *offer = &g->match->offer;
    g->offered = &g->decisions[decision];
    po_lua_offer_begin(offer, g->match->rules->decisions.items[decision]);
    if (limits && offer->decision->has_fields)
        narrow(g, limits);
    else if (limits)
        read_labels(g, 0, limits);
    po_error error;
    rt_check(&g->machine, po_lua_offer_settle(offer, &error) == PO_OK);
}

static rt_value part_value(const rt_field *field, int32_t value) {
    return field->numbers ? field->moves[value] : RT_INT(value);
}

rt_value rt_fields_value(rt_game *g, int parts) {
    rt_machine *m = &g->machine;
    const po_lua_offer *offer = &g->match->offer;
    const rt_field *fields = g->offered->fields;
    if (!offer->decision->has_fields) return part_value(fields, offer->move[0]);
    rt_table *move = rt_table_new(m, &g->offered->site, 0);
    for (int i = 0; i < offer->decision->field_count; i++) {
        const po_lua_field *own = &offer->decision->fields[i];
        const int32_t *values = offer->move + own->first_part;
        const int count = CLAMP(parts - own->first_part, 0, po_lua_offered_parts(offer, own));
        rt_table *list = own->count ? rt_list_new(m, (unsigned)count) : NULL;
        for (int item = 0; list && item < count; item++)
            rt_push(list, part_value(&fields[i], values[item]));
        if (list || count)
            rt_table_set(m, move, fields[i].name,
                         list ? rt_table_value(list) : part_value(&fields[i], *values));
    }
    return rt_table_value(move);
}

static po_legal legal_now(const rt_game *g, const po_lua_walk *walk) {
    if (!walk->domain.options) return (po_legal){walk->low[0], walk->high[0]};
    const po_decision_entry *entry = &g->match->rules->schema->decisions[g->offered - g->decisions];
    return po_legal_in_lane(g->stage->kernels, 0, &entry->fields[walk->part].field, &walk->domain);
}

void rt_choose_at_random(rt_game *g, const rt_asking *asking) {
    po_lua_offer *offer = &g->match->offer;
    const int first_slot = (*asking->steps - 1) * offer->decision->part_count;
    for (po_lua_walk walk = {offer}; po_lua_walk_next(&walk);) {
        const po_legal legal = legal_now(g, &walk);
        const uint32_t count = (uint32_t)po_legal_count(legal),
                       place = count == 1 ? 0
                                          : rt_draw_for_seat(g, asking->seat, asking->decision,
                                                             first_slot + walk.part, count);
        po_lua_walk_choose(&walk, offer->move[walk.part] = po_legal_at(legal, (int32_t)place));
    }
}

static rt_value list_values(rt_game *g, const rt_field *field, po_legal legal) {
    rt_machine *m = &g->machine;
    const int64_t count = po_legal_count(legal);
    rt_check(m, count <= MOST_LISTED);
    rt_table *list = rt_list_new(m, (unsigned)count);
    for (int value = legal.low, seen = 0; seen++ < count; value = po_legal_from(legal, value + 1))
        if (!po_is_barred(g->stage, 0, g->part, legal, value))
            rt_push(list, part_value(field, value));
    return rt_table_value(list);
}

/* A table that answers all the remaining parts has the form of a move. */
static const rt_table *check_order(rt_game *g, rt_value table) {
    rt_machine *m = &g->machine;
    const po_lua_offer *offer = &g->match->offer;
    members order = open_members(m, table);
    for (int i = 0; i < offer->decision->field_count; i++) {
        const po_lua_field *own = &offer->decision->fields[i];
        const rt_value value = member(&order, g->offered->fields[i].name);
        if (!value || !own->count) continue;
        members items = open_members(m, value);
        for (int item = po_lua_offered_parts(offer, own); item > 0; item--)
            member(&items, RT_INT(item));
        close_members(&items);
    }
    close_members(&order);
    return order.table;
}

static rt_value in_order(const rt_game *g, const rt_table *order) {
    const po_lua_offer *offer = &g->match->offer;
    const int field = offer->parts[g->part].field;
    const po_lua_field *own = &offer->decision->fields[field];
    const rt_value value = rt_table_get(order, g->offered->fields[field].name);
    return value && own->count
               ? rt_table_get(rt_table_at(value), RT_INT(g->part - own->first_part + 1))
               : value;
}

rt_value rt_decide_parts(rt_vm *vm, rt_closure *self, rt_value name, rt_value see, rt_value moves,
                         rt_value notes) {
    (void)self;
    rt_game *g = (rt_game *)vm;
    rt_machine *m = &g->machine;
    rt_agent *agent = rt_agent_of(m);
    rt_closure *decide = rt_closure_at(agent->script.entry);
    po_lua_offer *offer = &g->match->offer;
    char *const top = vm->top, *const end = vm->end;
    const rt_table *order = NULL;
    for (po_lua_walk walk = {offer}; po_lua_walk_next(&walk);) {
        const rt_field *field = &g->offered->fields[offer->parts[g->part = walk.part].field];
        const po_legal legal = legal_now(g, &walk);
        rt_value answer = RT_NIL;
        if (!order) {
            if (!notes) vm->top = top, vm->end = end;
            agent->copies = NULL;
            vm->budget = agent->script.budget;
            moves = agent->arguments > 2 ? list_values(g, field, legal) : RT_NIL;
            vm->given = agent->arguments;
            answer = decide->code(vm, decide, name, see, moves, notes);
            if (rt_is_table(answer) && offer->decision->has_fields) order = check_order(g, answer);
        }
        if (order) answer = in_order(g, order);
        const rt_integer value = order && !answer ? legal.low
                                 : field->numbers ? rt_number_named(m, field->numbers, answer)
                                                  : rt_check_integer(m, answer);
        rt_check(m, po_legal_allows(legal, value));
        po_lua_walk_choose(&walk, offer->move[walk.part] = (int32_t)value);
    }
    return RT_NIL;
}

void rt_count_parts(rt_game *g, const rt_asking *asking) {
    const po_lua_offer *offer = &g->match->offer;
    const po_schema *schema = g->match->rules->schema;
    const po_field_entry *entries = schema->decisions[asking->decision].fields;
    const int role = g->has_roles ? g->match->roles[asking->seat] : 0;
    for (int part = 0; g->stage->choices && part < offer->decision->part_count; part++) {
        if (offer->parts[part].is_left_out || !entries[part].field.counted) continue;
        uint64_t *count =
            g->stage->choices + offer->move[part] +
            po_choice_index(schema, asking->decision, part, role, g->match->round, asking->seat);
        *g->machine.vm.choices_end++ = count;
        *count += g->is_quick; /* otherwise the engine has counted it */
    }
}
