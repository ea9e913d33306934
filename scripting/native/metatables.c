/* Metatables in compiled code, beyond the quick paths of compile/objects.h.
 *
 * The interpreter gives an agent copies that have no metatable, so a table that is lent seems to
 * have none. */
#include "scripting/native/play.h"

#include <string.h>

inline rt_value rt_metatable(const rt_machine *m, rt_value value) {
    const rt_table *table = rt_table_at(value);
    return rt_is_table(value) && rt_is_object(table) && !rt_is_lent(&m->vm, table)
               ? table->rest->metatable
               : RT_NIL;
}

inline rt_value rt_metamethod(const rt_machine *m, rt_value value, int event) {
    const rt_value metatable = rt_metatable(m, value);
    return metatable ? rt_find(rt_table_at(metatable), m->events[event]) : RT_NIL;
}

static rt_value of_either(const rt_machine *m, rt_value a, rt_value b, int event) {
    const rt_value method = rt_metamethod(m, a, event);
    return method ? method : rt_metamethod(m, b, event);
}

void rt_give_metatable(rt_machine *m, rt_table *table, rt_value metatable) {
    rt_rest *rest = rt_table_rest(m, table);
    rest->kind = metatable ? RT_OBJECT : RT_LENIENT;
    rest->metatable = metatable;
    table->unusual = (table->unusual & ~(unsigned)RT_IS_OBJECT) | (metatable ? RT_IS_OBJECT : 0);
}

rt_value rt_get_inherited(rt_machine *m, rt_value object, rt_value key) {
    const rt_value index = rt_metamethod(m, object, RT_ON_INDEX);
    if (!index) return RT_NIL;
    if (rt_is_function(index)) return rt_call_back(m, index, 2, object, key);
    rt_require(&m->vm, ++m->depth < RT_MOST_CALLBACKS, RT_TOO_DEEP, m->vm.line);
    const rt_value value = rt_get_slowly(&m->vm, index, key, m->vm.line);
    m->depth--;
    return value;
}

void rt_set_in_object(rt_machine *m, rt_table *table, rt_value key, rt_value value) {
    const rt_value object = rt_table_value(table), trap = rt_metamethod(m, object, RT_ON_NEWINDEX);
    if (!trap || rt_table_get(table, key)) {
        rt_table_set(m, table, key, value);
    } else if (rt_is_function(trap)) {
        m->vm.arguments[2] = value;
        rt_call_back(m, trap, 3, object, key);
    } else {
        rt_require(&m->vm, ++m->depth < RT_MOST_CALLBACKS, RT_TOO_DEEP, m->vm.line);
        rt_set_slowly(&m->vm, trap, key, value, m->vm.line);
        m->depth--;
    }
}

rt_value rt_length_of_object(rt_machine *m, rt_value object) {
    const rt_value method = rt_metamethod(m, object, RT_ON_LEN);
    return method ? rt_call_back(m, method, 2, object, object)
                  : rt_check_raw_list(m, rt_table_at(object))->last;
}

void rt_check_plain_list(rt_machine *m, rt_value object) {
    if (rt_metamethod(m, object, RT_ON_LEN) || rt_metamethod(m, object, RT_ON_NEWINDEX))
        rt_give_up(m, "the library is given a list that has __len or __newindex");
}

static rt_value operate(rt_vm *vm, rt_value a, rt_value b, int line_and_operation) {
    if (!rt_is_table(a) && !rt_is_table(b)) return rt_operate_slowly(vm, a, b, line_and_operation);
    rt_machine *m = rt_machine_of(vm);
    const int operation = line_and_operation % RT_OPERATIONS;
    vm->line = line_and_operation / RT_OPERATIONS;
    const rt_value method = of_either(m, a, b, operation);
    if (!method && operation == RT_LE) {
        rt_bridge_check_le_by_lt(m);
        return rt_boolean(!rt_truth(rt_call_back(m, of_either(m, b, a, RT_LT), 2, b, a)));
    }
    const rt_value result = rt_call_back(m, method, 2, a, b);
    return operation >= RT_LT ? rt_boolean(rt_truth(result)) : result;
}

/* A metamethod has arguments of its own. */
static rt_value *copy_arguments(rt_machine *m) {
    const size_t count = (size_t)m->vm.given;
    return memcpy(rt_words(m, count), m->vm.arguments, count * sizeof(rt_value));
}

rt_value rt_extreme_object(rt_machine *m, bool highest) {
    const rt_value *found = copy_arguments(m), *end = found + m->vm.given;
    for (const rt_value *v = found + 1; v < end; v++)
        if (rt_less(&m->vm, RT_LT, highest ? *found : *v, highest ? *v : *found, m->vm.line))
            found = v;
    return *found;
}

static bool equal_objects(rt_vm *vm, rt_value a, rt_value b, int line) {
    rt_machine *m = rt_machine_of(vm);
    const rt_value method = of_either(m, a, b, RT_ON_EQ);
    vm->line = line;
    return method && rt_truth(rt_call_back(m, method, 2, a, b));
}

static bool is_joinable(rt_value value) {
    return rt_is_text(value) || value & (1 | RT_SMALL_REAL);
}

/* From the right, as Lua does. */
static rt_value concatenate(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    int count = vm->given, joinable = 0;
    while (joinable < count && is_joinable(vm->arguments[joinable])) joinable++;
    if (joinable == count) return rt_join(m, vm->arguments, (size_t)count, RT_NIL);
    rt_value *pieces = copy_arguments(m);
    for (rt_value *pair = pieces + count - 2; count-- > 1; pair--)
        *pair = is_joinable(pair[0]) && is_joinable(pair[1])
                    ? rt_join(m, pair, 2, RT_NIL)
                    : rt_call_back(m, of_either(m, pair[0], pair[1], RT_ON_CONCAT), 2, pair[0],
                                   pair[1]);
    return *pieces;
}

