/* The quick paths of every operation. Here are those of functions and of the library.
 *
 * This file and its four parts head each script's C, which includes nothing. Whatever is not quick
 * goes to the host, through the pointers in rt_vm. The host may hand the game back, and then does
 * not return. */
#ifndef SCRIPTING_COMPILE_RUNTIME_H
#define SCRIPTING_COMPILE_RUNTIME_H

#ifndef SCRIPTING_COMPILE_PAIRS_H
#include "scripting/compile/pairs.h"
#endif

/* Functions and their variables. */

RT_INLINE rt_closure *rt_new_closure(rt_vm *vm, rt_code *code, int number, unsigned upvalues,
                                     int line) {
    rt_closure *closure = rt_allocate(vm, sizeof *closure / sizeof(rt_value) + upvalues, line);
    closure->code = code;
    closure->number = number;
    return closure;
}

RT_INLINE rt_value *rt_new_cell(rt_vm *vm, rt_value value, int line) {
    rt_value *cell = rt_allocate(vm, 1, line);
    *cell = value;
    return cell;
}

RT_INLINE void rt_set_cell(rt_vm *vm, rt_value cell, rt_value value, int line) {
    rt_require(vm, cell >= (rt_value)vm->writable, RT_READ_ONLY, line);
    *(rt_value *)cell = value;
}

RT_INLINE rt_closure *rt_callee(rt_vm *vm, rt_value function, int line) {
    if (RT_OBJECTS && !RT_LIKELY(rt_is_function(function)))
        return vm->host.callable(vm, function, line);
    rt_require(vm, rt_is_function(function), RT_AN_ERROR, line);
    return rt_closure_at(function);
}

/* Puts `results` after the first `count` arguments, and fills up to four with nil. */
RT_APART void rt_pass_results(rt_vm *vm, int count, int line) {
    rt_require(vm, count + vm->returned <= RT_MOST_VALUES, RT_TOO_MANY, line);
    for (int i = 0; i < vm->returned; i++) vm->arguments[count++] = vm->results[i];
    vm->given = count;
    for (; count < 4; count++) vm->arguments[count] = RT_NIL;
}

RT_APART rt_value rt_return_values(rt_vm *vm, const rt_value *values, int count) {
    for (int i = 0; i < count; i++) vm->results[i] = values[i];
    vm->returned = count;
    return count ? values[0] : RT_NIL;
}

/* Whether a loop of integers can count to `limit` without passing 62 bits. */
RT_INLINE _Bool rt_is_simple_loop(rt_value start, rt_value limit, rt_value step) {
    const rt_value quarter = (rt_value)1 << 62;
    return rt_are_integers(start, step) && (!RT_REALS || limit & 1) && step != RT_INT(0) &&
           limit + quarter < 2 * quarter && step + quarter < 2 * quarter;
}

RT_INLINE _Bool rt_loop_goes_on(rt_vm *vm, rt_value index, rt_value limit, rt_value step) {
    if (RT_SIMPLE || RT_LIKELY(index & 1))
        return (rt_integer)step > 0 ? (rt_integer)index <= (rt_integer)limit
                                    : (rt_integer)index >= (rt_integer)limit;
    const _Bool rises = rt_less(vm, RT_LT, RT_INT(0), step, 0);
    return rt_less(vm, RT_LE, rises ? index : limit, rises ? limit : index, 0);
}

RT_INLINE rt_value rt_loop_step(rt_vm *vm, rt_value index, rt_value step, int line) {
    return RT_SIMPLE || RT_LIKELY(index & 1) ? (index + step - 1) | !RT_SIMPLE
                                             : rt_operate(vm, RT_ADD, index, step, line);
}

/* The library. Each of these stands for a call of the builtin whose number it is given. */

RT_APART rt_value rt_call_builtin(rt_vm *vm, int builtin, int given, rt_value a, rt_value b,
                                  int line) {
    vm->arguments[0] = a;
    vm->arguments[1] = b;
    vm->given = given;
    vm->line = line;
    return vm->builtin[builtin](vm);
}

