/* The third part of runtime.h: the quick paths of tables. */
#ifndef SCRIPTING_COMPILE_TABLES_H
#define SCRIPTING_COMPILE_TABLES_H

#ifndef SCRIPTING_COMPILE_OPERATORS_H
#include "scripting/compile/operators.h"
#endif

RT_INLINE unsigned rt_bucket(rt_value name) {
    return (unsigned)(name * 0x9E3779B97F4A7C15 >> 57);
}

RT_INLINE rt_value rt_shape_bucket(const rt_shape *shape, rt_value key) {
    return key * shape->multiplier >> (64 - RT_SHAPE_BITS);
}

/* -1 for any key but its names. */
RT_INLINE rt_integer rt_shape_find(const rt_shape *shape, rt_value key) {
    const rt_integer slot = shape->buckets[rt_shape_bucket(shape, key)];
    return __builtin_expect(shape->names[slot] == key, 1) ? slot : -1;
}

RT_INLINE unsigned rt_size(const rt_table *table) {
    return (unsigned)(table->last >> 2);
}

RT_INLINE unsigned rt_capacity(const rt_table *table) {
    return table->beyond >> 2;
}

/* Of an integer key within the list. */
RT_INLINE rt_value *rt_item(const rt_table *table, rt_value key) {
    return (rt_value *)((char *)table->items + 2 * key - 2);
}

RT_INLINE _Bool rt_is_listed(const rt_table *table, rt_value key) {
    return key <= table->last;
}

RT_INLINE _Bool rt_has_room(const rt_table *table) {
    return (unsigned)table->last + 4 < table->beyond;
}

/* These two leave the marks of an unusual list to their callers. */
RT_INLINE void rt_push(rt_table *table, rt_value item) {
    *rt_item(table, table->last += 4) = item;
}

RT_INLINE rt_value rt_pop(rt_table *table) {
    table->last -= 4;
    return *rt_item(table, table->last + 4);
}

/* The pair that has the key, or the free one where it belongs. A real key must need no box, and
 * must have a fraction. */
RT_INLINE rt_pair *rt_find_pair(const rt_rest *rest, rt_value key) {
    for (rt_value hash = (key ^ key >> 29) * 0x9E3779B97F4A7C15 >> 32;; hash++) {
        rt_pair *pair = &rest->pairs[hash & (rest->size - 1)];
        if (!pair->key || pair->key == key) return pair;
    }
}

/* A list without gaps, functions, a metatable, an item 0 or keys in a hash. */
RT_INLINE _Bool rt_is_bare_list(rt_value value) {
    const rt_table *list = rt_table_at(value);
    return rt_is_table(value) && !list->unusual && !list->rest && !list->items[0];
}

RT_INLINE _Bool rt_is_crowded(const rt_rest *rest) {
    return 4 * rest->used >= 3 * rest->size;
}

/* What a table itself holds for such a key. */
RT_INLINE rt_value rt_find(const rt_table *table, rt_value key) {
    const rt_integer slot = rt_shape_find(table->shape, key);
    if (slot >= 0) return table->fields[slot];
    if (key & 1 && rt_is_listed(table, key)) return *rt_item(table, key);
    return table->rest && table->rest->size ? rt_find_pair(table->rest, key)->value : RT_NIL;
}

RT_INLINE _Bool rt_is_lent(const rt_vm *vm, const rt_table *table) {
    return (const char *)table >= vm->heap && (const char *)table < vm->writable;
}

RT_INLINE _Bool rt_is_object(const rt_table *table) {
    return table->unusual & RT_IS_OBJECT;
}

/* Gives RT_NO_VALUE where only the host can tell. */
RT_APART __attribute__((pure)) rt_value rt_look_up(const rt_vm *vm, rt_value from, rt_value key) {
    if (rt_is_text(from)) from = vm->string_module;
    if (!rt_is_table(from) || key & RT_SMALL_REAL) return RT_NO_VALUE;
    const rt_table *table = rt_table_at(from);
    const rt_value value = rt_find(table, key);
    const rt_rest *rest = table->rest;
    if (rt_is_function(value) && (rt_is_lent(vm, table) || (rest && rest->kind == RT_SEE)))
        return RT_NO_VALUE;
    if (value) return value;
    if (!rest || rest->kind == RT_LENIENT) return RT_NIL;
    return rest->kind == RT_STRICT && !rest->fallback && rt_shape_find(table->shape, key) >= 0
               ? RT_NIL
               : RT_NO_VALUE;
}

