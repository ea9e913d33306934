/* The library, for compiled code. What scripts use in their inner loops is written here, and the
 * rest is the interpreter's, by way of bridge.c. */
#include "scripting/native/play.h"

#include <math.h>
#include <string.h>

rt_closure *rt_new_builtin(rt_machine *m, rt_code *code, int number, unsigned upvalues) {
    return rt_new_closure(&m->vm, code, -1 - number, upvalues, m->vm.line);
}

static rt_value call_by_value(rt_vm *vm, rt_closure *self, rt_value r0, rt_value r1, rt_value r2,
                              rt_value r3) {
    const rt_builtin *builtin = &rt_builtins[-1 - self->number];
    vm->arguments[0] = r0, vm->arguments[1] = r1, vm->arguments[2] = r2, vm->arguments[3] = r3;
    rt_library_code *function = vm->builtin[-1 - self->number];
    const rt_value first =
        builtin->traits & RT_REMEMBERED ? rt_remember(vm, function) : function(vm);
    if (builtin->results >= 0) vm->returned = builtin->results;
    return first;
}

static rt_value call_missing(rt_vm *vm, rt_closure *self, rt_value r0, rt_value r1, rt_value r2,
                             rt_value r3) {
    (void)self, (void)r0, (void)r1, (void)r2, (void)r3;
    rt_give_up(rt_machine_of(vm), "it calls a declaration, or an iterator from its top level");
}

rt_value rt_missing_builtin(rt_machine *m) {
    return rt_closure_value(rt_new_builtin(m, call_missing, RT_MOST_BUILTINS, 0));
}

static rt_value first_argument(rt_vm *vm) {
    rt_check(rt_machine_of(vm), vm->given > 0);
    return vm->arguments[0];
}

static rt_value do_nothing(rt_vm *vm) {
    (void)vm;
    return RT_NIL;
}

static rt_value raise_error(rt_vm *vm) {
    rt_fail(rt_machine_of(vm));
}

static rt_value assert_truth(rt_vm *vm) {
    rt_check(rt_machine_of(vm), rt_truth(first_argument(vm)));
    return rt_return_values(vm, vm->arguments, vm->given);
}

static rt_value type_name(rt_vm *vm) {
    const rt_value v = first_argument(vm);
    const bool is_see =
        rt_is_table(v) && rt_table_at(v)->rest && rt_table_at(v)->rest->kind == RT_SEE;
    return v & (1 | RT_SMALL_REAL) ? RT_SHORT("number")
           : is_see                ? rt_name(rt_machine_of(vm), "userdata")
           : rt_is_table(v)        ? RT_SHORT("table")
           : rt_is_text(v)         ? RT_SHORT("string")
           : rt_is_function(v)     ? rt_name(rt_machine_of(vm), "function")
           : v                     ? RT_SHORT("boolean")
                                   : RT_SHORT("nil");
}

static rt_value select_arguments(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    const int count = vm->given - 1;
    if (first_argument(vm) == RT_SHORT("#"))
        return rt_return_values(vm, (rt_value[]){RT_INT(count)}, 1);
    rt_integer first = rt_check_integer(m, vm->arguments[0]);
    first = first < 0 ? count + 1 + first : MIN(first, count + 1);
    rt_check(m, first >= 1);
    return rt_return_values(vm, vm->arguments + first, count + 1 - (int)first);
}

static rt_value to_text(rt_vm *vm) {
    const rt_value v = first_argument(vm);
    if (rt_is_table(v) && rt_metamethod(rt_machine_of(vm), v, RT_ON_TOSTRING))
        return rt_text_of_object(rt_machine_of(vm), v);
    return rt_is_text(v) || v & 1 ? rt_join(rt_machine_of(vm), &v, 1, RT_NIL)
                                  : rt_bridge_text(rt_machine_of(vm), v);
}

/* The top level has loaded them all. */
static rt_value loaded_module(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    const rt_value loaded = rt_get_slowly(vm, vm->scope->globals, rt_name(m, PO_LUA_LOADED_NAME),
                                          vm->line),
                   module = rt_get_slowly(vm, loaded, first_argument(vm), vm->line);
    rt_check(m, module);
    return module;
}

/* Iterators, for where the compiler has not seen through a loop. */

