/* What a compiled game does in `play` besides drawing and asking. */
#include "scripting/native/play.h"

#include <math.h>

static double amount_of(rt_game *g, int number, rt_value value) {
    rt_machine *m = &g->machine;
    if (g->metrics[number].labels) {
        const po_metric *metric = g->match->rules->metrics.items[number];
        const rt_value label = rt_is_text(value) ? value : rt_bridge_text(m, value);
        return rt_number_named(m, g->metrics[number].labels, label) * metric->step;
    }
    if (value & 1) return (double)rt_int(value);
    if (value == RT_TRUE || value == RT_FALSE) return value == RT_TRUE;
    const double amount = rt_check_real(m, value);
    rt_check(m, !isnan(amount));
    return amount;
}

static __attribute__((noinline)) rt_value measure_anything(rt_game *g, int number, bool additive) {
    const rt_vm *vm = &g->machine.vm;
    const po_lua_metric *own = g->match->rules->metrics.items[number];
    rt_check(&g->machine,
             own->metric.additive == additive && vm->given == 2 + own->metric.per_seat);
    const int seat = own->metric.per_seat ? rt_check_seat(g, vm->arguments[1]) : 0;
    double value = amount_of(g, number, vm->arguments[vm->given - 1]);
    rt_check(&g->machine, po_lua_measure(g->match, own, seat, &value) == PO_LUA_MEASURED);
    return RT_NIL;
}

RT_INLINE rt_value measure(rt_vm *vm, bool additive) {
    rt_game *g = rt_game_in_play(vm);
    if (!po_lua_is_live(g->match)) return RT_NIL;
    const int number = rt_number_named(&g->machine, g->metric_numbers, rt_argument(&g->machine, 0));
    return rt_measure_at_once(vm, &g->metrics[number], additive, vm->given, vm->arguments[1],
                              vm->arguments[2])
               ? RT_NIL
               : measure_anything(g, number, additive);
}

rt_value rt_builtin_add(rt_vm *vm) {
    return measure(vm, true);
}

rt_value rt_builtin_record(rt_vm *vm) {
    return measure(vm, false);
}

rt_value rt_builtin_own(rt_vm *vm) {
    rt_game *g = rt_game_in_play(vm);
    rt_machine *m = &g->machine;
    po_lua_own(g->match, rt_check_seat(g, rt_argument(m, 0)),
               rt_number_named(m, g->thing_numbers, rt_argument(m, 1)));
    return RT_NIL;
}

rt_value rt_builtin_cast(rt_vm *vm) {
    rt_game *g = rt_game_in_play(vm);
    rt_machine *m = &g->machine;
    rt_check(m, !po_lua_cast(g->match, rt_check_seat(g, rt_argument(m, 0)),
                             rt_number_named(m, g->role_numbers, rt_argument(m, 1))));
    return RT_NIL;
}

static __attribute__((noinline)) rt_integer standing_of(rt_machine *m, rt_value standing,
                                                        unsigned seat) {
    return rt_check_integer(m, rt_get_slowly(&m->vm, standing, RT_INT(seat + 1), m->vm.line));
}

static inline void report_standing(rt_game *g, const rt_table *standing) {
    po_batch *batch = g->match->batch;
    po_column *columns = (po_column *)batch->state + PO_LUA_COLUMN_STANDING;
    for (unsigned seat = 0; seat < g->machine.vm.seats; seat++) {
        const rt_value item = seat < rt_size(standing) ? standing->items[seat + 1] : RT_NIL;
        const rt_integer place = RT_LIKELY(item & 1)
                                     ? rt_int(item)
                                     : standing_of(&g->machine, rt_table_value(standing), seat);
        rt_check(&g->machine, place >= -INT32_MAX && place <= INT32_MAX);
        *columns[seat] = po_all((int)place);
    }
    if (batch->watched) po_round_ends(batch, batch->playing);
}

static __attribute__((noinline)) rt_value end_any_round(rt_vm *vm) {
    rt_game *g = rt_game_in_play(vm);
    const rt_value standing = rt_argument(&g->machine, 0);
    rt_check(&g->machine, g->match->rules->layout.round_name ? rt_is_table(standing) : !standing);
    if (standing && po_lua_is_live(g->match)) report_standing(g, rt_table_at(standing));
    g->match->round++;
    rt_new_tick(g);
    return RT_NIL;
}

/* Where nobody watches, the standing need only be sound. */
rt_value rt_builtin_end_round(rt_vm *vm) {
    rt_game *g = (rt_game *)vm;
    const rt_table *standing = rt_table_at(vm->arguments[0]);
    if (vm->scope != vm->quick_scope || !g->ignores_standings || !vm->given ||
        !rt_is_table(vm->arguments[0]) || rt_size(standing) < vm->seats)
        return end_any_round(vm);
    const rt_value bound = (rt_value)1 << 32;
    rt_value stray = 0;
    for (size_t seat = vm->seats; seat > 0; seat--) stray |= (standing->items[seat] + bound) ^ 1;
    if (stray & (~(2 * bound - 1) | 1) || !po_lua_count_tick(g->match)) return end_any_round(vm);
    g->match->round++;
    rt_restart_draws(g);
    return RT_NIL;
}

/* A seat, or all those with a role. */
static int seats_named(rt_game *g, rt_value name) {
    if (!rt_is_text(name)) return 1 << rt_check_seat(g, name);
    return po_lua_seats_in_role(g->match, rt_number_named(&g->machine, g->role_numbers, name));
}

void rt_conclude(rt_game *g, rt_value result) {
    rt_machine *m = &g->machine;
    const bool capped = rt_is_text(result) && result == rt_name(m, "capped"),
               is_truth = result == RT_TRUE || result == RT_FALSE;
    int winners = result == RT_TRUE ? (1 << g->match->rules->layout.seats) - 1 : 0;
    if (rt_is_table(result)) {
        const rt_table *list = rt_check_pile(m, result);
        rt_check(m, !list->rest && (rt_size(list) || !*rt_table_keys(m, list)));
        for (unsigned i = 1; i <= rt_size(list); i++) winners |= seats_named(g, list->items[i]);
    } else if (result && !capped && !is_truth) {
        winners = seats_named(g, result);
    }
    rt_check(m, po_lua_is_live(g->match) && !po_lua_conclude(g->match, winners, capped, is_truth));
}

rt_value rt_builtin_finish(rt_vm *vm) {
    rt_game *g = rt_game_in_play(vm);
    rt_check(&g->machine, vm->given <= 1);
    rt_conclude(g, rt_argument(&g->machine, 0));
    rt_stop(g);
}