#define rt_recall(vm, number, ...) rt_recall_of(vm, (vm)->builtin[number], __VA_ARGS__)

/* Simple code has tested the first argument of these, if they are RT_OF_A_TABLE. */
RT_INLINE _Bool rt_is_open_list(const rt_vm *vm, rt_value list) {
    return rt_is_indexed(list) && RT_LIKELY(list > (rt_value)vm->writable) &&
           RT_LIKELY(rt_is_usual_list(rt_table_at(list)));
}

RT_INLINE rt_value rt_append(rt_vm *vm, int builtin, rt_value to, rt_value item, int line) {
    if (!rt_is_open_list(vm, to) || !RT_LIKELY(rt_is_plain(item)) ||
        !RT_LIKELY(rt_has_room(rt_table_at(to))))
        return rt_call_builtin(vm, builtin, 2, to, item, line);
    rt_push(rt_table_at(to), item);
    return RT_NIL;
}

RT_INLINE rt_value rt_remove(rt_vm *vm, int builtin, int given, rt_value from, rt_value place,
                             int line) {
    rt_table *table = rt_table_at(from);
    if (!rt_is_open_list(vm, from) || !RT_LIKELY(table->last != RT_INT(0)) ||
        !RT_LIKELY(given == 1 || (place & 1 && (rt_integer)place > 1 && table->last - place < 64)))
        return rt_call_builtin(vm, builtin, given, from, place, line);
    rt_value item = rt_pop(table);
    if (given == 1) return item;
    rt_spend(vm, RT_STEP_COST / 4 * (rt_integer)(table->last + 4 - place), line);
    for (rt_value at = table->last; at >= place; at -= 4) {
        const rt_value moved = *rt_item(table, at);
        *rt_item(table, at) = item;
        item = moved;
    }
    return item;
}

/* `code` is that of the comparison, and both are NULL for `<`. */
RT_INLINE _Bool rt_comes_first(rt_vm *vm, rt_closure *comparison, rt_code *code, rt_value a,
                               rt_value b, int line) {
    if (!code) return rt_less(vm, RT_LT, a, b, line);
    vm->given = 2;
    return rt_truth(code(vm, comparison, a, b, RT_NIL, RT_NIL));
}

/* Merges the run from `at` to `right` with the one from there to `end`, in place. The first moves
 * to `spare` once it is in the way. */
RT_INLINE void rt_merge(rt_vm *vm, rt_closure *comparison, rt_code *code, rt_value *items,
                        rt_value at, rt_value right, rt_value end, rt_value *spare, int line) {
    while (!rt_comes_first(vm, comparison, code, items[right], items[at], line))
        if (++at == right) return;
    const rt_value middle = right;
    for (rt_value i = at; i < middle; i++) spare[i] = items[i];
    rt_value left = at;
    for (items[at++] = items[right++]; left < middle; at++)
        items[at] =
            right < end && rt_comes_first(vm, comparison, code, items[right], spare[left], line)
                ? items[right++]
                : spare[left++];
}

/* The interpreter's merge sort, comparison for comparison: a script's may be inconsistent. `items`
 * has room for twice the list. */
RT_INLINE void rt_sort(rt_vm *vm, rt_table *list, rt_closure *comparison, rt_code *code,
                       rt_value *items, int line) {
    const rt_value count = rt_size(list);
    rt_spend(vm, (rt_integer)(count + 2) * (64 - __builtin_clzll(count)) * RT_STEP_COST, line);
    for (rt_value i = 0; i < count; i++) items[i] = list->items[i + 1];
    for (rt_value i = 1; i < count; i += 2) {
        const rt_value a = items[i - 1], b = items[i];
        const _Bool swaps = rt_comes_first(vm, comparison, code, b, a, line);
        items[i - 1] = swaps ? b : a;
        items[i] = swaps ? a : b;
    }
    for (rt_value width = 2; width < count; width *= 2)
        for (rt_value right = width; right < count; right += 2 * width)
            rt_merge(vm, comparison, code, items, right - width, right,
                     right + width < count ? right + width : count, items + count, line);
    rt_require(vm, rt_size(list) == count && !list->holes, RT_SORT_DISTURBED, line);
    for (rt_value i = 0; i < count; i++) list->items[i + 1] = items[i];
}

