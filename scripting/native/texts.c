/* Texts. The word of a long one is only a hash, so the machine keeps its bytes. */
#include "scripting/native/machine.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a word's low byte comes first");

enum { MOST_ON_STACK = 256 };

static bool is_long(rt_value text) {
    return (text & 0xFF00) == 0 && text >> 16;
}

/* The size stands before the bytes. */
static const char *kept_bytes(const rt_machine *m, rt_value text, size_t *size) {
    rt_kept_text *recent = &m->recent_texts[(text >> 16) % RT_RECENT_TEXTS];
    if (!RT_LIKELY(recent->text == text)) {
        const char *kept = g_hash_table_lookup(m->long_texts, (void *)(text >> 16));
        if (!kept) return NULL;
        *recent = (rt_kept_text){text, kept};
    }
    memcpy(size, recent->kept, sizeof *size);
    return recent->kept + sizeof *size;
}

rt_value rt_text(rt_machine *m, const char *bytes, size_t size) {
    const rt_value text = rt_text_word(bytes, size);
    if (!is_long(text)) return text;
    /* The interpreter would hold a copy each time, and room here stands for five times as much. */
    m->vm.end -= MIN(size / 4 + 8, (size_t)(m->vm.end - m->memory));
    rt_words(m, 0);
    size_t kept_size = 0;
    const char *kept = kept_bytes(m, text, &kept_size);
    if (kept && (kept_size != size || memcmp(kept, bytes, size) != 0))
        rt_give_up(m, "two texts have the same hash");
    if (kept) return text;
    g_autoptr(GString) entry = g_string_new_len((const char *)&size, sizeof size);
    g_string_append_len(entry, bytes, (gssize)size);
    g_hash_table_insert(m->long_texts, (void *)(text >> 16),
                        g_string_chunk_insert_len(m->text_bytes, entry->str, (gssize)entry->len));
    m->text_size += size + 64;
    return text;
}

rt_value rt_name(rt_machine *m, const char *name) {
    return name ? rt_text(m, name, strlen(name)) : RT_NIL;
}

inline void rt_view_text(const rt_machine *m, rt_value text, rt_text_view *view) {
    view->held = text >> 8;
    view->size = (size_t)(63 - __builtin_clzll(text)) / 8;
    view->bytes = is_long(text) ? kept_bytes(m, text, &view->size) : (const char *)&view->held;
}

int rt_compare_texts(const rt_machine *m, rt_value a, rt_value b) {
    if (!is_long(a) && !is_long(b))
        return (__builtin_bswap64(a) > __builtin_bswap64(b)) -
               (__builtin_bswap64(a) < __builtin_bswap64(b));
    rt_text_view x, y;
    rt_view_text(m, a, &x);
    rt_view_text(m, b, &y);
    const int order = memcmp(x.bytes, y.bytes, MIN(x.size, y.size));
    return order ? order : (x.size > y.size) - (x.size < y.size);
}

/* A number as a text. */
static rt_value spelled(rt_machine *m, rt_value number) {
    rt_check(m, number & (1 | RT_SMALL_REAL));
    const rt_integer whole = rt_int(number);
    if (!(number & 1) || whole <= -1000000 || whole >= 10000000) return rt_bridge_text(m, number);
    rt_value word = 0;
    unsigned rest = (unsigned)ABS(whole);
    do word = word << 8 | ('0' + rest % 10);
    while (rest /= 10);
    return (whole < 0 ? word << 8 | '-' : word) << 8 | RT_TEXT;
}

static inline rt_value as_text(rt_machine *m, rt_value piece) {
    rt_value text = RT_TEXT;
    return rt_is_text(piece) ? piece : rt_extend_text(&text, piece) ? text : spelled(m, piece);
}

