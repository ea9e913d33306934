/* The functions behind po_kernels, shared between the files of one build. */
#ifndef ENGINE_KERNELS_PARTS_H
#define ENGINE_KERNELS_PARTS_H

#include "engine/kernels/kernels.h"

void generate(const po_block *block, int vectors, void *columns);
int check(const po_field *field, const po_domain *domain, const void *who, int vectors, void *move);
void count_choices(const po_choice_count *request, int vectors, uint64_t *counts);
int count_true(const void *masks, int lanes);
bool count_values(const void *column, int lanes, po_value_counts *counts);
void select_lanes(const void *masks, bool wanted, int lanes, po_selection *selection);
void gather(const po_selection *selection, const void *const *from, void *const *to, int first,
            int columns);
void clear_from(int lane, int vectors, void *const *columns, int count);
void code_owners(const void *owners, const void *winners, int vectors, void *codes);

#endif
