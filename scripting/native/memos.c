/* Remembers the latest calls whose results depend on their arguments alone. A game builds and takes
 * apart the same few texts again and again. */
#include "scripting/native/machine.h"

/* A table or a box is gone after its game. */
static bool lasts(rt_value value) {
    return value & 1 || (!(value & RT_TABLE) && !rt_is_function(value));
}

static __attribute__((noinline)) rt_value call_and_keep(rt_vm *vm, rt_library_code *function,
                                                        rt_value call, rt_memo *place) {
    rt_memo memo = {call};
    for (int i = 0; i < vm->given; i++)
        if (!lasts(memo.arguments[i] = vm->arguments[i])) return function(vm);
    const rt_integer budget = vm->budget;
    const char *const end = vm->end;
    memo.first = function(vm);
    memo.second = vm->returned > 1 ? vm->results[1] : RT_NIL;
    if (vm->returned > 2 || !lasts(memo.first) || !lasts(memo.second) ||
        budget - vm->budget > INT32_MAX || end - vm->end > UINT16_MAX)
        return memo.first;
    memo.returned = (unsigned char)vm->returned;
    memo.cost = (int)(budget - vm->budget);
    memo.room = (unsigned short)(end - vm->end);
    place[1] = place[0];
    place[0] = memo;
    return memo.first;
}

rt_value rt_remember(rt_vm *vm, rt_library_code *function) {
    const int given = vm->given;
    vm->returned = 1;
    if (given > RT_MEMO_ARGUMENTS) return function(vm);
    const rt_value call = rt_memo_call(function, given, rt_script_of(rt_machine_of(vm))->has_reals);
    rt_memo *place = rt_memo_place(vm, call, given, vm->arguments);
    for (const rt_memo *memo = place; memo <= place + 1; memo++)
        if (rt_memo_fits(memo, call, given, vm->arguments)) return rt_repeat(vm, memo, vm->line);
    return call_and_keep(vm, function, call, place);
}