enum { RT_SORTED_ON_STACK = 64 };

/* False if it is left to the library. */
RT_INLINE _Bool rt_sort_few(rt_vm *vm, rt_value of, rt_value comparison, rt_code *code, int line) {
    rt_table *list = rt_table_at(of);
    if (!RT_LIKELY(rt_may_change(vm, of) && rt_is_usual_list(list) &&
                   rt_size(list) <= RT_SORTED_ON_STACK))
        return 0;
    rt_value room[2 * RT_SORTED_ON_STACK];
    if (rt_size(list) > 1) rt_sort(vm, list, rt_closure_at(comparison), code, room, line);
    return 1;
}

/* For a comparison of the items' fields with that name, or of the items if it is nil. It is
 * consistent, so any stable sort gives the interpreter's order, and this one has no branch to
 * guess. False unless the items are few, and their keys small integers. */
RT_INLINE _Bool rt_sort_by(rt_vm *vm, rt_value of, int number, rt_value name, _Bool descends,
                           int line) {
    enum { FEW = 16 };
    const rt_table *list = rt_table_at(of);
    if (!RT_LIKELY(rt_may_change(vm, of) && rt_is_usual_list(list) && rt_size(list) <= FEW))
        return 0;
    const rt_value count = rt_size(list);
    rt_value items[FEW], *const listed = list->items + 1;
    rt_integer order[FEW]; /* of keys, each above its item's place */
    for (rt_value place = 0; place < count; place++) {
        rt_value key = items[place] = listed[place];
        if (name && !RT_LIKELY(rt_is_table(key))) return 0;
        if (name) key = rt_table_at(key)->fields[rt_field_slot(key, number, name)];
        if (!RT_LIKELY(key & 1 && (rt_integer)key == (int)key)) return 0;
        rt_integer carried = (rt_integer)(key * (rt_value)(descends ? -FEW : FEW) + place);
        for (rt_value at = 0; at < place; at++) {
            const rt_integer met = order[at];
            order[at] = met < carried ? met : carried;
            carried = met < carried ? carried : met;
        }
        order[place] = carried;
    }
    rt_spend(vm, (rt_integer)(count + 2) * 5 * (RT_STEP_COST + RT_BURN_COST), line);
    for (rt_value place = 0; place < count; place++)
        listed[place] = items[(rt_value)order[place] % FEW];
    return 1;
}

enum { RT_BITS = 0x10000 }; /* their values, in one draw */

/* From 0 to n - 1, as po_below gives it. Sixteen bits nearly always settle a draw. */
RT_INLINE unsigned rt_below(rt_vm *vm, unsigned n, int line) {
    if (__builtin_expect((rt_value)vm->bits % 16 != 0, 1)) {
        const rt_value product = (rt_value)*vm->bits * n;
        if (RT_LIKELY(product % RT_BITS + n <= RT_BITS)) {
            vm->bits++;
            return (unsigned)(product >> 16);
        }
    }
    vm->line = line;
    return vm->host.draw(vm, n);
}

RT_INLINE rt_value rt_roll(rt_vm *vm, int builtin, rt_value sides, int line) {
    if (sides & 1 && RT_LIKELY(sides - RT_INT(1) < RT_INT(RT_BITS)))
        return RT_INT(rt_below(vm, (unsigned)(sides >> 2), line) + 1);
    return rt_call_builtin(vm, builtin, 1, sides, RT_NIL, line);
}

RT_INLINE rt_value rt_pick(rt_vm *vm, int builtin, rt_value from, int line) {
    const rt_table *list = rt_table_at(from);
    if (!RT_LIKELY(vm->quick_scope && rt_is_bare_list(from) && rt_size(list)))
        return rt_call_builtin(vm, builtin, 1, from, RT_NIL, line);
    const rt_value place = RT_INT(rt_below(vm, rt_size(list), line) + 1);
    vm->results[1] = place;
    return *rt_item(list, place);
}

