/* A script makes its lists of moves in play, so only play can tell that a ban is misspelt. */
#ifndef RUNNER_BANS_H
#define RUNNER_BANS_H

#include "runner/context.h"

/* Adds a finding for each of the user's bans whose move does not come up in random play. */
void po_warn_of_unseen_bans(const po_context *context, po_record *record);

#endif