/* False if the whole is too long for one word. */
static bool join_in_word(rt_machine *m, const rt_value *pieces, size_t count, rt_value *joined) {
    *joined = RT_TEXT;
    unsigned bits = 0;
    for (size_t i = 0; i < count; i++) {
        const rt_value text = as_text(m, pieces[i]);
        const unsigned more = (unsigned)(63 - __builtin_clzll(text)) & ~7U;
        if (is_long(text) || bits + more > 8 * RT_SHORT_TEXT) return false;
        *joined |= (text ^ RT_TEXT) << bits;
        bits += more;
    }
    return true;
}

rt_value rt_join(rt_machine *m, const rt_value *pieces, size_t count, rt_value separator) {
    rt_charge(m, count);
    rt_value joined = RT_NIL;
    if (!separator && join_in_word(m, pieces, count, &joined)) return joined;

    char on_stack[MOST_ON_STACK], *bytes = on_stack, *const top = m->vm.top;
    size_t size = 0, room = sizeof on_stack;
    for (size_t i = 0; i + 1 < 2 * count; i += separator ? 1 : 2) {
        rt_text_view piece;
        rt_view_text(m, as_text(m, i % 2 ? separator : pieces[i / 2]), &piece);
        if (size + piece.size + sizeof piece.held > room) {
            room = 2 * (size + piece.size + sizeof piece.held);
            bytes = memcpy(rt_words(m, room / sizeof(rt_value) + 1), bytes, size);
        }
        if (piece.bytes == (const char *)&piece.held)
            memcpy(bytes + size, &piece.held, sizeof piece.held); /* one store, and no call */
        else
            memcpy(bytes + size, piece.bytes, piece.size);
        size += piece.size;
    }
    rt_charge(m, size / 16);
    m->vm.top = top;
    return rt_text(m, bytes, size);
}

rt_value rt_builtin_sub(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    const rt_value from = rt_argument(m, 1), to = vm->given > 2 ? vm->arguments[2] : RT_INT(-1);
    if (!(from & to & 1) || !rt_is_text(vm->arguments[0])) return rt_bridge_call(m, "string.sub");
    rt_text_view text;
    rt_view_text(m, vm->arguments[0], &text);
    const rt_integer size = (rt_integer)text.size,
                     first = MAX(rt_int(from) < 0 ? size + rt_int(from) + 1 : rt_int(from), 1),
                     last = MIN(rt_int(to) < 0 ? size + rt_int(to) + 1 : rt_int(to), size);
    if (first > last) return RT_TEXT;
    if (text.bytes != (const char *)&text.held)
        return rt_text(m, text.bytes + first - 1, (size_t)(last - first + 1));
    return (text.held & ~(~UINT64_C(0) << 8 * last)) >> 8 * (first - 1) << 8 | RT_TEXT;
}

/* Nil unless it has only %d and %s, without flags, for as many integers and texts. */
static rt_value format_plainly(rt_machine *m, const rt_value *arguments, int given) {
    rt_text_view format, piece;
    rt_view_text(m, arguments[0], &format);
    char bytes[MOST_ON_STACK];
    size_t size = 0;
    int used = 1;
    for (const char *c = format.bytes; c < format.bytes + format.size; c++) {
        if (size == sizeof bytes) return RT_NIL;
        if (*c != '%' || *++c == '%') {
            bytes[size++] = *c;
            continue;
        }
        const rt_value value = used < given ? arguments[used++] : RT_NIL;
        if (value & 1 ? *c != 'd' && *c != 's' : *c != 's' || !rt_is_text(value)) return RT_NIL;
        rt_view_text(m, as_text(m, value), &piece);
        if (piece.size > sizeof bytes - size) return RT_NIL;
        memcpy(bytes + size, piece.bytes, piece.size);
        size += piece.size;
    }
    rt_charge(m, (size_t)given + size / 16);
    return used == given ? rt_text(m, bytes, size) : RT_NIL;
}

rt_value rt_builtin_format(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    const rt_value text =
        rt_is_text(rt_argument(m, 0)) ? format_plainly(m, vm->arguments, vm->given) : RT_NIL;
    return text ? text : rt_bridge_call(m, "string.format");
}
