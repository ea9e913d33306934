/* Tables. Names go to the slots of a shape, and integers from 0 up to the list. Any other key, a
 * name that the shape has no room for, and an integer far beyond the list go to a hash. */
#include "scripting/native/machine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHORT_LIST = 64 };

rt_rest *rt_table_rest(rt_machine *m, rt_table *table) {
    if (!table->rest) *(table->rest = (rt_rest *)rt_words(m, sizeof(rt_rest) / 8)) = (rt_rest){0};
    return table->rest;
}

static void note_gaps(rt_table *table) {
    const bool has_gaps = table->holes || (table->rest && table->rest->numbered);
    table->unusual &= RT_LISTS_FUNCTIONS | RT_IS_OBJECT;
    if (has_gaps) table->unusual |= RT_HAS_GAPS;
    for (unsigned index = 1; table->holes && index < MIN(rt_size(table), RT_MARKED_GAPS); index++)
        if (!table->items[index]) table->unusual |= rt_gap_bit(index);
}

/* 2.0 is the same key as 2. */
static rt_value plain_key(rt_value key) {
    rt_number number;
    if (!(key & RT_SMALL_REAL) || !rt_read_number(key, &number)) return key;
    return fabs(number.real) < 0x1p61 && !number.whole && floor(number.real) == number.real
               ? RT_INT(number.real)
               : key;
}

inline rt_value rt_table_get(const rt_table *table, rt_value key) {
    return rt_find(table, plain_key(key));
}

static void rehash(rt_machine *m, rt_rest *rest) {
    const rt_rest old = *rest;
    rest->used = 0;
    for (unsigned i = 0; i < old.size; i++) rest->used += old.pairs[i].value != RT_NIL;
    for (rest->size = 8; rest->size < 2 * rest->used + 2;) rest->size *= 2;
    rest->pairs = memset(rt_words(m, 2 * (size_t)rest->size), 0, rest->size * sizeof(rt_pair));
    for (unsigned i = 0; i < old.size; i++)
        if (old.pairs[i].value) *rt_find_pair(rest, old.pairs[i].key) = old.pairs[i];
}

static void set_pair(rt_machine *m, rt_table *table, rt_value key, rt_value value) {
    if (!value && !(table->rest && table->rest->size)) return;
    rt_rest *rest = rt_table_rest(m, table);
    if (value && rt_is_crowded(rest)) rehash(m, rest);
    rt_pair *pair = rt_find_pair(rest, key);
    if (!value && !pair->key) return;
    rest->used += !pair->key;
    if (key & 1 && rt_int(key) > 0) rest->numbered += (unsigned)(!pair->value - !value);
    *pair = (rt_pair){key, value};
    note_gaps(table);
}

static void set_item(rt_table *table, unsigned index, rt_value value) {
    if (index > rt_size(table)) {
        if (!value) return;
        table->holes += index - rt_size(table) - 1;
        while (rt_size(table) < index) rt_push(table, RT_NIL);
    } else if (index > 0) {
        table->holes += (unsigned)(!value - !table->items[index]);
    }
    table->items[index] = value;
    for (; rt_size(table) > 0 && !table->items[rt_size(table)]; rt_pop(table)) table->holes--;
    if (rt_is_function(value)) table->unusual |= RT_LISTS_FUNCTIONS;
    note_gaps(table);
}

/* The hash never has an integer key that the list has room for. */
void rt_table_reserve(rt_machine *m, rt_table *table, size_t items) {
    if (items < rt_capacity(table)) return;
    rt_site *site = table->shape->site;
    const size_t wanted = MAX(items + 1, 2 * (size_t)rt_capacity(table)), capacity = MAX(wanted, 4);
    if (capacity <= SHORT_LIST) site->usual_items = MAX(site->usual_items, (unsigned)capacity - 1);
    rt_value *larger = rt_words(m, capacity);
    for (unsigned i = 0; i <= rt_size(table); i++) larger[i] = table->items[i];
    table->items = larger;
    table->beyond = (unsigned)RT_INT(capacity);
    rt_rest *rest = table->rest;
    for (unsigned i = 0; rest && rest->numbered && i < rest->size; i++) {
        const rt_pair pair = rest->pairs[i];
        if (!pair.value || !(pair.key & 1) || pair.key >> 2 >= capacity) continue;
        rest->pairs[i].value = RT_NIL;
        rest->numbered--;
        set_item(table, (unsigned)(pair.key >> 2), pair.value);
    }
}

