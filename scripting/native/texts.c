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
    const char *kept = g_hash_table_lookup(m->long_texts, (void *)(text >> 16));
    if (!kept) return NULL;
    memcpy(size, kept, sizeof *size);
    return kept + sizeof *size;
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

static rt_value as_text(rt_machine *m, rt_value piece) {
    return rt_is_text(piece) ? piece : spelled(m, piece);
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
        if (size + piece.size > room) {
            room = 2 * (size + piece.size);
            bytes = memcpy(rt_words(m, room / sizeof(rt_value) + 1), bytes, size);
        }
        memcpy(bytes + size, piece.bytes, piece.size);
        size += piece.size;
    }
    rt_charge(m, size / 16);
    m->vm.top = top;
    return rt_text(m, bytes, size);
}
