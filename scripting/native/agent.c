/* A compiled agent: what it sees, and one call of its `decide`.
 *
 * The interpreter gives an agent copies of a game's tables. Here it is lent the tables themselves,
 * which it cannot change. If it tries, or if it has notes to keep them in, it gets copies too. */
#include "scripting/native/play.h"

enum { MOST_DEPTH = 400 };

void rt_refuse_loan(rt_machine *m) {
    rt_check(m, !rt_agent_of(m)->takes_copies);
    rt_agent_of(m)->takes_copies = m->has_learnt = true;
    rt_give_up(m, NULL);
}

static rt_table *copies_of(rt_machine *m) {
    rt_agent *agent = rt_agent_of(m);
    if (!agent->copies) agent->copies = rt_list_new(m, 0);
    return agent->copies;
}

/* A table is copied once in a call, so a card in `see` is the very card that is in `moves`. */
rt_value rt_agent_fetch(rt_machine *m, rt_value value, int depth) {
    if (rt_is_function(value)) return RT_NIL;
    if (!rt_is_table(value) || !rt_agent_of(m)->takes_copies || value < (rt_value)m->vm.heap)
        return value;
    const rt_value known = rt_table_get(copies_of(m), value);
    if (known) return known;
    rt_require(&m->vm, depth < MOST_DEPTH, RT_TOO_DEEP, m->vm.line);
    const rt_table *table = rt_table_at(value);
    rt_table *copy = rt_table_at(rt_new_table(&m->vm, table->shape, (unsigned)table->shape->count,
                                              rt_size(table), m->vm.line));
    rt_table_set(m, copies_of(m), value, rt_table_value(copy));
    for (const rt_value *key = rt_table_keys(m, table); *key; key++)
        rt_table_set(m, copy, rt_agent_fetch(m, *key, depth + 1),
                     rt_agent_fetch(m, rt_table_get(table, *key), depth + 1));
    return rt_table_value(copy);
}

static inline rt_value in_column(const po_lua_seat *seat, int number, int index) {
    const int32_t value =
        po_lua_in_lane(seat, po_column_at(seat->kernels, seat->turn->ask->seen[number], index));
    return seat->schema->observations[number].sight == PO_MASKS ? rt_boolean(value) : RT_INT(value);
}

static inline rt_value single_number(const po_lua_seat *seat, int number) {
    if (seat->schema->observations[number].sight == PO_FACT)
        return RT_INT(seat->turn->ask->facts[number]);
    return seat->turn->ask->seen[number] ? in_column(seat, number, 0) : RT_NIL;
}

void rt_agent_look(rt_agent *agent) {
    for (int i = 0; i < agent->looked_at_count; i++)
        agent->see->fields[agent->looked_at[i].slot] =
            single_number(agent->seat, agent->looked_at[i].number);
}

static void look_ahead_for(rt_agent *agent, int number, rt_value name) {
    for (int i = 0; i < agent->looked_at_count; i++)
        if (agent->looked_at[i].number == number) return;
    const int slot = (int)rt_shape_find(agent->see->shape, name);
    if (slot < 0) return;
    agent->looked_at[agent->looked_at_count].number = number;
    agent->looked_at[agent->looked_at_count++].slot = slot;
}

static bool is_single(const po_observation *observation) {
    return observation->sight == PO_FACT || observation->count == 0;
}

static rt_value observe(rt_machine *m, const po_lua_seat *seat, int number) {
    const po_observation *observation = &seat->schema->observations[number];
    if (m->game) return RT_NIL;
    if (is_single(observation)) return single_number(seat, number);
    if (!seat->turn->ask->seen[number]) return RT_NIL;
    const rt_value known = rt_table_get(copies_of(m), RT_INT(number));
    if (known) return known;
    rt_table *list = rt_list_new(m, (unsigned)observation->count);
    for (int i = 0; i < observation->count; i++) rt_push(list, in_column(seat, number, i));
    rt_table_set(m, copies_of(m), RT_INT(number), rt_table_value(list));
    return rt_table_value(list);
}

static rt_value chosen_fields(rt_machine *m, const po_lua_seat *seat) {
    rt_table *chosen = rt_list_new(m, 0);
    for (int field = 0; !m->game && field < seat->decision->field_count; field++) {
        if (field == seat->field || !seat->answered[field]) continue;
        const po_field_entry *entry = &seat->decision->fields[field];
        const int value =
            po_lua_in_lane(seat, po_column_at(seat->kernels, seat->turn->move, field));
        const char *label = po_field_label(&entry->field, seat->turn->ask->role, value);
        rt_table_set(m, chosen, rt_name(m, entry->name), label ? rt_name(m, label) : RT_INT(value));
    }
    return rt_table_value(chosen);
}

/* The part in hand, if a script's game has put a decision with fields. */
static rt_value see_part(rt_game *g, int number) {
    const po_lua_offer *offer = &g->match->offer;
    const int field = offer->parts[g->part].field;
    const po_lua_field *own = &offer->decision->fields[field];
    if (number == PO_LUA_SEE_CHOSEN) return rt_fields_value(g, g->part);
    if (number == PO_LUA_SEE_FIELD) return g->offered->fields[field].name;
    return own->count ? RT_INT(g->part - own->first_part + 1) : RT_NIL;
}

static bool is_asked_for_fields(const rt_machine *m) {
    return m->game && m->vm.asking->move_count == RT_NEEDS_OFFER &&
           m->game->match->offer.decision->has_fields;
}