static size_t numbered_count(const rt_table *table) {
    return rt_size(table) - table->holes + (table->rest ? table->rest->numbered : 0);
}

/* False if the shape has no room for the name. */
static bool set_field(rt_machine *m, rt_table *table, rt_value name, rt_value value) {
    rt_integer slot = rt_shape_find(table->shape, name);
    if (slot < 0) {
        rt_site *site = table->shape->site;
        if (!value || (slot = rt_site_add(m, site, name)) < 0) return false;
        const size_t before = (size_t)table->shape->count, after = (size_t)site->latest->count;
        rt_value *fields = memset(rt_words(m, after + 1), 0, (after + 1) * sizeof *fields);
        fields++;
        for (size_t i = 0; i < before; i++) fields[i] = table->fields[i];
        table->fields = fields;
        table->shape = site->latest;
    }
    table->fields[slot] = value;
    return true;
}

void rt_table_set(rt_machine *m, rt_table *table, rt_value key, rt_value value) {
    if (rt_is_text(key) && set_field(m, table, key, value)) return;
    key = plain_key(key);
    rt_check(m, key && rt_equal(&m->vm, key, key));
    if (key & 1 && value && key >> 2 <= 4 * numbered_count(table) + SHORT_LIST)
        rt_table_reserve(m, table, key >> 2);
    if (key & 1 && key >> 2 < rt_capacity(table))
        set_item(table, (unsigned)(key >> 2), value);
    else if (key & RT_SMALL_REAL && value &&
             ((key & 7) == RT_BOXED || fabs(rt_check_real(m, key)) >= 0x1p61))
        rt_give_up(m, "a key is a huge or a tiny number");
    else
        set_pair(m, table, key, value);
}

void rt_settle_list(rt_vm *vm, rt_value of, unsigned last) {
    rt_table *table = rt_table_at(of);
    last = MAX(last, rt_size(table));
    rt_charge(rt_machine_of(vm), last / 16);
    table->last = RT_INT(0);
    table->holes = 0;
    for (unsigned index = 1, holes = 0; index <= last; index++) {
        holes += !table->items[index];
        if (table->items[index]) table->last = RT_INT(index), table->holes = holes;
        if (rt_is_function(table->items[index])) table->unusual |= RT_LISTS_FUNCTIONS;
    }
    note_gaps(table);
}

static bool is_see(const rt_table *table) {
    return table->rest && table->rest->kind == RT_SEE;
}

rt_table *rt_check_unusual_list(rt_machine *m, rt_table *table) {
    if (rt_is_object(table)) rt_check_plain_list(m, rt_table_value(table));
    return rt_check_raw_list(m, table);
}

rt_table *rt_check_raw_list(rt_machine *m, rt_table *table) {
    if (!(table->unusual & ~(unsigned)RT_IS_OBJECT)) return table;
    rt_check(m, !is_see(table));
    if (rt_is_lent(&m->vm, table)) rt_refuse_loan(m);
    if (rt_may_change(&m->vm, rt_table_value(table)))
        rt_table_reserve(m, table, numbered_count(table));
    if (table->unusual & RT_HAS_GAPS)
        rt_give_up(m, "it takes the length of a list with gaps, which Lua leaves open");
    return table;
}

