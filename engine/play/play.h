/* Playing a range of games on all cores, in one call. */
#ifndef ENGINE_PLAY_PLAY_H
#define ENGINE_PLAY_PLAY_H

#include "engine/play/player.h"

/* Adds games [first, first + count) to the settled `tally`, standings included. The counts depend
 * only on the scenario and the seed. If a game fails, `tally` is unchanged. */
po_status po_play_range(const po_scenario *scenario, uint64_t seed, uint64_t first, uint64_t count,
                        po_isa isa, int threads, po_tally *tally, po_error *error);

#endif
