/* The iterators that keep no state: `next`, and that of utf8.codes. */
#include "scripting/native/play.h"

#include <math.h>

static bool is_shown(const rt_machine *m, const rt_table *table, rt_value value) {
    return value && !(rt_is_function(value) && rt_is_lent(&m->vm, table));
}

static void check_order(rt_machine *m, rt_value key) {
    rt_check(m, !rt_is_table(key) && !rt_is_function(key));
    if (key & RT_SMALL_REAL && !(fabs(rt_check_real(m, key)) < 0x1p52))
        rt_give_up(m, "a key is a huge or a tiny number");
}

static bool follows(rt_machine *m, rt_value key, rt_value after) {
    return !after || rt_compare_keys(&key, &after, m) > 0;
}

/* Among the list's items and the shape's names, which are in order already. */
static rt_pair next_in_order(rt_machine *m, const rt_table *table, rt_value after) {
    const rt_integer first = after & 1 ? MAX(rt_int(after) + 1, 0) : 0;
    for (rt_integer index = first; !rt_is_text(after) && index <= rt_size(table); index++)
        if (is_shown(m, table, table->items[index]) && follows(m, RT_INT(index), after))
            return (rt_pair){RT_INT(index), table->items[index]};
    const rt_shape *shape = table->shape;
    const rt_integer known = rt_shape_find(shape, after);
    int place = 0;
    while (known >= 0 && shape->sorted[place++] != known) continue;
    for (; place < shape->count; place++) {
        const int slot = shape->sorted[place];
        if (is_shown(m, table, table->fields[slot]) &&
            (known >= 0 || follows(m, shape->names[slot], after)))
            return (rt_pair){shape->names[slot], table->fields[slot]};
    }
    return (rt_pair){0};
}

rt_value rt_builtin_next(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    const rt_value after = rt_argument(m, 1);
    const rt_table *table = rt_check_contents(m, rt_argument(m, 0));
    const unsigned pairs = table->rest ? table->rest->size : 0;
    check_order(m, after);
    rt_charge(m, 1 + (rt_size(table) + (size_t)table->shape->count + pairs) / 4);
    rt_pair least = next_in_order(m, table, after);
    for (unsigned i = 0; i < pairs; i++) {
        const rt_pair pair = table->rest->pairs[i];
        if (!is_shown(m, table, pair.value)) continue;
        check_order(m, pair.key);
        if (follows(m, pair.key, after) && (!least.key || follows(m, least.key, pair.key)))
            least = pair;
    }
    return rt_return_values(vm, (rt_value[]){least.key, least.value}, least.key ? 2 : 1);
}

static bool continues(char byte) {
    return (byte & 0xC0) == 0x80;
}

/* What is not strict UTF-8 is left to the interpreter. */
static rt_value next_code(rt_vm *vm, rt_closure *self, rt_value r0, rt_value r1, rt_value r2,
                          rt_value r3) {
    (void)self, (void)r2, (void)r3;
    rt_machine *m = rt_machine_of(vm);
    rt_check(m, rt_is_text(r0) && r1 & 1 && rt_int(r1) >= 0);
    rt_text_view text;
    rt_view_text(m, r0, &text);
    size_t at = (size_t)rt_int(r1);
    while (at > 0 && at < text.size && continues(text.bytes[at])) at++;
    if (at >= text.size) return rt_return_values(vm, NULL, 0);
    const char *first = text.bytes + at;
    const gunichar code = *first ? g_utf8_get_char_validated(first, -1) : 0;
    if (!g_unichar_validate(code) || continues(*g_utf8_next_char(first)))
        rt_give_up(m, "a text is not UTF-8");
    return rt_return_values(vm, (rt_value[]){RT_INT(at + 1), RT_INT(code)}, 2);
}

rt_value rt_builtin_codes(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    rt_check(m, vm->given > 0);
    const rt_value text = rt_join(m, vm->arguments, 1, RT_NIL),
                   iterator = rt_closure_value(rt_new_builtin(m, next_code, RT_MOST_BUILTINS, 0));
    return rt_return_values(vm, (rt_value[]){iterator, text, RT_INT(0)}, 3);
}