void rt_check_no_strays(rt_machine *m, const rt_table *table) {
    bool has_strays = table->items[0];
    for (unsigned i = 0; table->rest && i < table->rest->size; i++)
        has_strays |=
            table->rest->pairs[i].value && table->rest->pairs[i].key & (1 | RT_SMALL_REAL);
    if (has_strays) rt_give_up(m, "a list has a number outside its places as a key");
}

void rt_check_writable(rt_machine *m, const rt_table *table) {
    if (rt_is_lent(&m->vm, table)) rt_refuse_loan(m);
    rt_check(m, (const char *)table >= m->vm.writable);
}

rt_table *rt_check_contents(rt_machine *m, rt_value value) {
    rt_check(m, rt_is_table(value));
    return rt_table_at(is_see(rt_table_at(value)) ? m->sight->all(m) : value);
}

rt_value *rt_table_keys(rt_machine *m, const rt_table *table) {
    const rt_shape *shape = table->shape;
    const rt_rest *rest = table->rest;
    const size_t most = rt_size(table) + (size_t)shape->count + (rest ? rest->used : 0) + 2;
    rt_value *keys = rt_words(m, most), *end = keys;
    bool has_functions = table->unusual & RT_LISTS_FUNCTIONS;
    for (unsigned index = 0; index <= rt_size(table); index++) {
        *end = RT_INT(index);
        end += table->items[index] != RT_NIL;
    }
    for (int place = 0; place < shape->count; place++) {
        const int slot = shape->sorted[place];
        *end = shape->names[slot];
        end += table->fields[slot] != RT_NIL;
    }
    for (unsigned i = 0; rest && i < rest->size; i++) {
        if (rest->pairs[i].value) *end++ = rest->pairs[i].key;
        has_functions |= rt_is_function(rest->pairs[i].value);
    }
    if (rt_is_lent(&m->vm, table)) {
        for (int slot = 0; slot < shape->count; slot++)
            has_functions |= rt_is_function(table->fields[slot]);
        if (has_functions) rt_refuse_loan(m);
    }
    *end = RT_NIL;
    m->vm.top = (char *)(end + 1);
    rt_spend(&m->vm, RT_KEY_COST * (rt_integer)most, m->vm.line);
    return keys;
}

static int key_rank(rt_value key) {
    return key & (1 | RT_SMALL_REAL) ? 0 : rt_is_text(key) ? 1 : key == RT_FALSE ? 2 : 3;
}

int rt_compare_keys(const void *first, const void *second, void *machine) {
    const rt_value a = *(const rt_value *)first, b = *(const rt_value *)second;
    if (a & b & 1) return (rt_int(a) > rt_int(b)) - (rt_int(a) < rt_int(b));
    if (key_rank(a) != key_rank(b) || key_rank(a) > 1) return key_rank(a) - key_rank(b);
    if (rt_is_text(a)) return rt_compare_texts(machine, a, b);
    rt_number x, y; /* a real that is a key has a fraction, so it is small enough to compare so */
    rt_read_number(a, &x);
    rt_read_number(b, &y);
    return (x.real > y.real) - (x.real < y.real);
}

rt_value *rt_table_sorted_keys(rt_machine *m, const rt_table *table) {
    rt_value *keys = rt_table_keys(m, table);
    if (!table->rest || !table->rest->used) return keys;
    size_t count = 0;
    for (; keys[count]; count++)
        rt_check(m, !rt_is_table(keys[count]) && !rt_is_function(keys[count]));
    qsort_r(keys, count, sizeof *keys, rt_compare_keys, m);
    return keys;
}