static rt_value next_item(rt_vm *vm, rt_closure *self, rt_value r0, rt_value r1, rt_value r2,
                          rt_value r3) {
    (void)self, (void)r2, (void)r3;
    rt_check(rt_machine_of(vm), r1 & 1);
    const rt_value index = rt_operate(vm, RT_ADD, r1, RT_INT(1), vm->line);
    vm->results[1] = rt_get(vm, r0, index, vm->line);
    vm->returned = vm->results[1] ? 2 : 1;
    return vm->results[1] ? index : RT_NIL;
}

static rt_value items_of(rt_vm *vm) {
    return rt_return_values(
        vm, (rt_value[]){rt_machine_of(vm)->next_item, first_argument(vm), RT_INT(0)}, 3);
}

/* Its upvalues are the table and the address of the next rt_key. */
static rt_value next_pair(rt_vm *vm, rt_closure *self, rt_value r0, rt_value r1, rt_value r2,
                          rt_value r3) {
    (void)r0, (void)r1, (void)r2, (void)r3;
    rt_value pair[2];
    pair[0] = rt_next_pair(vm, &self->upvalues[1], self->upvalues[0], &pair[1], vm->line);
    return rt_return_values(vm, pair, pair[0] ? 2 : 0);
}

static rt_value pairs_of(rt_vm *vm) {
    first_argument(vm);
    const rt_key *keys = vm->host.list_keys(vm);
    rt_closure *iterator = rt_new_builtin(rt_machine_of(vm), next_pair, RT_MOST_BUILTINS, 2);
    iterator->upvalues[0] = vm->results[0];
    iterator->upvalues[1] = (rt_value)keys;
    return rt_closure_value(iterator);
}

/* Its upvalues are the addresses of the next match and of their end. */
static rt_value next_match(rt_vm *vm, rt_closure *self, rt_value r0, rt_value r1, rt_value r2,
                           rt_value r3) {
    (void)r0, (void)r1, (void)r2, (void)r3;
    if (self->upvalues[0] == self->upvalues[1]) return rt_return_values(vm, NULL, 0);
    const char *words = (const char *)self->upvalues[0];
    rt_value count = 0;
    memcpy(&count, words, sizeof count);
    for (size_t i = 0; i < count; i++)
        memcpy(&vm->results[i], words + (i + 1) * sizeof count, sizeof count);
    self->upvalues[0] += (count + 1) * sizeof count;
    vm->returned = (int)count;
    return vm->results[0];
}

static rt_value matches_of(rt_vm *vm) {
    rt_text_view matches;
    rt_view_text(rt_machine_of(vm), rt_remember(vm, rt_bridge_matches), &matches);
    rt_closure *iterator = rt_new_builtin(rt_machine_of(vm), next_match, RT_MOST_BUILTINS, 2);
    iterator->upvalues[0] = (rt_value)matches.bytes;
    iterator->upvalues[1] = (rt_value)matches.bytes + matches.size;
    return rt_closure_value(iterator);
}

/* Lists. */

static rt_value copy_table(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    return rt_table_value(rt_table_copy(m, rt_check_contents(m, first_argument(vm))));
}

static rt_value range(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    const rt_integer first = rt_check_integer(m, rt_argument(m, 0)),
                     last = rt_check_integer(m, rt_argument(m, 1)), far = INT64_C(1) << 52;
    if (first < -far || first > far || last < -far || last > first + (1 << 24))
        rt_give_up(m, "a range is huge");
    rt_table *list = rt_list_new(m, (unsigned)MAX(last - first + 1, 0));
    for (rt_integer item = first; item <= last; item++) rt_push(list, RT_INT(item));
    rt_charge(m, rt_size(list));
    return rt_table_value(list);
}

static rt_value best(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    const rt_table *list = rt_check_pile(m, first_argument(vm));
    rt_check(m, rt_size(list) || !*rt_table_keys(m, list));
    rt_charge(m, rt_size(list) + (size_t)list->shape->count);
    rt_table *places = rt_list_new(m, rt_size(list) + 1);
    unsigned count = 0;
    double highest = -HUGE_VAL;
    for (unsigned place = 1; place <= rt_size(list); place++) {
        const double value = rt_check_real(m, list->items[place]);
        rt_check(m, !isnan(value));
        count &= -(unsigned)(value <= highest); /* without a branch, which would be guessed badly */
        places->items[count + 1] = RT_INT(place);
        count += value >= highest;
        highest = value > highest ? value : highest;
    }
    places->last = RT_INT(count);
    return rt_table_value(places);
}

