/* Lua's matcher backtracks, and cannot be interrupted. So each search is first walked through here,
 * step for step and without results, to learn whether it ends in time and what it costs. */
#include "scripting/library.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MOST_STEPS = 10000000, NOT_WORTH_COUNTING = 64 };
enum { MOST_CAPTURES = 32, MOST_DEPTH = 200 }; /* Lua's own */

typedef struct {
    const char *text, *text_end, *pattern_end;
    int64_t steps;
    bool is_faulty; /* Lua raises its error at this very step */
    int depth, capture_count;
    struct {
        const char *start, *end; /* the end is NULL while it is open */
        bool is_position;
    } captures[MOST_CAPTURES];
} search;

static bool goes_on(const search *s) {
    return !s->is_faulty && s->steps <= MOST_STEPS;
}

static const char *fault(search *s) {
    s->is_faulty = true;
    return NULL;
}

static bool is_in_class(int c, int letter) {
    static const char letters[] = "acdglpsuwx";
    static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                        ispunct, isspace, isupper, isalnum, isxdigit};
    const char *known = letter ? strchr(letters, tolower(letter)) : NULL;
    if (!known && tolower(letter) != 'z') return c == letter;
    return (known ? tests[known - letters](c) != 0 : c == 0) == (islower(letter) != 0);
}

/* Whether a character fits one item, such as "a", ".", "%d" or "[^a-z]". */
static bool fits(search *s, char character, const char *item, const char *item_end) {
    const uint8_t c = (uint8_t)character, *at = (const uint8_t *)item,
                  *close = (const uint8_t *)item_end - 1;
    s->steps += 1 + (item_end - item) / 4;
    if (*at == '%') return is_in_class(c, at[1]);
    if (*at != '[') return *at == '.' || *at == c;
    const bool wanted = at[1] != '^';
    for (at += wanted ? 1 : 2; at < close;) {
        const int size = *at == '%' ? 2 : at[1] == '-' && at + 2 < close ? 3 : 1;
        if (size == 2 ? is_in_class(c, at[1]) : *at <= c && c <= at[size - 1]) return wanted;
        at += size;
    }
    return !wanted;
}

static const char *end_of_item(search *s, const char *item) {
    const char *at = item + 1 + (*item == '%');
    if (*item != '[') return at <= s->pattern_end ? at : fault(s);
    at += *at == '^';
    while (at < s->pattern_end) {
        at += *at == '%' ? 2 : 1;
        if (at < s->pattern_end && *at == ']') return at + 1;
    }
    return fault(s);
}

/* Gives where the match ends, or NULL. So do the functions between these two. */
static const char *match(search *s, const char *at, const char *item);

static const char *open_capture(search *s, const char *at, const char *rest) {
    if (s->capture_count == MOST_CAPTURES) return fault(s);
    const bool is_position = *rest == ')';
    s->captures[s->capture_count].start = at;
    s->captures[s->capture_count].end = is_position ? at : NULL;
    s->captures[s->capture_count++].is_position = is_position;
    const char *end = match(s, at, rest + is_position);
    s->capture_count -= !end;
    return end;
}

static const char *close_capture(search *s, const char *at, const char *rest) {
    int open = s->capture_count - 1;
    while (open >= 0 && s->captures[open].end) open--;
    if (open < 0) return fault(s);
    s->captures[open].end = at;
    const char *end = match(s, at, rest);
    if (!end) s->captures[open].end = NULL;
    return end;
}

static const char *repeat_capture(search *s, const char *at, int number) {
    if (number < 0 || number >= s->capture_count || !s->captures[number].end) return fault(s);
    const ptrdiff_t size = s->captures[number].end - s->captures[number].start;
    if (s->captures[number].is_position || size > s->text_end - at) return NULL;
    s->steps += size / 16;
    return memcmp(at, s->captures[number].start, (size_t)size) == 0 ? at + size : NULL;
}

static const char *balance(search *s, const char *at, const char *pair) {
    if (pair + 2 > s->pattern_end) return fault(s);
    if (at == s->text_end || *at != pair[0]) return NULL;
    for (int open = 1; ++at < s->text_end; s->steps++) {
        open += *at == pair[1] ? -1 : *at == pair[0];
        if (open == 0) return at + 1;
    }
    return NULL;
}

/* For %b, %f and %1, which take no repetition. Moves `item` past it. */
static const char *match_special(search *s, const char *at, const char **item) {
    const char kind = (*item)[1], *rest = *item += 2;
    if (kind == 'b') return *item += 2, balance(s, at, rest);
    if (kind != 'f') return repeat_capture(s, at, kind - '1');
    if (*rest != '[' || !(*item = end_of_item(s, rest))) return fault(s);
    const bool was_inside = fits(s, *(at == s->text ? "" : at - 1), rest, *item);
    return !was_inside && fits(s, *at, rest, *item) ? at : NULL;
}

/* The item fits at `at`, and one of * + - follows it. */
static const char *match_repeated(search *s, const char *at, const char *item, const char *sign) {
    const char *shortest = at + (*sign == '+'), *end = NULL;
    if (*sign == '-') {
        while (!(end = match(s, at, sign + 1)) && goes_on(s) && at < s->text_end &&
               fits(s, *at, item, sign))
            at++;
        return end;
    }
    while (at < s->text_end && goes_on(s) && fits(s, *at, item, sign)) at++;
    while (!(end = match(s, at, sign + 1)) && goes_on(s) && at > shortest) at--;
    return end;
}

