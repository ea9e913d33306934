/* The fourth part of runtime.h: loops over pairs. */
#ifndef SCRIPTING_COMPILE_PAIRS_H
#define SCRIPTING_COMPILE_PAIRS_H

#ifndef SCRIPTING_COMPILE_TABLES_H
#include "scripting/compile/tables.h"
#endif

/* Its keys as `pairs` goes through them, unless it has any in its hash. */
RT_APART const rt_key *rt_list_keys(rt_vm *vm, const rt_table *table, int line) {
    const rt_shape *shape = table->shape;
    const unsigned most = rt_size(table) + (unsigned)shape->count + 2;
    rt_key *const keys = rt_allocate(vm, 2 * (__SIZE_TYPE__)most, line), *end = keys;
    for (unsigned index = 0; index <= rt_size(table); index++)
        if (table->items[index]) *end++ = (rt_key){RT_INT(index), -1};
    for (int place = 0; place < shape->count; place++) {
        const int slot = shape->sorted[place];
        if (table->fields[slot]) *end++ = (rt_key){shape->names[slot], slot};
    }
    end->key = RT_NIL;
    vm->top = (char *)(end + 1);
    rt_spend(vm, RT_KEY_COST * (rt_integer)most, line);
    return keys;
}

/* Begins a loop over pairs. It may put another table in the place of `of`. */
RT_INLINE rt_value rt_begin_pairs(rt_vm *vm, rt_value *of, int line) {
    if (RT_LIKELY(rt_is_table(*of) && rt_is_in_order(rt_table_at(*of))))
        return (rt_value)rt_list_keys(vm, rt_table_at(*of), line);
    vm->arguments[0] = *of;
    vm->line = line;
    const rt_key *keys = vm->host.list_keys(vm);
    *of = vm->results[0];
    return (rt_value)keys;
}

/* The next key that still has a value, or nil. */
RT_INLINE rt_value rt_next_pair(rt_vm *vm, rt_value *keys, rt_value of, rt_value *value, int line) {
    for (;;) {
        const rt_key *next = (const rt_key *)*keys;
        if (!next->key) return RT_NIL;
        *keys += sizeof *next;
        const rt_table *table = rt_table_at(of);
        *value = next->slot >= 0                                   ? table->fields[next->slot]
                 : next->key & 1 && rt_is_listed(table, next->key) ? *rt_item(table, next->key)
                                                                   : RT_NIL;
        if (RT_LIKELY(rt_is_plain(*value)) || (*value = rt_get_own(vm, of, next->key, line)))
            return next->key;
    }
}

/* What the body of a loop may do to any table. */
enum { RT_SETS_NOTHING, RT_SETS_ITEMS, RT_SETS_ANYTHING };

/* A loop over pairs. For most tables a bit for each key does, in place of a list. */
typedef struct {
    rt_value items, names;            /* the second only if the body may set anything */
    const unsigned char *slot, *last; /* in the shape's `sorted` */
    const rt_shape *shape;
    rt_value keys; /* 0 unless there is a list */
} rt_visit;

RT_INLINE void rt_begin_visit(rt_vm *vm, rt_visit *visit, rt_value *of, int sets, int line) {
    const rt_table *table = rt_table_at(*of);
    *visit = (rt_visit){0};
    if (!RT_LIKELY(rt_is_in_order(table) && !(table->unusual & RT_LISTS_FUNCTIONS) &&
                   (RT_LIKELY(rt_size(table) < RT_MARKED_GAPS) ||
                    (rt_size(table) < 64 && !table->holes)))) {
        visit->keys = rt_begin_pairs(vm, of, line);
        return;
    }
    const rt_shape *shape = visit->shape = table->shape;
    const rt_value gaps = table->unusual >> RT_GAP_SHIFT, count = (unsigned)shape->count;
    visit->items = ((((rt_value)2 << rt_size(table)) - 2) ^ gaps) | (table->items[0] != RT_NIL);
    visit->slot = shape->sorted;
    visit->last = shape->sorted + count;
    for (rt_value place = count; sets == RT_SETS_ANYTHING && place-- > 0;)
        visit->names = 2 * visit->names + (table->fields[shape->sorted[place]] != RT_NIL);
    rt_spend(vm, (RT_KEY_COST + RT_BURN_COST) * (rt_integer)(rt_size(table) + count + 2), line);
}

RT_APART rt_value rt_next_listed_pair(rt_vm *vm, rt_value keys, rt_value of, int line) {
    rt_spend(vm, RT_BURN_COST, line);
    vm->results[0] = rt_next_pair(vm, &keys, of, &vm->results[1], line);
    return keys;
}

RT_INLINE rt_value rt_visit_listed(rt_vm *vm, rt_visit *visit, rt_value of, rt_value *value,
                                   int type, int line) {
    if (RT_LIKELY(!visit->keys)) return RT_NIL;
    visit->keys = rt_next_listed_pair(vm, visit->keys, of, line);
    if (vm->results[0]) *value = rt_as(vm, vm->results[1], type, line);
    return vm->results[0];
}

RT_INLINE rt_value rt_visit_next(rt_vm *vm, rt_visit *visit, rt_value of, rt_value *value, int sets,
                                 int type, int line) {
    for (const rt_table *table = rt_table_at(of);;) {
        rt_value key = RT_NIL;
        if (visit->items) {
            const rt_value index = (unsigned)__builtin_ctzll(visit->items);
            visit->items &= visit->items - 1;
            key = RT_INT(index);
            *value = !sets || RT_LIKELY(rt_is_listed(table, key)) ? table->items[index] : RT_NIL;
            if (!sets && !type) return key;
        } else if (visit->slot != visit->last) {
            const rt_value slot = *visit->slot++, had = visit->names & 1;
            visit->names >>= 1;
            if (sets == RT_SETS_ANYTHING && !had) continue;
            if (!(key = visit->shape->names[slot])) __builtin_unreachable();
            *value = table->fields[slot];
        } else {
            return rt_visit_listed(vm, visit, of, value, type, line);
        }
        if (__builtin_expect(rt_is_plainly(*value, type), 1)) return key;
        if (RT_LIKELY(!*value) || !(*value = rt_get_own(vm, of, key, line))) continue;
        rt_as(vm, *value, type, line);
        return key;
    }
}

#endif
