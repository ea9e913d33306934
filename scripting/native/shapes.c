/* Shapes: small hash tables from names to slots, shared by all the tables of one site. */
#include "scripting/native/machine.h"

#include <string.h>

/* Past so many, further names go to each table's own hash. */
enum { MOST_SHAPES = 4096 };
static const rt_value FIRST_MULTIPLIER = 0x9E3779B97F4A7C15;

static rt_shape *copy_shape(rt_machine *m, const rt_shape *shape, rt_site *site) {
    rt_shape *made = g_memdup2(shape, sizeof *shape);
    g_ptr_array_add(m->owned, made);
    m->shape_count++;
    made->site = site;
    return made;
}

void rt_site_begin(rt_machine *m, rt_site *site) {
    if (!m->no_names) {
        rt_shape *empty = rt_machine_take(m, 0, sizeof *empty);
        empty->multiplier = FIRST_MULTIPLIER;
        empty->names[0] = RT_NO_VALUE;
        memset(empty->slots, -1, sizeof empty->slots);
        m->no_names = empty;
    }
    site->first = site->latest = copy_shape(m, m->no_names, site);
}

/* False if an earlier name has its bucket. */
static bool take_bucket(rt_shape *shape, int slot) {
    const rt_value bucket = rt_shape_bucket(shape, shape->names[slot]);
    if (shape->buckets[bucket] || (slot && bucket == rt_shape_bucket(shape, shape->names[0])))
        return false;
    shape->buckets[bucket] = (unsigned char)slot;
    return true;
}

static void add_name(const rt_machine *m, rt_shape *shape, rt_value name) {
    const int slot = shape->count++;
    shape->names[slot] = name;
    /* Even for a full shape, one multiplier in seven will do. */
    for (int next = slot; next <= slot; next++) {
        if (take_bucket(shape, next)) continue;
        shape->multiplier *= FIRST_MULTIPLIER;
        memset(shape->buckets, 0, sizeof shape->buckets);
        next = 0;
    }
    for (int number = 0; number < RT_NUMBERED_FIELDS && m->field_names[number]; number++)
        if (m->field_names[number] == name) shape->slots[number] = (signed char)slot;
    int place = slot;
    for (; place > 0 && rt_compare_texts(m, name, shape->names[shape->sorted[place - 1]]) < 0;
         place--)
        shape->sorted[place] = shape->sorted[place - 1];
    shape->sorted[place] = (unsigned char)slot;
}

void rt_site_declare(const rt_machine *m, const rt_site *site, rt_value name) {
    if (site->first->count < RT_MOST_FIELDS && rt_shape_find(site->first, name) < 0)
        add_name(m, (rt_shape *)site->first, name);
}

int rt_site_add(rt_machine *m, rt_site *site, rt_value name) {
    const int slot = (int)rt_shape_find(site->latest, name);
    if (slot >= 0 || site->latest->count == RT_MOST_FIELDS || m->shape_count >= MOST_SHAPES)
        return slot;
    rt_shape *larger = copy_shape(m, site->latest, site);
    add_name(m, larger, name);
    site->latest = larger;
    return larger->count - 1;
}
