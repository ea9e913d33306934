/* The functions behind po_kernels, shared between the files of one build. */
#ifndef ENGINE_KERNELS_PARTS_H
#define ENGINE_KERNELS_PARTS_H

#include "engine/kernels/kernels.h"

void generate(const po_block *block, int vectors, void *columns);
bool generate_among(const po_block *block, const void *who, int vectors, int slot, void *column);
void generate_group(const po_key *key, uint64_t first, uint32_t third, uint32_t fourth,
                    uint32_t words[4][PO_GROUP_GAMES]);
int check(const po_field *shared, const po_domain *domain, const void *who, int vectors,
          void *move);
bool check_spending(const po_spending *spending, int32_t most, const void *who, int vectors,
                    void *move);
void count_choices(const po_choice_count *request, int vectors, uint64_t *counts);
void count_range(const void *column, int lanes, int32_t low, int range, uint16_t *counts);
void count_by_index(const void *column, int lanes, int32_t low, int range, uint32_t *counts);
int count_equal(const void *column, int lanes, int32_t value);
bool all_equal(const void *column, int lanes, int32_t value);
void select_lanes(const void *masks, bool wanted, int lanes, po_selection *selection);
void gather(const po_selection *selection, const void *const *from, void *const *to, int first,
            int columns);
void clear_from(int lane, int vectors, void *const *columns, int count);
void code_owners(const void *owners, const void *winners, int vectors, void *codes);

PO_INLINE po_wide lane_numbers(long v) {
    po_wide number = {0};
    for (int i = 0; i < PO_LANES; i++) number[i] = (po_lane)i;
    return number + po_all((int)v * PO_LANES);
}

PO_INLINE po_mask lanes_before(long v, int lane) {
    return lane_numbers(v) < po_all(lane);
}

#endif