static rt_value see_numbered(rt_machine *m, int number) {
    const po_lua_seat *seat = rt_agent_of(m)->seat;
    if (number < PO_LUA_SEE_SEAT) return observe(m, seat, number);
    if (number >= PO_LUA_SEE_FIELD && is_asked_for_fields(m)) return see_part(m->game, number);
    if (number == PO_LUA_SEE_CHOSEN) return chosen_fields(m, seat);
    const rt_asking *question = m->game ? m->vm.asking : NULL;
    const po_ask *ask = question ? NULL : seat->turn->ask;
    if (number == PO_LUA_SEE_SEAT)
        return RT_INT(1 + (question     ? question->seat
                           : ask->seats ? po_lua_in_lane(seat, ask->seats)
                                        : ask->seat));
    if (number == PO_LUA_SEE_ROLE)
        return seat->schema->role_count
                   ? rt_name(
                         m,
                         seat->schema
                             ->roles[question ? m->game->match->roles[question->seat] : ask->role]
                             .name)
                   : RT_NIL;
    const po_field *field = question ? &seat->schema->decisions[question->decision].fields->field
                                     : &seat->decision->fields[seat->field].field;
    return rt_name(m, number == PO_LUA_SEE_FIELD ? field->name : field->item);
}

static rt_value see_one(rt_machine *m, rt_value key) {
    const rt_value view = m->game ? m->vm.view : RT_NIL,
                   value = view && rt_is_text(key) ? rt_table_get(rt_table_at(view), key) : RT_NIL;
    if (value) return rt_agent_fetch(m, value, 0);
    rt_agent *agent = rt_agent_of(m);
    const int number = rt_number_named(m, agent->sights, key);
    if (!m->game && number < PO_LUA_SEE_SEAT &&
        is_single(&agent->seat->schema->observations[number]))
        look_ahead_for(agent, number, key);
    return see_numbered(m, number);
}

static rt_value see_all(rt_machine *m) {
    const rt_table *sights = rt_table_at(rt_agent_of(m)->sights);
    rt_table *all = rt_table_new(m, sights->shape->site, 0);
    const bool has_fields =
        m->game ? is_asked_for_fields(m) && m->game->match->offer.decision->part_count > 1
                : rt_agent_of(m)->seat->decision->field_count > 1;
    for (const rt_value *name = rt_table_keys(m, sights); *name; name++) {
        const int number = (int)rt_int(rt_table_get(sights, *name));
        if (number < PO_LUA_SEE_FIELD || has_fields)
            rt_table_set(m, all, *name, see_numbered(m, number));
    }
    if (!m->game || !m->vm.view) return rt_table_value(all);
    const rt_table *view = rt_table_at(rt_agent_fetch(m, m->vm.view, 0));
    for (const rt_value *key = rt_table_keys(m, view); *key; key++)
        rt_table_set(m, all, *key, rt_table_get(view, *key));
    return rt_table_value(all);
}

static void furnish(rt_machine *m, void *data) {
    static const rt_sight sight = {see_one, see_all};
    rt_agent *agent = data;
    const po_schema *schema = agent->seat->schema;
    m->sight = &sight;
    rt_site_begin(m, &agent->notes_site);
    agent->sights = rt_numbering_new(m);
    for (int number = PO_LUA_SEE_SEAT; number < PO_LUA_SEE_END; number++)
        rt_numbering_add(m, agent->sights, po_lua_see_extras[number - PO_LUA_SEE_SEAT], number);
    for (int number = 0; number < schema->observation_count; number++)
        rt_numbering_add(m, agent->sights, schema->observations[number].name, number);
    const rt_shape *shape = m->game ? m->lists.first : rt_table_at(agent->sights)->shape;
    agent->see = rt_table_at(rt_new_table(&m->vm, shape, (unsigned)shape->count, 0, 0));
    agent->see->unusual = RT_HAS_GAPS;
    rt_table_rest(m, agent->see)->kind = RT_SEE;
}

rt_agent *rt_agent_load(rt_machine *m, po_lua_seat *seat, rt_code *const *functions,
                        unsigned variant) {
    rt_agent *agent = rt_machine_take(m, 0, sizeof *agent);
    agent->seat = seat;
    agent->script =
        (rt_script){.functions = functions, .is_simple = !(variant & PO_GENERAL), .agent = agent};
    agent->arguments = seat->arguments;
    agent->takes_copies = seat->arguments == PO_LUA_WITH_NOTES;
    lua_rawgeti(seat->sandbox.main, LUA_REGISTRYINDEX, PO_LUA_DECIDE);
    if (!rt_script_load(m, &agent->script, &seat->sandbox, false)) return NULL;
    rt_begin_constant(&m->vm);
    const bool furnished = rt_attempt(m, furnish, agent);
    rt_end_constant(&m->vm);
    return furnished ? agent : NULL;
}

uint32_t rt_agent_draw(rt_machine *m, uint32_t n, const double *weights) {
    const int64_t outcome = po_lua_seat_try_draw(rt_agent_of(m)->seat, n, weights);
    rt_check(m, outcome >= 0);
    return (uint32_t)outcome;
}

rt_value rt_agent_copy_of(const rt_machine *m, const rt_agent *agent, rt_value value) {
    return rt_is_table(value) && value > (rt_value)m->vm.heap
               ? (agent->copies ? rt_table_get(agent->copies, value) : RT_NIL)
               : value;
}