static inline rt_table *list_to_change(rt_machine *m) {
    rt_table *list = rt_check_list(m, rt_argument(m, 0));
    if (!rt_may_change(&m->vm, m->vm.arguments[0])) rt_check_writable(m, list);
    return list;
}

static rt_value insert(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    rt_table *list = list_to_change(m);
    rt_check(m, vm->given == 2 || vm->given == 3);
    const rt_integer end = rt_size(list) + 1,
                     place = vm->given == 3 ? rt_check_integer(m, vm->arguments[1]) : end;
    const rt_value item = vm->arguments[vm->given - 1];
    rt_check(m, place >= 1 && place <= end);
    rt_table_reserve(m, list, (size_t)end);
    if (place < end) {
        rt_charge(m, (size_t)(end - place));
        memmove(list->items + place + 1, list->items + place, (size_t)(end - place) * sizeof item);
        list->last = RT_INT(end);
    }
    if (place == end && rt_is_plain(item))
        rt_push(list, item);
    else
        rt_table_set(m, list, RT_INT(place), item);
    return RT_NIL;
}

rt_value rt_take_item(rt_machine *m, rt_table *list, unsigned place) {
    const rt_value item = list->items[place];
    rt_charge(m, rt_size(list) - place);
    memmove(list->items + place, list->items + place + 1, (rt_size(list) - place) * sizeof item);
    rt_pop(list);
    return item;
}

static rt_value remove_item(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    rt_table *list = list_to_change(m);
    const rt_integer size = rt_size(list),
                     place = rt_argument(m, 1) ? rt_check_integer(m, vm->arguments[1]) : size;
    rt_check(m, place == size || (place >= 1 && place <= size + 1));
    if (place >= 1 && place <= size) return rt_take_item(m, list, (unsigned)place);
    const rt_value item = rt_get(vm, rt_table_value(list), RT_INT(place), vm->line);
    rt_table_set(m, list, RT_INT(place), RT_NIL);
    return item;
}

static rt_value sort(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    rt_table *list = list_to_change(m);
    rt_closure *comparison = rt_argument(m, 1) ? rt_callee(vm, vm->arguments[1], vm->line) : NULL;
    const size_t count = rt_size(list);
    if (count < 2) return RT_NIL;
    rt_value few[2 * RT_SORTED_ON_STACK];
    rt_value *items = count <= RT_SORTED_ON_STACK ? few : rt_words(m, 2 * count);
    rt_require(vm, ++m->depth < RT_MOST_CALLBACKS, RT_TOO_DEEP, vm->line);
    rt_sort(vm, list, comparison, comparison ? comparison->code : NULL, items, vm->line);
    m->depth--;
    return RT_NIL;
}

static rt_value unpack(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    const rt_value list = first_argument(vm);
    rt_check(m, rt_is_table(list));
    const rt_integer first = rt_argument(m, 1) ? rt_check_integer(m, vm->arguments[1]) : 1,
                     last = rt_argument(m, 2) ? rt_check_integer(m, vm->arguments[2])
                                              : rt_size(rt_check_list(m, list));
    const uint64_t count = last < first ? 0 : (uint64_t)last - (uint64_t)first + 1;
    rt_require(vm, last < first || count - 1 < RT_MOST_VALUES, RT_TOO_MANY, vm->line);
    rt_charge(m, count);
    const rt_table *table = rt_table_at(list);
    if (!table->unusual && first >= 1 && first <= last && last <= rt_size(table))
        return rt_return_values(vm, table->items + first, (int)count);
    /* An __index has results of its own. */
    rt_value *items = rt_is_object(table) ? rt_words(m, count) : vm->results;
    for (uint64_t i = 0; i < count; i++)
        items[i] = rt_get(vm, list, rt_integer_value(m, first + (rt_integer)i), vm->line);
    return rt_return_values(vm, items, (int)count);
}

static rt_value pack(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    rt_table *list = rt_list_new(m, 0);
    vm->host.fill_list(vm, rt_table_value(list), 0, vm->arguments, vm->given);
    rt_table_set(m, list, rt_name(m, "n"), RT_INT(vm->given));
    return rt_table_value(list);
}

