#include "experiments/common/space/space.h"

#include "engine/values/spelling.h"
#include <gsl/gsl_qrng.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void po_factor_add_dimension(po_factor *factor, po_dimension dimension) {
    factor->dimensions = g_renew(po_dimension, factor->dimensions, (size_t)factor->width + 1);
    factor->dimensions[factor->width++] = dimension;
}

void po_factor_clear(po_factor *factor) {
    for (int i = 0; i < factor->width; i++) g_strfreev(factor->dimensions[i].names);
    g_free(factor->dimensions);
    g_free(factor->key);
    g_free(factor->values);
    g_free(factor->present);
    g_strfreev(factor->items);
    if (factor->written) g_array_unref(factor->written);
}

/* Rounded to twelve digits, so that three steps of 0.1 are 0.3 and not 0.30000000000000004. */
static double number_at(const po_dimension *dimension, int level) {
    const po_number_range range = dimension->range;
    double number = fmin(fmax(dimension->origin + level * range.step, range.low), range.high);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (fabs(number) < range.step * 1e-9) return 0;
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.12g", number), NULL);
}

char *po_factor_value(const po_factor *factor, const int *point) {
    if (factor->optional && !point[factor->first - 1]) return g_strdup("");
    GString *text = g_string_new(NULL);
    for (int i = 0; i < factor->width; i++) {
        const po_dimension *dimension = &factor->dimensions[i];
        int value = point[factor->first + i];
        if (factor->form == PO_FORM_SUBSET && !value) continue;
        if (text->len > 0) g_string_append_c(text, '/');
        if (factor->items)
            g_string_append(text, factor->items[factor->form == PO_FORM_ORDER ? value : i]);
        else if (dimension->names)
            g_string_append(text, dimension->names[value]);
        else
            g_string_append(text, po_spell_number(number_at(dimension, value)).text);
    }
    if (text->len == 0) g_string_append(text, "none");
    return g_string_free(text, false);
}

po_space *po_space_new(void) {
    po_space *space = g_new0(po_space, 1);
    space->factors = g_array_new(false, false, sizeof(po_factor));
    g_array_set_clear_func(space->factors, (GDestroyNotify)po_factor_clear);
    return space;
}

void po_space_free(po_space *space) {
    g_array_unref(space->factors);
    g_free(space);
}

/* Gives the factors from `place` on their places in a point. */
static void lay_out(po_space *space, unsigned place) {
    po_factor *factors = (void *)space->factors->data;
    space->width = place ? factors[place - 1].first + factors[place - 1].width : 0;
    for (; place < space->factors->len; place++) {
        factors[place].first = space->width + factors[place].optional;
        space->width = factors[place].first + factors[place].width;
    }
}

void po_space_insert(po_space *space, unsigned place, po_factor *factor) {
    g_array_insert_vals(space->factors, place, factor, 1);
    *factor = (po_factor){0};
    lay_out(space, place);
}

void po_space_remove(po_space *space, unsigned place) {
    g_array_remove_index(space->factors, place);
    lay_out(space, place);
}

static double count_values(const po_factor *factor) {
    const po_dimension *own = factor->dimensions;
    double count = 1;
    for (int i = 0; i < factor->width; i++) {
        /* Swapping equal items makes no new order. */
        int equal = 0;
        for (int k = 0; k <= i; k++) equal += own[k].start == own[i].start;
        count = factor->form == PO_FORM_ORDER ? count * (i + 1) / equal : count * own[i].levels;
    }
    return count + factor->optional;
}

double po_space_size(const po_space *space) {
    double size = 1;
    PO_FOR_ITEMS (po_factor, factor, space->factors) size *= count_values(factor);
    return size;
}

/* With one int to spare, so that it is not NULL in a space without factors. */
static int *new_point(const po_space *space) {
    return g_new0(int, (size_t)space->width + 1);
}

int *po_point_copy(const po_space *space, const int *point) {
    return memcpy(new_point(space), point, (size_t)space->width * sizeof *point);
}

int *po_point_unchanged(const po_space *space) {
    int *point = new_point(space);
    for (int i = 0; i < space->width; i++) point[i] = PO_UNCHANGED;
    return point;
}

int *po_point_start(const po_space *space) {
    int *point = new_point(space);
    PO_FOR_ITEMS (po_factor, factor, space->factors)
        for (int i = 0; i < factor->width; i++)
            point[factor->first + i] = factor->dimensions[i].start;
    return point;
}

static int rising(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static void sort_levels(int *levels, int count) {
    qsort(levels, (size_t)count, sizeof *levels, rising);
}

static int *first_point(const po_space *space) {
    int *point = po_point_start(space);
    PO_FOR_ITEMS (po_factor, factor, space->factors) {
        if (factor->form == PO_FORM_ORDER)
            sort_levels(point + factor->first, factor->width);
        else
            memset(point + factor->first, 0, (size_t)factor->width * sizeof *point);
    }
    return point;
}

/* Steps to the next order, as in a dictionary. After the last comes the first, and false. */
static bool next_order(int *items, int count) {
    int pivot = count - 2, larger = count - 1;
    while (pivot >= 0 && items[pivot] >= items[pivot + 1]) pivot--;
    if (pivot >= 0) {
        while (items[larger] <= items[pivot]) larger--;
        int item = items[pivot];
        items[pivot] = items[larger];
        items[larger] = item;
    }
    sort_levels(items + pivot + 1, count - pivot - 1);
    return pivot >= 0;
}

static bool next_value(const po_factor *factor, int *point) {
    if (factor->form == PO_FORM_ORDER) return next_order(point + factor->first, factor->width);
    for (int i = factor->first + factor->width; i-- > factor->first;) {
        if (++point[i] < factor->dimensions[i - factor->first].levels) return true;
        point[i] = 0;
    }
    return false;
}

static bool next_point(const po_space *space, int *point) {
    for (unsigned i = space->factors->len; i-- > 0;) {
        const po_factor *factor = po_space_factor(space, (int)i);
        if (factor->optional && !point[factor->first - 1]) {
            point[factor->first - 1] = true;
            return true;
        }
        if (next_value(factor, point)) return true;
        if (factor->optional) point[factor->first - 1] = false;
    }
    return false;
}

GPtrArray *po_space_points(const po_space *space) {
    GPtrArray *points = g_ptr_array_new_with_free_func(g_free);
    g_autofree int *point = first_point(space);
    do {
        g_ptr_array_add(points, po_point_copy(space, point));
    } while (next_point(space, point));
    return points;
}

/* GSL skips the sequence's first point, the origin, without which the others are not even. */
GPtrArray *po_space_sample(const po_space *space, unsigned draws) {
    GPtrArray *points = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = po_point_set_new();
    g_autofree int *point = new_point(space);
    gsl_qrng *sobol = gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)space->width);
    if (!sobol) g_error("out of memory");
    double place[PO_MOST_SAMPLED_DIMENSIONS] = {0}, half_cell = 0.5 / exp2(ceil(log2(draws)));
    for (unsigned draw = 0; draw < draws; draw++) {
        for (int i = 0; i < space->width; i++)
            point[i] = (int)((place[i] + half_cell) * po_level_count(po_space_factor(space, i)));
        if (po_point_set_add(seen, space, point))
            g_ptr_array_add(points, po_point_copy(space, point));
        gsl_qrng_get(sobol, place);
    }
    gsl_qrng_free(sobol);
    return points;
}

GHashTable *po_point_set_new(void) {
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

bool po_point_set_add(GHashTable *set, const po_space *space, const int *point) {
    return g_hash_table_add(set, g_bytes_new(point, (size_t)space->width * sizeof *point));
}
