/* The functions behind po_kernels, shared between the files of one build. */
#ifndef ENGINE_KERNELS_PARTS_H
#define ENGINE_KERNELS_PARTS_H

#include "engine/kernels/kernels.h"

void generate(const po_block *block, int vectors, void *columns);
int check(const po_field *field, const po_domain *domain, const void *who, int vectors, void *move);
void count_choices(const po_choice_count *request, int vectors, uint64_t *counts);
int count_values(const void *column, int vectors, const int32_t *values, int count, int *counts);
void code_owners(const void *owners, const void *winners, int vectors, void *codes);

#endif
