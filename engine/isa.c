#include "engine/isa.h"

#include "engine/kernels/kernels.h"
#include "engine/names.h"

const char *po_isa_name(po_isa isa) {
    static const char *const names[PO_ISA_COUNT] = {"scalar", "sse2", "avx2", "avx512", "neon"};
    return names[isa];
}

static bool processor_has(po_isa isa) {
#if defined(__x86_64__)
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    if (isa == PO_ISA_AVX512)
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return isa == PO_ISA_AVX2 ? avx2 : isa != PO_ISA_NEON;
#elif defined(__aarch64__)
    return isa == PO_ISA_NEON || isa == PO_ISA_SCALAR;
#else
    return isa == PO_ISA_SCALAR;
#endif
}

bool po_isa_available(po_isa isa) {
    return processor_has(isa) && po_kernels_for(isa, 16);
}

po_isa po_isa_best(void) {
    int isa = PO_ISA_COUNT - 1;
    while (!po_isa_available((po_isa)isa)) isa--;
    return (po_isa)isa;
}

po_status po_isa_parse(const char *name, po_isa *isa, po_error *error) {
    po_suggestion suggestion = {.typed = name};
    for (po_isa known = 0; known < (po_isa)PO_ISA_COUNT; known++) {
        po_suggestion_add(&suggestion, po_isa_name(known));
        if (!po_same_name(name, po_isa_name(known))) continue;
        if (!po_isa_available(known))
            return PO_REFUSE(error, "this %s lacks %s; the best instruction set here is %s",
                             processor_has(known) ? "build" : "processor", po_isa_name(known),
                             po_isa_name(po_isa_best()));
        *isa = known;
        return PO_OK;
    }
    return po_refuse_unknown(&suggestion, "instruction set", NULL, error);
}
