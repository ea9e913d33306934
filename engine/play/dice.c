/* The engine's side of <playout/dice.h>: blocks are made when first needed, and kept for a tick. */
#include "engine/play/stage.h"

#include <string.h>

static bool slot_is_declared(const po_dice *dice, int slot) {
    if (slot >= 0 && slot < dice->slots && dice->first_slot + slot < PO_MAX_SLOTS) return true;
    po_stage_fail(dice->stage, -1, "%s drew from slot %d, which it did not declare",
                  dice == &dice->stage->rules_dice ? "the game" : "an agent", slot);
    return false;
}

/* Without `who`, for all lanes. */
PO_INLINE const void *bits_of(po_dice *dice, int slot, const void *who) {
    po_stage *stage = dice->stage;
    if (!slot_is_declared(dice, slot)) return dice->columns;
    if (stage->dice_override.choose) return NULL;

    unsigned place = (unsigned)(dice->first_slot + slot), block = place / PO_BLOCK_SLOTS;
    unsigned entry = block + (unsigned)dice->decision;
    if (entry >= (unsigned)dice->blocks) entry %= (unsigned)dice->blocks;
    void *columns = po_column_at(stage->kernels, dice->columns, (int)entry * PO_BLOCK_SLOTS);
    uint32_t last_word = po_counter_word((int)block, dice->decision, 0, stage->imagined);
    const bool two_slots = place / 2 == dice->last_pair;
    uint64_t tag = (stage->epoch << 2 | (uint64_t)two_slots << 1 | stage->imagined) << 25 |
                   (last_word & ((1U << 25) - 1));
    const int in_block = (int)(place % PO_BLOCK_SLOTS), vectors = stage->batch.vectors;
    void *bits = po_column_at(stage->kernels, columns, in_block);
    if (dice->tags[entry] == tag) return bits;
    const po_block wanted = {stage->key,
                             stage->page,
                             po_stage_column(stage, PO_COLUMN_TICKET),
                             po_stage_column(stage, PO_COLUMN_TICK),
                             dice->seats,
                             dice->stream,
                             last_word,
                             two_slots};
    if (who && stage->kernels->generate_among(&wanted, who, vectors, in_block, bits)) {
        dice->tags[entry] = 0; /* it now holds no whole block */
        return bits;
    }
    dice->tags[entry] = tag;
    stage->kernels->generate(&wanted, vectors, columns);
    return bits;
}

const void *po_dice_bits(po_dice *dice, int slot) {
    return bits_of(dice, slot, NULL);
}

const void *po_dice_bits_among(po_dice *dice, int slot, const void *who) {
    return bits_of(dice, slot, who);
}

static po_address address_of(const po_dice *dice, int slot, int lane) {
    const po_stage *stage = dice->stage;
    const po_kernels *kernels = stage->kernels;
    int tick = po_lane_get(kernels, po_stage_column(stage, PO_COLUMN_TICK), lane);
    return (po_address){
        .game = stage->page +
                (uint64_t)po_lane_get(kernels, po_stage_column(stage, PO_COLUMN_TICKET), lane),
        .stream = dice->seats ? po_lane_get(kernels, dice->seats, lane) + 1 : dice->stream,
        .decision = dice->decision,
        .tick = kernels->lane_bytes == 2 ? (uint16_t)tick : tick,
        .slot = dice->first_slot + slot,
        .imagined = stage->imagined};
}

uint32_t po_dice_settle(const po_dice *dice, int slot, int lane, uint32_t n) {
    po_address address = address_of(dice, slot, lane);
    return po_address_below(&dice->stage->key, &address, n);
}

int po_dice_scripted(po_dice *dice, int slot, int n, const double *odds) {
    if (n < 2) return 0;
    po_address address = address_of(dice, slot, 0);
    return dice->stage->dice_override.choose(dice->stage->dice_override.context, &address, n, odds);
}

po_wide *po_retick(po_batch *batch) {
    po_stage *stage = (po_stage *)batch;
    stage->epoch++;
    return po_stage_column(stage, PO_COLUMN_TICK);
}

/* Blocks made for one assignment of seats to lanes are of no use for another. */
static po_dice *mixed_dice(po_stage *stage, const void *seats) {
    const po_kernels *kernels = stage->kernels;
    po_dice *dice = &stage->mixed_dice;
    size_t size =
        (size_t)stage->batch.vectors * (size_t)(kernels->vector_lanes * kernels->lane_bytes);
    if (memcmp(stage->mixed_seats, seats, size) != 0) {
        memcpy(stage->mixed_seats, seats, size);
        memset(dice->tags, 0, (size_t)dice->blocks * sizeof *dice->tags);
    }
    dice->seats = stage->mixed_seats;
    return dice;
}

/* An agent in one seat draws from that seat's stream alone, whichever lanes it is asked in. */
po_dice *po_stage_seat_dice(po_stage *stage, const po_seated_agent *seated) {
    const po_ask *ask = &stage->ask;
    const int draws = seated->strategy->setup.draws[ask->decision];
    const unsigned seats = (unsigned)seated->seats;
    po_dice *dice = &stage->seat_dice[ask->seats ? __builtin_ctz(seats) : ask->seat];
    if (ask->seats && draws > 0 && (seats & (seats - 1))) dice = mixed_dice(stage, ask->seats);
    dice->decision = ask->decision;
    dice->first_slot = ask->step * draws;
    dice->slots = draws;
    return dice;
}
