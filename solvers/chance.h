/* Takes a stretch of play through every way that its draws can fall, one way for each run. */
#ifndef SOLVERS_CHANCE_H
#define SOLVERS_CHANCE_H

#include "engine/play/stage.h"

enum { PO_MOST_WHEELS = 1024 };

typedef struct {
    po_address address;
    int n, value, next; /* `next` is n after the last possible value */
} po_wheel;

/* An odometer with a wheel for each draw. Zeroed, it is at the first way. */
typedef struct {
    po_wheel wheels[PO_MOST_WHEELS];
    int set, drawn; /* wheels that this run must follow, and that it has used */
    double chance;  /* of this run */
    double extent;  /* the part of all the ways that this run stands for */
    /* Past a negligible chance, or the last wheel, draws go one way only, so that "roll until"
     * ends. This is the chance that was treated so. */
    double unexplored;
    bool cut;
    bool entangled; /* one address was drawn from in two different ways */
    uint64_t luck;
} po_odometer;

static inline void po_odometer_begin_run(po_odometer *odometer) {
    odometer->drawn = 0;
    odometer->chance = odometer->extent = 1;
    odometer->cut = false;
}

/* A po_dice_override's `choose`, with the odometer as its context. */
int po_odometer_choose(void *context, const po_address *address, int n, const double *odds);

/* Turns to the next way. After the last it returns false, and is at the first again. */
bool po_odometer_turn(po_odometer *odometer);

#endif
