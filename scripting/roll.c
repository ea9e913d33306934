/* Rolls dice one by one. */
#include "scripting/roll.h"

static inline int32_t roll_face(const po_dice_term *term, po_drawer drawer) {
    const po_faces again = term->rerolled;
    /* To roll until another face comes up is to choose among the others. */
    const uint32_t barred = term->rerolls_once ? 0 : (uint32_t)(again.high - again.low + 1);
    int32_t face = term->lowest + (int32_t)drawer.draw(drawer.context, term->sides - barred, 0);
    face += (face >= again.low) * (int32_t)barred;
    if (!term->rerolls_once || !po_faces_have(again, face)) return face;
    return term->lowest + (int32_t)drawer.draw(drawer.context, term->sides, 0);
}

/* Takes one from the dice that are `left`, unless it adds another. */
static inline int32_t roll_die(const po_dice_term *term, po_drawer drawer, int64_t *left) {
    int32_t face = roll_face(term, drawer), total = face;
    while (term->compounds && po_faces_have(term->exploding, face))
        total += face = roll_face(term, drawer);
    *left -= !po_faces_have(term->exploding, face);
    return total;
}

/* The notation's limits leave a chance below 1e-30 that there is no room. */
void po_dice_pool_insert(po_dice_pool *pool, int32_t face) {
    if (pool->count == PO_POOL_ROOM) return;
    for (int place = 0, count = pool->count; place < count; place++) {
        const int32_t other = pool->faces[place];
        pool->faces[place] = other > face ? other : face;
        face = other > face ? face : other;
    }
    pool->faces[pool->count++] = face;
}

/* Gives the first of the faces that are kept, and leaves their number in the pool's `count`. */
static const int32_t *roll_and_keep(const po_dice_term *term, po_drawer drawer,
                                    po_dice_pool *pool) {
    pool->count = 0;
    for (int64_t left = term->count; left > 0;)
        po_dice_pool_insert(pool, roll_die(term, drawer, &left));
    const int dropped = pool->count - po_term_kept(term, pool->count);
    pool->count -= dropped;
    return pool->faces + (po_term_keeps_highest(term) ? 0 : dropped);
}

void po_dice_pool_make(const po_roll_spec *roll, po_drawer drawer, po_dice_pool *pool) {
    pool->count = 0;
    for (int term = 0; term < roll->term_count; term++) {
        po_dice_pool own;
        const int32_t *kept = roll_and_keep(&roll->terms[term], drawer, &own);
        for (int i = 0; i < own.count; i++) po_dice_pool_insert(pool, kept[i]);
    }
}

int64_t po_term_make(const po_dice_term *term, po_drawer drawer) {
    int64_t sum = 0;
    if (term->keeping == PO_KEEP_ALL) {
        for (int64_t left = term->count; left > 0;)
            sum += po_term_score(term, roll_die(term, drawer, &left));
        return sum;
    }
    po_dice_pool pool;
    const int32_t *kept = roll_and_keep(term, drawer, &pool);
    for (int i = 0; i < pool.count; i++) sum += po_term_score(term, kept[i]);
    return sum;
}

double po_roll_work(const po_roll_spec *roll, bool is_pool) {
    for (int term = 0; term < roll->term_count; term++)
        is_pool |= roll->terms[term].keeping != PO_KEEP_ALL;
    const double dice = (double)roll->dice;
    return is_pool ? dice + dice * dice / 64 : dice;
}
