/* The quick paths of a script that may call setmetatable. This text follows runtime.h in its C,
 * where RT_OBJECTS leads to it, so other scripts pay nothing.
 *
 * RT__index and the like are two arguments: the number of that field or -1, and its name. */

RT_INLINE rt_value rt_in_shape(rt_value table, int number, rt_value name) {
    return rt_table_at(table)->fields[rt_field_slot(table, number, name)];
}

RT_APART __attribute__((pure)) rt_value rt_in_hash(const rt_table *table, rt_value name) {
    return rt_find_pair(table->rest, name)->value;
}

RT_INLINE rt_value rt_metamethod_of(const rt_table *table, int number, rt_value name) {
    if (!rt_is_object(table)) return RT_NIL;
    const rt_table *metatable = rt_table_at(table->rest->metatable);
    const rt_value method = rt_in_shape(table->rest->metatable, number, name);
    return method || RT_LIKELY(!metatable->rest || !metatable->rest->size)
               ? method
               : rt_in_hash(metatable, name);
}

RT_INLINE _Bool rt_traps_new_keys(const rt_table *table) {
    return rt_metamethod_of(table, RT__newindex);
}

RT_INLINE _Bool rt_is_usual_list(const rt_table *table) {
    return !table->unusual || (table->unusual == RT_IS_OBJECT && !rt_traps_new_keys(table) &&
                               !rt_metamethod_of(table, RT__len));
}

/* An object may well get more fields elsewhere, as from its subclass. */
RT_INLINE rt_value rt_new_object(rt_vm *vm, const rt_site *site, unsigned items, int line) {
    return rt_new_table(vm, site->latest, (unsigned)site->latest->count, items, line);
}

/* As rt_look_up, but it follows each __index that is a table. */
RT_APART __attribute__((pure)) rt_value rt_inherit(const rt_vm *vm, rt_value from, rt_value key) {
    if (key & RT_SMALL_REAL) return RT_NO_VALUE;
    for (int depth = 0; depth < 32; depth++) {
        const rt_table *table = rt_table_at(from);
        if (!rt_is_table(from) || (table->rest && !rt_is_object(table)))
            return rt_look_up(vm, from, key);
        const rt_value value = rt_find(table, key);
        if (rt_is_lent(vm, table)) return rt_is_function(value) ? RT_NIL : value;
        if (value) return value;
        if (!(from = rt_metamethod_of(table, RT__index))) return RT_NIL;
    }
    return RT_NO_VALUE;
}

/* Even simple code calls an __index that is a function. */
RT_INLINE rt_value rt_get_otherwise(rt_vm *vm, rt_value from, rt_value key, int line) {
    const rt_value value = rt_inherit(vm, from, key);
    return RT_LIKELY(value != RT_NO_VALUE) ? value : vm->host.get(vm, from, key, line);
}

/* What an object, its class or that one's parent has in its shape; else nil. */
RT_INLINE rt_value rt_peek_method(rt_value from, int number, rt_value name) {
    for (int depth = 0; RT_LIKELY(rt_is_table(from)); depth++) {
        const rt_table *table = rt_table_at(from);
        const rt_value method = rt_in_shape(from, number, name);
        if (method || depth == 2 || !RT_LIKELY(rt_is_object(table) && !table->rest->size))
            return method;
        from = rt_in_shape(table->rest->metatable, RT__index);
    }
    return RT_NIL;
}

/* While nothing is lent, no table hides its functions or its metatable. */
RT_INLINE rt_value rt_get_method(rt_vm *vm, rt_value from, int number, rt_value name, int line) {
    const rt_value method =
        RT_LIKELY(vm->writable == vm->heap) ? rt_peek_method(from, number, name) : RT_NIL;
    return RT_LIKELY(method) ? method : rt_get_otherwise(vm, from, name, line);
}

RT_INLINE rt_value rt_object_length(rt_vm *vm, rt_value of, int line) {
    const rt_table *table = rt_table_at(of);
    return table->unusual == RT_IS_OBJECT && !rt_metamethod_of(table, RT__len)
               ? table->last
               : rt_as(vm, vm->host.length(vm, of, line), RT_AN_INTEGER, line);
}

RT_INLINE _Bool rt_object_equal(rt_vm *vm, rt_value a, rt_value b, int line) {
    if (!rt_is_table(a) || !rt_is_table(b)) return rt_equal(vm, a, b);
    return a == b || ((rt_metamethod_of(rt_table_at(a), RT__eq) ||
                       rt_metamethod_of(rt_table_at(b), RT__eq)) &&
                      vm->host.equal_objects(vm, a, b, line));
}

RT_INLINE rt_value rt_set_metatable(rt_vm *vm, int builtin, rt_value of, rt_value metatable,
                                    int line) {
    rt_table *table = rt_table_at(of);
    if (!RT_LIKELY(rt_may_change(vm, of) && !table->rest && rt_is_table(metatable) &&
                   !(rt_table_at(metatable)->unusual & RT_HAS_GAPS) && /* as `see` has */
                   !rt_is_lent(vm, rt_table_at(metatable))))
        return rt_call_builtin(vm, builtin, 2, of, metatable, line);
    table->rest = rt_allocate(vm, sizeof(rt_rest) / sizeof(rt_value), line);
    *table->rest = (rt_rest){RT_OBJECT, .metatable = metatable};
    table->unusual |= RT_IS_OBJECT;
    return of;
}