#if RT_OBJECTS
RT_INLINE rt_value rt_get_otherwise(rt_vm *vm, rt_value from, rt_value key, int line);
RT_INLINE _Bool rt_traps_new_keys(const rt_table *table);
RT_INLINE _Bool rt_is_usual_list(const rt_table *table);
RT_INLINE rt_value rt_object_length(rt_vm *vm, rt_value of, int line);
#else
RT_INLINE rt_value rt_get_otherwise(rt_vm *vm, rt_value from, rt_value key, int line) {
    if (!RT_SIMPLE) return vm->host.get(vm, from, key, line);
    const rt_value value = rt_look_up(vm, from, key);
    rt_require(vm, value != RT_NO_VALUE, RT_NOT_SIMPLE, line);
    return value;
}
#define rt_traps_new_keys(table) 0
#define rt_is_usual_list(table) (!(table)->unusual)
#define rt_object_length(vm, of, line) RT_NIL
#endif

/* For pairs, which takes no notice of __index. */
RT_INLINE rt_value rt_get_own(rt_vm *vm, rt_value from, rt_value key, int line) {
    return rt_is_object(rt_table_at(from)) && !rt_find(rt_table_at(from), key)
               ? RT_NIL
               : rt_get_otherwise(vm, from, key, line);
}

/* Whether its list and its shape are sure to have all its keys. */
RT_INLINE _Bool rt_is_in_order(const rt_table *table) {
    return !table->rest || (RT_OBJECTS && rt_is_object(table) && !table->rest->size);
}

RT_INLINE _Bool rt_is_indexed(rt_value table) {
    return RT_SIMPLE || RT_LIKELY(rt_is_table(table));
}

/* -1 if the table has no slot for the name, which has that number unless that is -1. */
RT_INLINE rt_integer rt_field_slot(rt_value of, int number, rt_value name) {
    if (!rt_is_indexed(of)) return -1;
    const rt_shape *shape = rt_table_at(of)->shape;
    return number >= 0 ? shape->slots[number] : rt_shape_find(shape, name);
}

/* The C compiler is told what follows, so that the test which comes next goes. */
RT_INLINE _Bool rt_is_as_hoped(rt_value value, int hope) {
    const _Bool holds = hope == RT_PERHAPS_A_TABLE
                            ? RT_LIKELY(rt_is_table(value))
                            : RT_OFTEN(value & (0xFF ^ RT_FUNCTION ^ RT_FALSE));
    if (holds && !rt_truth(value)) __builtin_unreachable();
    return holds;
}

/* `value` is what was quickly found, and `type` what it is expected or hoped to be. */
RT_INLINE rt_value rt_settle(rt_vm *vm, rt_value value, rt_value from, rt_value key, int type,
                             int line) {
    if (type > RT_A_TABLE) {
        if (rt_is_as_hoped(value, type)) return value;
        if (RT_LIKELY(!(value | (rt_value)rt_table_at(from)->rest))) return RT_NIL;
        type = RT_ANY_TYPE;
    }
    if (type ? RT_LIKELY(rt_is_plainly(value, type)) : __builtin_expect(rt_is_plain(value), 1))
        return value;
    if (!RT_SIMPLE && rt_is_plain(value)) return value;
    if (RT_OBJECTS && !type && rt_is_function(value) && vm->writable == vm->heap) return value;
    if (!type && RT_LIKELY(!value) && RT_LIKELY(!rt_table_at(from)->rest)) return RT_NIL;
    if (RT_SIMPLE && type && !RT_OBJECTS) return rt_as(vm, rt_look_up(vm, from, key), type, line);
    return rt_as(vm, rt_get_otherwise(vm, from, key, line), type, line);
}

RT_INLINE rt_value rt_get_field(rt_vm *vm, rt_value from, rt_integer slot, rt_value name, int type,
                                int line) {
    if (!rt_is_indexed(from)) return rt_get_otherwise(vm, from, name, line);
    return rt_settle(vm, rt_table_at(from)->fields[slot], from, name, type, line);
}