/* Unless the bits come close to the chance, rounding cannot matter. */
RT_INLINE rt_value rt_chance(rt_vm *vm, int builtin, rt_value chance, int line) {
    double p = 0;
    if (__builtin_expect((rt_value)vm->bits % 16 != 0, 1) &&
        RT_LIKELY(rt_read_ordinary(chance, &p)) && RT_LIKELY(p >= 0 && p <= 1)) {
        const int distance = (int)(p * RT_BITS) - *vm->bits;
        if (RT_LIKELY((unsigned)(distance + 1) > 2)) {
            vm->bits++;
            return rt_boolean(distance > 0);
        }
    }
    return rt_call_builtin(vm, builtin, 1, chance, RT_NIL, line);
}

/* False unless it is a whole number, for a metric that counts in those. */
RT_INLINE _Bool rt_measure_at_once(rt_vm *vm, const rt_metric *metric, _Bool additive, int given,
                                   rt_value a, rt_value b) {
    const rt_value amount = given == 2 ? a : b, seat = given == 2 ? 0 : (a >> 2) - 1;
    if (!RT_LIKELY(given >= 2 && metric->way == 2 * given + additive && a & amount & 1 &&
                   (given == 2 || seat < vm->seats)))
        return 0;
    const rt_integer value = rt_int(amount) + (additive ? *metric->columns[seat] : 0);
    if (!RT_LIKELY(value >= metric->low && value <= metric->high)) return 0;
    *metric->columns[seat] = (int)value;
    return 1;
}

RT_INLINE rt_value rt_add(rt_vm *vm, int builtin, int given, rt_value name, rt_value a, rt_value b,
                          int line) {
    const rt_metric *metric = vm->metrics[rt_bucket(name)];
    if (RT_LIKELY(vm->scope == vm->quick_scope) && RT_LIKELY(metric->name == name) &&
        RT_LIKELY(rt_measure_at_once(vm, metric, 1, given, a, b)))
        return RT_NIL;
    vm->arguments[2] = b;
    return rt_call_builtin(vm, builtin, given, name, a, line);
}

/* Calls the agent of `asking`, with what was allocated from `top` on as its own. It works above the
 * game's tables, which it is lent unless `top` is the start of the heap. */
RT_INLINE rt_value rt_consult(rt_vm *vm, const rt_asking *asking, char *top, int given,
                              rt_value moves, rt_value notes) {
    const long long budget = vm->budget;
    const unsigned short *const bits = vm->bits;
    const rt_scope *const scope = vm->scope;
    vm->asking = asking;
    vm->scope = asking->scope;
    vm->budget = asking->budget;
    vm->bits = 0;
    vm->writable = top;
    vm->given = given;
    const rt_value answer = asking->decide->code(vm, asking->decide, asking->name,
                                                 rt_table_value(asking->see), moves, notes);
    vm->scope = scope;
    vm->budget = budget;
    vm->bits = bits;
    vm->writable = vm->heap;
    return answer;
}

RT_INLINE void rt_lend_view(const rt_asking *asking, rt_value view) {
    asking->see->shape = rt_table_at(view)->shape;
    asking->see->fields = rt_table_at(view)->fields;
}

RT_INLINE void rt_count_choice(rt_vm *vm, rt_value *count) {
    ++*(*vm->choices_end++ = count);
}

/* A script defines this. It has those of its agents put in place that only look at the view, and so
 * need no scope, budget or dice of their own. For any other it gives RT_NO_VALUE. */
#ifdef RT_IN_SCRIPT
RT_INLINE rt_value rt_glance(rt_vm *vm, rt_closure *self, rt_value name, rt_value see);
#else
#define rt_glance(vm, self, name, see) RT_NO_VALUE
#endif

/* The simplest question is put at once: all of its named moves are legal, and a script answers it.
 */