static rt_value concatenate(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    const rt_table *list = rt_check_list(m, first_argument(vm));
    const rt_integer first = rt_argument(m, 2) ? rt_check_integer(m, vm->arguments[2]) : 1,
                     last =
                         rt_argument(m, 3) ? rt_check_integer(m, vm->arguments[3]) : rt_size(list);
    const rt_value separator =
        rt_argument(m, 1) ? rt_join(m, vm->arguments + 1, 1, RT_NIL) : RT_NIL;
    rt_charge(m, rt_size(list));
    if (first > last) return RT_TEXT;
    rt_check(m, first >= 0 && last <= rt_size(list));
    return rt_join(m, list->items + first, (size_t)(last - first + 1), separator);
}

/* Numbers and texts. */

RT_INLINE rt_value extreme(rt_vm *vm, bool highest) {
    rt_value found = first_argument(vm);
    int i = 0;
    for (; i < vm->given && vm->arguments[i] & 1; i++) {
        const rt_integer a = (rt_integer)found, b = (rt_integer)vm->arguments[i];
        found = (rt_value)(highest ? MAX(a, b) : MIN(a, b));
    }
    for (; i < vm->given; i++) {
        const rt_value v = vm->arguments[i];
        if (rt_is_table(v)) return rt_extreme_object(rt_machine_of(vm), highest);
        rt_check_real(rt_machine_of(vm), v);
        if (rt_less(vm, RT_LT, highest ? found : v, highest ? v : found, vm->line)) found = v;
    }
    return found;
}

static rt_value minimum(rt_vm *vm) {
    return extreme(vm, false);
}

static rt_value maximum(rt_vm *vm) {
    return extreme(vm, true);
}

static rt_value rounded(rt_vm *vm, double (*round_off)(double), const char *name) {
    const rt_value v = first_argument(vm);
    rt_number number;
    if (!rt_read_number(v, &number) || !(fabs(number.real) < 0x1p60))
        return rt_bridge_call(rt_machine_of(vm), name);
    return number.whole ? v : RT_INT(round_off(number.real));
}

static rt_value round_down(rt_vm *vm) {
    return rounded(vm, floor, "math.floor");
}

static rt_value round_up(rt_vm *vm) {
    return rounded(vm, ceil, "math.ceil");
}

static rt_value absolute(rt_vm *vm) {
    rt_number number;
    if (!rt_read_number(first_argument(vm), &number) || number.whole)
        return rt_bridge_call(rt_machine_of(vm), "math.abs");
    return rt_real_value(rt_machine_of(vm), fabs(number.real));
}

#define OF_A_REAL(function)                                                \
    static rt_value math_##function(rt_vm *vm) {                           \
        rt_number x;                                                       \
        return vm->given == 1 && rt_read_number(vm->arguments[0], &x)      \
                   ? rt_real_value(rt_machine_of(vm), function(x.real))    \
                   : rt_bridge_call(rt_machine_of(vm), "math." #function); \
    }
OF_A_REAL(sqrt)
OF_A_REAL(exp)
OF_A_REAL(log)

#define DEFINE(module, name, results)                                \
    static rt_value module##_##name(rt_vm *vm) {                     \
        return rt_bridge_call(rt_machine_of(vm), #module "." #name); \
    }
RT_BRIDGED_BUILTINS(DEFINE)

static rt_value to_number(rt_vm *vm) {
    if (vm->given == 1 && vm->arguments[0] & (1 | RT_SMALL_REAL)) return vm->arguments[0];
    return rt_bridge_call(rt_machine_of(vm), "tonumber");
}

#define FUNCTION(name, function, ...) function,
#define BRIDGED_FUNCTION(module, name, results) module##_##name,

void rt_open_library(rt_machine *m) {
    static rt_library_code *const functions[] = {RT_BUILTINS(FUNCTION)
                                                     RT_BRIDGED_BUILTINS(BRIDGED_FUNCTION)};
    for (int number = 0; rt_builtins[number].name; number++) {
        if (!(m->vm.builtin[number] = functions[number])) continue;
        m->vm.builtin_value[number] = rt_closure_value(rt_new_builtin(m, call_by_value, number, 0));
    }
    m->next_item = rt_closure_value(rt_new_builtin(m, next_item, RT_MOST_BUILTINS, 0));
}
