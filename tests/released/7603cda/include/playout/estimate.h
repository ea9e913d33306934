#ifndef PLAYOUT_ESTIMATE_H
#define PLAYOUT_ESTIMATE_H

/* A value and its interval. An exact one has low == mean == high. */
typedef struct {
    double mean, low, high;
} po_estimate;

#endif