RT_INLINE rt_value rt_ask(rt_vm *vm, int builtin, rt_value seat, rt_value name, rt_value view,
                          rt_value moves, int line) {
    (void)builtin;
    const rt_asking *asking = vm->askings[rt_bucket(name)] + (seat >> 2) % RT_SEATS;
    if (!__builtin_constant_p(moves) || moves || !RT_LIKELY(vm->scope == vm->quick_scope) ||
        !RT_LIKELY(asking->name == name) || !RT_LIKELY(asking->seat_value == seat && seat) ||
        !RT_LIKELY(rt_is_table(view)) || !RT_LIKELY(*asking->steps < RT_MOST_STEPS) ||
        !RT_LIKELY(vm->questions_left > 0)) {
        vm->line = line;
        if (RT_LIKELY(asking->name == name && seat == RT_INT(asking->seat + 1) && asking->put))
            return asking->put(vm, asking, view, moves);
        return vm->host.ask(vm, seat, name, view, moves);
    }
    vm->questions_left--;
    ++*asking->steps;
    rt_lend_view(asking, view);
    rt_value answer = rt_glance(vm, asking->decide, name, rt_table_value(asking->see));
    if (answer == RT_NO_VALUE) {
        char *const top = vm->top, *const end = vm->end;
        vm->view = view;
        answer = rt_consult(vm, asking, top, 2, RT_NIL, RT_NIL);
        vm->top = top;
        vm->end = end;
    }
    long move = 0;
    while (asking->moves[move] != answer)
        rt_require(vm, ++move < asking->move_count, RT_AN_ERROR, line);
    rt_count_choice(vm, asking->counts + move);
    vm->returned = 1;
    return answer;
}

RT_INLINE rt_value rt_extreme(rt_vm *vm, int builtin, _Bool highest, rt_value a, rt_value b,
                              int line) {
    const rt_value low = highest ? a : b, high = highest ? b : a;
    if (!RT_REALS || RT_OFTEN(a & b & 1)) return rt_less_quickly(RT_LT, low, high) ? b : a;
    if (a & (1 | RT_SMALL_REAL) && b & (1 | RT_SMALL_REAL))
        return rt_reals_RT_LT(vm, low, high, line) == RT_TRUE ? b : a;
    return rt_call_builtin(vm, builtin, 2, a, b, line);
}

#define rt_min(vm, builtin, ...) rt_extreme(vm, builtin, 0, __VA_ARGS__)
#define rt_max(vm, builtin, ...) rt_extreme(vm, builtin, 1, __VA_ARGS__)

RT_INLINE rt_value rt_round(rt_vm *vm, int builtin, _Bool up, rt_value a, int line) {
    if (a & 1) return a;
    const double real = rt_small_real(a);
    if (!RT_LIKELY(rt_is_small_real(a) && __builtin_fabs(real) < 0x1p52))
        return rt_call_builtin(vm, builtin, 1, a, RT_NIL, line);
    const rt_integer cut = (rt_integer)real;
    return RT_INT(up ? cut + ((double)cut < real) : cut - ((double)cut > real));
}

#define rt_floor(vm, builtin, ...) rt_round(vm, builtin, 0, __VA_ARGS__)
#define rt_ceil(vm, builtin, ...) rt_round(vm, builtin, 1, __VA_ARGS__)

RT_INLINE rt_value rt_abs(rt_vm *vm, int builtin, rt_value a, int line) {
    rt_integer negated = 0;
    if (!RT_REALS || RT_OFTEN(a & 1)) {
        if (RT_LIKELY(rt_operate_quickly(RT_UNM, a, a, &negated)))
            return (rt_integer)a < 0 ? (rt_value)negated : a;
        rt_need_host(vm, line);
    }
    rt_value real = RT_NIL;
    if (rt_is_small_real(a) && rt_real_word(__builtin_fabs(rt_small_real(a)), &real)) return real;
    return rt_call_builtin(vm, builtin, 1, a, RT_NIL, line);
}

RT_INLINE rt_value rt_type(rt_vm *vm, int builtin, rt_value a, int line) {
    return a & (1 | RT_SMALL_REAL)                   ? RT_SHORT("number")
           : rt_is_table(a) && !rt_table_at(a)->rest ? RT_SHORT("table")
           : rt_is_text(a)                           ? RT_SHORT("string")
                           : rt_call_builtin(vm, builtin, 1, a, RT_NIL, line);
}

#endif