/* Its upvalues are an object and its __call, which gets the object before the other arguments. */
static rt_value call_object(rt_vm *vm, rt_closure *self, rt_value r0, rt_value r1, rt_value r2,
                            rt_value r3) {
    rt_closure *method = rt_closure_at(self->upvalues[1]);
    rt_require(vm, vm->given < RT_MOST_VALUES, RT_TOO_MANY, vm->line);
    for (int i = vm->given++; i > 4; i--) vm->arguments[i] = vm->arguments[i - 1];
    vm->arguments[4] = r3;
    return method->code(vm, method, self->upvalues[0], r0, r1, r2);
}

static rt_closure *callable(rt_vm *vm, rt_value object, int line) {
    const rt_value method = rt_metamethod(rt_machine_of(vm), object, RT_ON_CALL);
    rt_closure *bound =
        rt_new_closure(vm, call_object, rt_callee(vm, method, line)->number, 2, line);
    bound->upvalues[0] = object;
    bound->upvalues[1] = method;
    return bound;
}

void rt_allow_objects(rt_machine *m) {
    static const char *const names[] = {"__add",    "__sub",   "__mul",      "__mod",      "__pow",
                                        "__div",    "__idiv",  "__band",     "__bor",      "__bxor",
                                        "__shl",    "__shr",   "__unm",      "__bnot",     "__lt",
                                        "__le",     "__index", "__newindex", "__len",      "__eq",
                                        "__concat", "__call",  "__tostring", "__metatable"};
    _Static_assert(G_N_ELEMENTS(names) == RT_EVENTS, "one for each");
    for (int event = 0; event < RT_EVENTS; event++)
        m->events[event] = rt_text_word(names[event], strlen(names[event]));
    m->vm.host.operate = operate;
    m->vm.host.concatenate = concatenate;
    m->vm.host.equal_objects = equal_objects;
    m->vm.host.callable = callable;
}

rt_value rt_text_of_object(rt_machine *m, rt_value object) {
    const rt_value text =
        rt_call_back(m, rt_metamethod(m, object, RT_ON_TOSTRING), 1, object, RT_NIL);
    return rt_is_text(text) ? text : rt_join(m, &text, 1, RT_NIL);
}

/* The upvalue of these two is an object, and their first argument the interpreter's stand-in. */
static rt_value show_original(rt_vm *vm, rt_closure *self, rt_value r0, rt_value r1, rt_value r2,
                              rt_value r3) {
    (void)r0, (void)r1, (void)r2, (void)r3;
    return rt_text_of_object(rt_machine_of(vm), self->upvalues[0]);
}

static rt_value index_original(rt_vm *vm, rt_closure *self, rt_value r0, rt_value r1, rt_value r2,
                               rt_value r3) {
    (void)r0, (void)r2, (void)r3;
    return rt_get_slowly(vm, self->upvalues[0], r1, vm->line);
}

rt_value rt_bind_metamethod(rt_machine *m, rt_value object, bool is_index) {
    rt_closure *bound =
        rt_new_builtin(m, is_index ? index_original : show_original, RT_MOST_BUILTINS, 1);
    bound->upvalues[0] = object;
    return rt_closure_value(bound);
}

/* The library. */

static rt_table *table_to_change(rt_machine *m, int least_given) {
    rt_check(m, m->vm.given >= least_given && rt_is_table(m->vm.arguments[0]));
    rt_check_writable(m, rt_table_at(m->vm.arguments[0]));
    return rt_table_at(m->vm.arguments[0]);
}

rt_value rt_builtin_setmetatable(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    rt_table *table = table_to_change(m, 2);
    const rt_value metatable = vm->arguments[1];
    rt_check(m, !rt_metamethod(m, vm->arguments[0], RT_ON_METATABLE));
    rt_check(m, !metatable || rt_check_contents(m, metatable) == rt_table_at(metatable));
    if (metatable && rt_is_lent(vm, rt_table_at(metatable))) rt_refuse_loan(m);
    rt_give_metatable(m, table, metatable);
    return vm->arguments[0];
}

rt_value rt_builtin_getmetatable(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    rt_check(m, vm->given > 0);
    const rt_value mask = rt_metamethod(m, vm->arguments[0], RT_ON_METATABLE);
    return mask ? mask : rt_metatable(m, vm->arguments[0]);
}

rt_value rt_builtin_rawget(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    rt_check(m, vm->given >= 2);
    const rt_value key = vm->arguments[1];
    const rt_table *table = rt_check_contents(m, vm->arguments[0]);
    const rt_value value = rt_table_get(table, key);
    return rt_is_function(value) && rt_is_lent(vm, table) ? RT_NIL : value;
}

rt_value rt_builtin_rawset(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    rt_table_set(m, table_to_change(m, 3), vm->arguments[1], vm->arguments[2]);
    return vm->arguments[0];
}

rt_value rt_builtin_rawequal(rt_vm *vm) {
    rt_check(rt_machine_of(vm), vm->given >= 2);
    return rt_boolean(rt_equal(vm, vm->arguments[0], vm->arguments[1]));
}

rt_value rt_builtin_rawlen(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    const rt_value of = rt_argument(m, 0);
    return rt_is_text(of) ? rt_length_slowly(vm, of, vm->line)
                          : rt_check_raw_list(m, rt_check_contents(m, of))->last;
}
