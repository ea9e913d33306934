/* In a game played together, win.SEAT is the table's win divided among its seats. Whoever names it
 * there most likely means `win`. */
#ifndef RUNNER_SHARED_WIN_H
#define RUNNER_SHARED_WIN_H

#include "runner/context.h"

/* For after an experiment: warns if its request named a seat's win in such a game. */
void po_warn_of_shared_win(const po_context *context, po_record *record);

#endif