/* Moves `item` past one item and its sign, or to the pattern's end if the rest was matched too. */
static const char *match_item(search *s, const char *at, const char **item) {
    const char *first = *item, *sign = end_of_item(s, first);
    if (!sign) return NULL;
    const bool is_there = at < s->text_end && fits(s, *at, first, sign),
               may_lack = *sign == '?' || *sign == '*' || *sign == '-';
    *item = s->pattern_end;
    if (is_there && *sign != '?' && (may_lack || *sign == '+'))
        return match_repeated(s, at, first, sign);
    const char *end = is_there && may_lack ? match(s, at + 1, sign + 1) : NULL;
    if (end) return end;
    s->steps += (sign - first) / 4;
    *item = sign + may_lack;
    return may_lack ? at : is_there ? at + 1 : NULL;
}

static const char *match_items(search *s, const char *at, const char *item) {
    for (s->steps++; at && goes_on(s); s->steps++) {
        if (item == s->pattern_end) return at;
        if (*item == '(') return open_capture(s, at, item + 1);
        if (*item == ')') return close_capture(s, at, item + 1);
        if (*item == '$' && item + 1 == s->pattern_end) return at == s->text_end ? at : NULL;
        const bool is_special = *item == '%' && item[1] && strchr("bf0123456789", item[1]);
        at = (is_special ? match_special : match_item)(s, at, &item);
    }
    return NULL;
}

static const char *match(search *s, const char *at, const char *item) {
    if (s->depth > MOST_DEPTH) return fault(s);
    s->depth++;
    const char *end = match_items(s, at, item);
    s->depth--;
    return end;
}

typedef struct {
    lua_Integer start; /* as scripts count it */
    lua_Integer most_matches;
    bool takes_anchor, is_plain;
} search_kind;

static void walk(search *s, const char *pattern, search_kind kind) {
    const lua_Integer length = s->text_end - s->text,
                      skipped = kind.start > 0                            ? kind.start - 1
                                : kind.start == 0 || kind.start < -length ? 0
                                                                          : length + kind.start;
    if (skipped > length) return;
    const bool is_anchored = kind.takes_anchor && *pattern == '^';
    const char *at = s->text + skipped, *last_end = NULL;
    for (lua_Integer found = 0; found < kind.most_matches && goes_on(s);) {
        s->capture_count = 0;
        const char *end = match(s, at, pattern + is_anchored);
        if (end && end != last_end)
            at = last_end = end, found++;
        else if (at++ == s->text_end)
            return;
        if (is_anchored) return;
    }
}

/* Each repetition may try every length, from every start. */
static double worst_steps(const char *pattern, size_t size, double places) {
    double steps = places * ((double)size + 1);
    bool in_set = false;
    for (size_t i = 0; i < size; i++) {
        const char c = pattern[i];
        if (c == '%' && strchr("b123456789", pattern[++i])) steps *= places;
        if (c == '[' || c == ']') in_set = c == '[';
        if (c == '?' && !in_set) steps *= 2;
        if (c && strchr("*+-", c) && !in_set) steps *= places;
    }
    return steps;
}

/* A search that cannot pass the limit costs no more than a hundredth of its worst case, which
 * spares short ones the counting. Lua's own function is the upvalue. */
static int guard(lua_State *lua, search_kind kind) {
    size_t length = 0, size = 0;
    const char *text = luaL_checklstring(lua, 1, &length),
               *pattern = luaL_checklstring(lua, 2, &size);
    const double places = (double)length + 1,
                 worst = kind.is_plain ? places * (double)size : worst_steps(pattern, size, places);
    double cost = kind.is_plain || worst <= MOST_STEPS ? (double)length + worst / 100 : HUGE_VAL;
    if (!kind.is_plain && cost > NOT_WORTH_COUNTING) {
        search s = {text, text + length, pattern + size};
        walk(&s, pattern, kind);
        if (s.steps > MOST_STEPS && worst > MOST_STEPS)
            po_lua_fail(lua, "this pattern passed the limit of %d million steps in one search",
                        MOST_STEPS / 1000000);
        cost = fmin(cost, (double)s.steps);
    }
    po_lua_charge(lua, cost);
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

int po_lua_guard_find(lua_State *lua) {
    const bool is_plain = lua_toboolean(lua, 4) ||
                          (lua_type(lua, 2) == LUA_TSTRING &&
                           strcspn(lua_tostring(lua, 2), "^$*+?.([%-") == lua_rawlen(lua, 2));
    return guard(lua, (search_kind){luaL_optinteger(lua, 3, 1), 1, true, is_plain});
}

int po_lua_guard_match(lua_State *lua) {
    return guard(lua, (search_kind){luaL_optinteger(lua, 3, 1), 1, true});
}

int po_lua_guard_gmatch(lua_State *lua) {
    return guard(lua, (search_kind){luaL_optinteger(lua, 3, 1), LUA_MAXINTEGER, false});
}

int po_lua_guard_gsub(lua_State *lua) {
    return guard(lua, (search_kind){1, luaL_optinteger(lua, 4, LUA_MAXINTEGER), true});
}