rt_table *rt_table_copy(rt_machine *m, const rt_table *table) {
    const unsigned fields = (unsigned)table->shape->count, items = rt_size(table);
    const bool lists = items || table->items[0];
    rt_table *copy =
        rt_table_at(rt_new_table(&m->vm, table->shape, fields, lists ? items + 1 : 0, m->vm.line));
    bool has_functions = table->unusual & RT_LISTS_FUNCTIONS;
    for (unsigned slot = 0; slot < fields; slot++)
        has_functions |= rt_is_function(copy->fields[slot] = table->fields[slot]);
    if (lists) memcpy(copy->items, table->items, (items + 1) * sizeof *copy->items);
    copy->last = table->last;
    copy->holes = table->holes;
    copy->unusual = table->unusual;
    note_gaps(copy);
    for (unsigned i = 0; table->rest && i < table->rest->size; i++) {
        const rt_pair pair = table->rest->pairs[i];
        if (pair.value) rt_table_set(m, copy, pair.key, pair.value);
        has_functions |= rt_is_function(pair.value);
    }
    if (has_functions && rt_is_lent(&m->vm, table)) rt_refuse_loan(m);
    if (rt_is_object(table)) rt_give_metatable(m, copy, rt_metatable(m, rt_table_value(table)));
    return copy;
}

/* As in the interpreter, a game's global may be nil if the script assigns it somewhere. */
static bool is_unset_global(const rt_machine *m, const rt_table *table, rt_value key) {
    if (rt_table_value(table) != m->vm.scope->globals || rt_agent_of(m) || !rt_is_text(key) ||
        rt_table_get(rt_table_at(table->rest->fallback), key))
        return false;
    rt_text_view view;
    rt_view_text(m, key, &view);
    g_autofree char *name = g_strndup(view.bytes, view.size);
    return g_hash_table_contains(rt_script_of(m)->source->program->assigned_globals, name);
}

static rt_value get_missing(rt_machine *m, const rt_table *table, rt_value key) {
    const rt_rest *rest = table->rest;
    if (rest->kind == RT_LENIENT || (rest->strict_for && rest->strict_for != m->vm.scope))
        return RT_NIL;
    if (rest->kind == RT_OBJECT) return rt_get_inherited(m, rt_table_value(table), key);
    if (rest->fallback && is_unset_global(m, table, key)) return RT_NIL;
    if (rest->fallback) return rt_get_slowly(&m->vm, rest->fallback, key, m->vm.line);
    rt_check(m, rt_shape_find(table->shape, key) >= 0);
    return RT_NIL;
}

rt_value rt_get_slowly(rt_vm *vm, rt_value from, rt_value key, int line) {
    rt_machine *m = rt_machine_of(vm);
    vm->line = line;
    const rt_value found = rt_look_up(vm, from, key);
    if (RT_LIKELY(found != RT_NO_VALUE)) return found;
    if (rt_is_text(from)) from = vm->string_module;
    rt_check(m, rt_is_table(from));
    const rt_table *table = rt_table_at(from);
    if (is_see(table)) return m->sight->one(m, key);
    const rt_value value = rt_table_get(table, key);
    if (!value) return table->rest ? get_missing(m, table, key) : RT_NIL;
    /* A game's function would run with the game's secrets, so an agent does not get it. */
    return rt_is_function(value) && rt_is_lent(&m->vm, table) ? RT_NIL : value;
}

void rt_set_slowly(rt_vm *vm, rt_value in, rt_value key, rt_value value, int line) {
    rt_machine *m = rt_machine_of(vm);
    vm->line = line;
    rt_check(m, rt_is_table(in));
    if (!rt_may_change(vm, in)) rt_check_writable(m, rt_table_at(in));
    (rt_is_object(rt_table_at(in)) ? rt_set_in_object : rt_table_set)(m, rt_table_at(in), key,
                                                                      value);
}

rt_value rt_length_slowly(rt_vm *vm, rt_value of, int line) {
    vm->line = line;
    if (rt_is_table(of) && rt_is_object(rt_table_at(of)))
        return rt_length_of_object(rt_machine_of(vm), of);
    if (!rt_is_text(of)) return rt_check_list(rt_machine_of(vm), of)->last;
    rt_text_view view;
    rt_view_text(rt_machine_of(vm), of, &view);
    return RT_INT(view.size);
}