/* For a global, and for what `see` may have besides the view: even simple code asks the host. */
RT_INLINE rt_value rt_get_special(rt_vm *vm, rt_value from, rt_integer slot, rt_value name,
                                  int type, int line) {
    const rt_value value = rt_is_indexed(from) ? rt_table_at(from)->fields[slot] : RT_NIL;
    if (RT_LIKELY(rt_is_plainly(value, type)) || (!type && value && from == vm->scope->globals))
        return value;
    /* The view that is lent has no `seat` of its own. */
    if (name == RT_SHORT("seat") && !value && vm->asking &&
        from == rt_table_value(vm->asking->see) && vm->view &&
        rt_table_at(from)->fields == rt_table_at(vm->view)->fields && !rt_table_at(vm->view)->rest)
        return rt_as(vm, RT_INT(vm->asking->seat + 1), type, line);
    return rt_as(vm, vm->host.get(vm, from, name, line), type, line);
}

RT_INLINE rt_value rt_get_as(rt_vm *vm, rt_value from, rt_value key, int key_type, int type,
                             int line) {
    const rt_table *table = rt_table_at(from);
    const _Bool is_sure = type == RT_AN_INTEGER || type == RT_A_TABLE;
    rt_value value = RT_NIL;
    if (!rt_is_indexed(from) || (key_type == RT_PERHAPS_AN_INTEGER && !RT_LIKELY(key & 1)) ||
        (!RT_SIMPLE && !key_type && !RT_LIKELY(!(key & RT_SMALL_REAL))))
        return rt_get_otherwise(vm, from, key, line);
    if (key_type != RT_AN_INTEGER && !(key & 1)) {
        if (RT_SIMPLE && RT_REALS) rt_require(vm, !(key & RT_SMALL_REAL), RT_NOT_SIMPLE, line);
        value = table->fields[rt_shape_find(table->shape, key)];
    } else if (is_sure ? RT_LIKELY(rt_is_listed(table, key)) : RT_OFTEN(rt_is_listed(table, key))) {
        value = *rt_item(table, key);
    }
    return rt_settle(vm, value, from, key, type, line);
}

RT_INLINE rt_value rt_get(rt_vm *vm, rt_value from, rt_value key, int line) {
    return rt_get_as(vm, from, key, RT_ANY_TYPE, RT_ANY_TYPE, line);
}

/* For ipairs: the next item of a table, after `index`. False if there is none. */
RT_INLINE _Bool rt_next_item(rt_vm *vm, rt_value of, rt_value index, rt_value *item, int type,
                             int line) {
    const rt_table *table = rt_table_at(of);
    if (__builtin_expect(index < table->last, 1)) {
        if (RT_LIKELY(rt_is_plainly(*item = *rt_item(table, index + 4), type))) return 1;
    } else if (RT_LIKELY(!table->rest)) {
        return 0;
    }
    if (!(*item = rt_get_otherwise(vm, of, index + 4, line))) return 0;
    rt_as(vm, *item, type, line);
    return 1;
}

RT_INLINE rt_value rt_next_index(rt_value *index) {
    if (!(*index += 4)) __builtin_unreachable();
    return *index | !RT_SIMPLE;
}

RT_INLINE _Bool rt_may_change(const rt_vm *vm, rt_value table) {
    return rt_is_table(table) && table > (rt_value)vm->writable;
}

/* `is_own` if this call has made the table. */
RT_INLINE void rt_set_field(rt_vm *vm, rt_value in, _Bool is_own, rt_integer slot, rt_value name,
                            rt_value value, int line) {
    if (RT_LIKELY(slot >= 0) && (is_own || RT_LIKELY(in > (rt_value)vm->writable)) &&
        (!RT_OBJECTS ||
         RT_LIKELY(rt_table_at(in)->fields[slot] || !rt_traps_new_keys(rt_table_at(in)))))
        rt_table_at(in)->fields[slot] = value;
    else
        vm->host.set(vm, in, name, value, line);
}

RT_INLINE unsigned rt_gap_bit(rt_value index) {
    return index < RT_MARKED_GAPS ? 1U << RT_GAP_SHIFT << index : 0;
}

