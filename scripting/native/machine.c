#include "scripting/native/machine.h"

#include "scripting/native/play.h"
#include <sys/mman.h>

/* Only the pages that are used cost anything. */
#define CONSTANT_BYTES ((size_t)96 << 20)
#define HEAP_BYTES ((size_t)96 << 20) /* more than a top level, a game and an agent may take */
enum { MOST_TEXT_BYTES = 8 << 20 };

static const char *const CAUSES[] = {
    [RT_AN_ERROR] = "this looks like an error",
    [RT_OUT_OF_TIME] = "it comes near the limit on time",
    [RT_OUT_OF_MEMORY] = "it makes more than some 10 MiB of tables, functions and texts",
    [RT_TOO_DEEP] = "its calls are nested hundreds deep",
    [RT_TOO_MANY] = "a call passes more than 1,024 values",
    [RT_SORT_DISTURBED] = "a comparison changes the list in hand",
    [RT_READ_ONLY] = "an agent assigns to a variable outside its decide function"};

void rt_give_up(rt_machine *m, const char *cause) {
    m->cause = cause;
    longjmp(*m->escape, 1);
}

void rt_fail(rt_machine *m) {
    rt_give_up(m, CAUSES[RT_AN_ERROR]);
}

void rt_refuse_simple_code(rt_machine *m) {
    m->needs_general_code = true;
    rt_give_up(m, NULL);
}

static __attribute__((noreturn)) void give_up(rt_vm *vm, int cause, int line) {
    vm->line = line;
    if (cause == RT_NOT_SIMPLE) rt_refuse_simple_code(rt_machine_of(vm));
    rt_give_up(rt_machine_of(vm), CAUSES[cause]);
}

bool rt_attempt(rt_machine *m, void (*work)(rt_machine *m, void *data), void *data) {
    jmp_buf escape, *const outer = m->escape;
    const int depth = m->depth;
    if (!outer) m->vm.stack_limit = (char *)__builtin_frame_address(0) - m->stack_bytes;
    m->escape = &escape;
    if (setjmp(escape)) {
        m->escape = outer;
        m->depth = depth;
        return false;
    }
    work(m, data);
    m->escape = outer;
    return true;
}

void rt_begin_constant(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    m->outside_constant = (__typeof__(m->outside_constant)){vm->top, vm->end, vm->writable};
    vm->top = m->constants_top;
    vm->end = m->vm.heap;
    vm->writable = m->memory;
}

void rt_end_constant(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    m->constants_top = vm->top;
    vm->top = m->outside_constant.top;
    vm->end = m->outside_constant.end;
    vm->writable = m->outside_constant.writable;
}

rt_value rt_call_back(rt_machine *m, rt_value function, int given, rt_value a, rt_value b) {
    const int line = m->vm.line;
    rt_closure *callee = rt_callee(&m->vm, function, line);
    rt_require(&m->vm, ++m->depth < RT_MOST_CALLBACKS, RT_TOO_DEEP, line);
    rt_spend(&m->vm, 0, line); /* metamethods can recurse without any call that would notice */
    m->vm.given = given;
    const rt_value result =
        callee->code(&m->vm, callee, a, b, rt_argument(m, 2), rt_argument(m, 3));
    m->depth--;
    m->vm.line = line;
    return result;
}

static rt_value concatenate(rt_vm *vm) {
    return rt_join(rt_machine_of(vm), vm->arguments, (size_t)vm->given, RT_NIL);
}

static rt_value power(rt_vm *vm) {
    return rt_operate_slowly(vm, vm->arguments[0], vm->arguments[1],
                             vm->line * RT_OPERATIONS + RT_POW);
}

static void fill_list(rt_vm *vm, rt_value of, unsigned before, const rt_value *items, int count) {
    rt_table *table = rt_table_at(of);
    const unsigned last = before + (unsigned)count;
    if (last >= rt_capacity(table)) rt_table_reserve(rt_machine_of(vm), table, last);
    for (unsigned i = rt_size(table) + 1; i <= before; i++) table->items[i] = RT_NIL;
    bool plain = true;
    rt_value *into = table->items + before + 1;
    for (int i = 0; i < count; i++) plain &= rt_is_plain(into[i] = items[i]);
    if (count) rt_end_list(vm, of, before, last, plain);
}

static const rt_key *list_keys(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    const rt_table *table = rt_check_contents(m, vm->arguments[0]);
    const rt_value *keys = rt_table_sorted_keys(m, table);
    size_t count = 0;
    while (keys[count++]) continue;
    rt_key *listed = (rt_key *)rt_words(m, 2 * count);
    for (size_t i = 0; i < count; i++) listed[i] = (rt_key){keys[i], -1};
    vm->results[0] = rt_table_value(table);
    return listed;
}

static const rt_value *keep_arguments(rt_vm *vm, int first) {
    const int count = MAX(vm->given - first, 0);
    rt_value *kept = rt_words(rt_machine_of(vm), (size_t)count + 1);
    kept[0] = (rt_value)count;
    for (int i = 0; i < count; i++) kept[i + 1] = vm->arguments[first + i];
    return kept;
}

void *rt_machine_take(rt_machine *m, size_t count, size_t size) {
    void *memory = g_malloc0_n(count + 1, size);
    g_ptr_array_add(m->owned, memory);
    return memory;
}

static void furnish(rt_machine *m, void *unused) {
    (void)unused;
    rt_site_begin(m, &m->lists);
    rt_begin_constant(&m->vm);
    rt_open_library(m);
    rt_end_constant(&m->vm);
}

bool rt_machine_open(rt_machine *m) {
    char *memory = mmap(NULL, CONSTANT_BYTES + HEAP_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) return false;
    m->memory = memory;
    m->vm.memos = (rt_memo *)memory;
    m->recent_texts = (rt_kept_text *)(m->vm.memos + (1 << RT_MEMO_BITS) + 1);
    m->constants_top = (char *)(m->recent_texts + RT_RECENT_TEXTS);
    m->vm.top = m->vm.writable = m->vm.heap = memory + CONSTANT_BYTES;
    m->vm.end = m->vm.heap + HEAP_BYTES / 2;
    m->stack_bytes = 1 << 20;
    m->owned = g_ptr_array_new_with_free_func(g_free);
    m->long_texts = g_hash_table_new(NULL, NULL);
    m->text_bytes = g_string_chunk_new(1 << 14);
    m->vm.host = (rt_host){.operate = rt_operate_slowly,
                           .equal = rt_equal_numbers,
                           .get = rt_get_slowly,
                           .set = rt_set_slowly,
                           .length = rt_length_slowly,
                           .settle_list = rt_settle_list,
                           .draw = rt_draw_slowly,
                           .ask = rt_ask_seat,
                           .concatenate = concatenate,
                           .power = power,
                           .remember = rt_remember,
                           .fill_list = fill_list,
                           .prepare_loop = rt_prepare_loop,
                           .list_keys = list_keys,
                           .keep_arguments = keep_arguments,
                           .begin_constant = rt_begin_constant,
                           .end_constant = rt_end_constant,
                           .give_up = give_up};
    return rt_attempt(m, furnish, NULL);
}

void rt_machine_close(rt_machine *m) {
    if (!m->memory) return;
    munmap(m->memory, CONSTANT_BYTES + HEAP_BYTES);
    g_ptr_array_unref(m->owned);
    g_hash_table_unref(m->long_texts);
    g_string_chunk_free(m->text_bytes);
    rt_bridge_close(m->bridge);
}

bool rt_machine_is_worn(const rt_machine *m) {
    return m->text_size > MOST_TEXT_BYTES;
}
