/* Shapes: small hash tables from names to slots, shared by all the tables of one site. */
#include "scripting/native/machine.h"

#include <string.h>

/* Past so many, further names go to each table's own hash. */
enum { MOST_SHAPES = 4096 };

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
        for (int bucket = 0; bucket < RT_BUCKETS; bucket++) empty->entries[bucket] = RT_FREE_ENTRY;
        memset(empty->slots, -1, sizeof empty->slots);
        m->no_names = empty;
    }
    site->first = site->latest = copy_shape(m, m->no_names, site);
}

static void add_name(const rt_machine *m, rt_shape *shape, rt_value name) {
    const int slot = shape->count++;
    unsigned bucket = rt_bucket(name);
    while (shape->entries[bucket] != RT_FREE_ENTRY) bucket = (bucket + 1) % RT_BUCKETS;
    shape->entries[bucket] = name ^ (rt_value)slot;
    shape->names[slot] = name;
    for (int number = 0; number < RT_NUMBERED_FIELDS && m->field_names[number]; number++)
        if (m->field_names[number] == name) shape->slots[number] = (short)slot;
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
    const int slot = rt_shape_find(site->latest, name);
    if (slot >= 0 || site->latest->count == RT_MOST_FIELDS || m->shape_count >= MOST_SHAPES)
        return slot;
    rt_shape *larger = copy_shape(m, site->latest, site);
    add_name(m, larger, name);
    site->latest = larger;
    return larger->count - 1;
}
