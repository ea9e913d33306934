#include "scripting/compile/builtins.h"

#include "engine/text_word.h"
#include <string.h>

#define DESCRIBE(name, function, ...) {name, __VA_ARGS__},
#define DESCRIBE_BRIDGED(module, name, results) \
    {#module "." #name, results, RT_RECALLED(RT_MAY_STOP)},
const rt_builtin rt_builtins[] = {RT_BUILTINS(DESCRIBE) RT_BRIDGED_BUILTINS(DESCRIBE_BRIDGED){0}};

_Static_assert(G_N_ELEMENTS(rt_builtins) <= RT_MOST_BUILTINS, "rt_vm has room for each");

int rt_builtin_number(const char *name) {
    for (int number = 0; rt_builtins[number].name; number++)
        if (strcmp(rt_builtins[number].name, name) == 0) return number;
    return -1;
}

rt_value rt_text_word(const char *bytes, size_t size) {
    return po_text_word(bytes, size);
}

bool rt_constant_word(const po_constant *constant, rt_value *value) {
    if (constant->kind == PO_K_REAL) return rt_real_word(constant->real, value);
    *value = constant->kind == PO_K_WHOLE  ? RT_INT(constant->whole)
             : constant->kind == PO_K_TEXT ? rt_text_word(constant->text, constant->size)
             : constant->kind == PO_K_NIL  ? RT_NIL
                                           : rt_boolean(constant->kind == PO_K_TRUE);
    return constant->kind != PO_K_WHOLE || rt_fits_word(constant->whole);
}