/* These three are false if they leave the work to the host. */
RT_INLINE _Bool rt_fill_gap(rt_table *table, rt_value key, rt_value value) {
    const rt_value index = key >> 2;
    if (!rt_is_plain(value) ||
        (index <= rt_size(table) && (table->holes < 2 || !index || table->items[index])))
        return 0;
    if (index <= rt_size(table)) {
        table->holes--;
        table->unusual &= ~rt_gap_bit(index);
    } else if (index > rt_size(table) + 1) {
        for (rt_value gap = rt_size(table) + 1; gap < index; gap++) {
            table->items[gap] = RT_NIL;
            table->unusual |= rt_gap_bit(gap);
        }
        table->holes += (unsigned)index - rt_size(table) - 1;
        table->unusual |= RT_HAS_GAPS;
    }
    if (key > table->last) table->last = key;
    table->items[index] = value;
    return 1;
}

RT_INLINE _Bool rt_clear_item(rt_table *table, rt_value key) {
    if (!rt_is_listed(table, key) || !*rt_item(table, key)) return 1;
    if (key == RT_INT(0) || (key == table->last && table->holes)) return 0;
    if (key == table->last) {
        rt_pop(table);
        return 1;
    }
    *rt_item(table, key) = RT_NIL;
    table->holes++;
    table->unusual |= RT_HAS_GAPS | rt_gap_bit(key >> 2);
    return 1;
}

/* Only a table may be a new key here, since any other might belong in the list or the shape. */
RT_INLINE _Bool rt_set_pair(rt_rest *rest, rt_value key, rt_value value) {
    if (!rest || !rest->size || !value) return 0;
    rt_pair *pair = rt_find_pair(rest, key);
    if (!pair->value && (!rt_is_table(key) || rt_is_crowded(rest))) return 0;
    rest->used += !pair->key;
    *pair = (rt_pair){key, value};
    return 1;
}

RT_APART void rt_set_otherwise(rt_vm *vm, rt_value in, rt_value key, rt_value value, int line) {
    rt_table *table = rt_table_at(in);
    const _Bool is_set = rt_may_change(vm, in) && !rt_traps_new_keys(table) &&
                         (!(key & 1) || key >> 2 >= rt_capacity(table)
                              ? !(key & RT_SMALL_REAL) && rt_set_pair(table->rest, key, value)
                          : value ? rt_fill_gap(table, key, value)
                                  : rt_clear_item(table, key));
    if (!is_set) vm->host.set(vm, in, key, value, line);
}

/* False unless the value goes quickly into the list. */
RT_INLINE _Bool rt_set_item(rt_table *table, rt_value key, rt_value value) {
    if (rt_is_listed(table, key)) {
        if (!RT_LIKELY(*rt_item(table, key))) return 0;
    } else if (RT_LIKELY(key == table->last + 4 && rt_has_room(table))) {
        table->last = key;
    } else {
        return 0;
    }
    *rt_item(table, key) = value;
    return 1;
}

RT_INLINE void rt_set(rt_vm *vm, rt_value in, rt_value key, int key_type, rt_value value, int type,
                      int line) {
    rt_table *table = rt_table_at(in);
    rt_integer slot = 0;
    const _Bool is_open =
        rt_is_indexed(in) && RT_LIKELY(in > (rt_value)vm->writable) && !rt_traps_new_keys(table);
    if (is_open && (key_type == RT_AN_INTEGER || key & 1)) {
        if ((type || RT_LIKELY(rt_is_plain(value))) && RT_LIKELY(rt_set_item(table, key, value)))
            return;
    } else if (is_open && key_type != RT_PERHAPS_AN_INTEGER &&
               RT_LIKELY((slot = rt_shape_find(table->shape, key)) >= 0)) {
        table->fields[slot] = value;
        return;
    }
    rt_set_otherwise(vm, in, key, value, line);
}

RT_INLINE rt_value rt_short_length(rt_value text) {
    return RT_INT((63 - __builtin_clzll(text)) / 8);
}

RT_APART rt_value rt_other_length(rt_vm *vm, rt_value of, int line) {
    if (RT_OBJECTS && rt_is_table(of) && rt_is_object(rt_table_at(of)))
        return rt_object_length(vm, of, line);
    if (rt_is_text(of) && (of & 0xFF00 || of == RT_TEXT)) return rt_short_length(of);
    return vm->host.length(vm, of, line);
}

