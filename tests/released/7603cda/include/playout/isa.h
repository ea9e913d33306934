/* The instruction sets, and what the build makes of code that is compiled for each. */
#ifndef PLAYOUT_ISA_H
#define PLAYOUT_ISA_H

/* Changes when modules must be compiled again. */
#define PO_INTERFACE_VERSION 1

typedef enum { PO_ISA_SCALAR, PO_ISA_SSE2, PO_ISA_AVX2, PO_ISA_AVX512, PO_ISA_NEON } po_isa;

enum { PO_MAX_ISAS = 8 };

typedef struct {
    int interface_version;
    const void *by_isa[PO_MAX_ISAS]; /* each build's PO_ENTRY, or NULL */
} po_builds;

#endif