/* It changes nothing, so the C compiler need not read anything anew. Nil is no answer. */
RT_APART __attribute__((pure)) rt_value rt_simple_length(const rt_vm *vm, rt_value of) {
    if (rt_is_text(of))
        return of & 0xFF00 || of == RT_TEXT ? rt_short_length(of)
                                            : vm->host.length((rt_vm *)vm, of, vm->line);
    const rt_table *table = rt_table_at(of);
    return rt_is_table(of) && table->unusual == RT_LISTS_FUNCTIONS && !rt_is_lent(vm, table)
               ? table->last
               : RT_NIL;
}

RT_INLINE rt_value rt_length(rt_vm *vm, rt_value of, int line) {
    if (RT_LIKELY(rt_is_table(of) && !rt_table_at(of)->unusual))
        return rt_table_at(of)->last | !RT_SIMPLE;
    if (RT_SIMPLE && !RT_OBJECTS) return rt_as(vm, rt_simple_length(vm, of), RT_AN_INTEGER, line);
    return rt_other_length(vm, of, line);
}

/* A table with the shape's `fields`, all nil, and room for a list of `items`. */
RT_INLINE rt_value rt_new_table(rt_vm *vm, const rt_shape *shape, unsigned fields, unsigned items,
                                int line) {
    const unsigned capacity = items ? items + 1 : 0;
    rt_table *table = rt_allocate(vm, sizeof *table / sizeof(rt_value) + fields + capacity, line);
    rt_value *slots = (rt_value *)(table + 1);
    *table = (rt_table){shape, slots, items ? slots + fields : &table->nil, .last = RT_INT(0),
                        .beyond = (unsigned)RT_INT(capacity)};
    for (unsigned i = 0; i < fields + (items > 0); i++) slots[i] = RT_NIL;
    return rt_table_value(table);
}

/* For a list that is constant data. Nothing adds to it, so it needs no site. */
#ifdef RT_IN_SCRIPT
static const rt_shape rt_no_names = {.slots = {[0 ... RT_NUMBERED_FIELDS - 1] = -1},
                                     .names = {RT_NO_VALUE}};
#define RT_LITERAL(self, items, length)                                                \
    {                                                                                  \
        &rt_no_names, (rt_value *)&self.nil + 1, (rt_value *)items, 0, RT_INT(length), \
            RT_INT(length + 1)                                                         \
    }
#endif

/* For a constructor with only a list, which may well grow as earlier ones from there did. */
RT_INLINE rt_value rt_new_list(rt_vm *vm, const rt_site *site, unsigned items, int line) {
    return rt_new_table(vm, site->first, 0, site->usual_items > items ? site->usual_items : items,
                        line);
}

/* A set of names may have dozens of fields, so they are cleared eight at a time. */
RT_APART rt_value rt_new_record(rt_vm *vm, const rt_site *site, int line) {
    const unsigned fields = (unsigned)site->latest->count, room = (fields + 7) & ~7U,
                   items = site->usual_items;
    rt_table *table = rt_table_at(rt_new_table(vm, site->latest, 0, 0, line));
    rt_value *slots = rt_allocate(vm, room + items + 1, line);
    for (unsigned slot = 0; slot < fields; slot += 8) __builtin_memset(slots + slot, 0, 64);
    table->items = slots + room;
    table->items[0] = RT_NIL;
    table->beyond = (unsigned)RT_INT(items + 1);
    return rt_table_value(table);
}

/* For `{}`: a table with room for what earlier ones from there came to hold. */
RT_INLINE rt_value rt_new_empty_table(rt_vm *vm, const rt_site *site, int line) {
    return site->latest == site->first ? rt_new_list(vm, site, 3, line)
                                       : rt_new_record(vm, site, line);
}

/* Ends a constructor's list, whose items up to `last` are in place. */
RT_INLINE void rt_end_list(rt_vm *vm, rt_value of, unsigned before, unsigned last, _Bool plain) {
    if (RT_LIKELY(plain && rt_table_at(of)->last == RT_INT(before)))
        rt_table_at(of)->last = RT_INT(last);
    else
        vm->host.settle_list(vm, of, last);
}

#endif
