/* Reads dice. Case does not matter, nor do blanks outside a number. */
#include "scripting/roll.h"

#include "scripting/dice.h"
#include <glib.h>
#include <string.h>

/* A number stops growing at HUGE_NUMBER, which is past every limit. */
#define HUGE_NUMBER (INT64_C(1) << 40)
enum { MOST_SIDES_WITH_RULES = 100000 };

#define NOT_NOTATION "write them as in \"2d6+1\", \"4d6kh3\", \"d6!\" or \"5d10>=8\""

static const po_faces NO_FACES = {1, 0};

static inline void skip_blanks(const char **at) {
    while (!g_ascii_isgraph(**at))
        if (g_ascii_isspace(**at) || **at == '\v')
            ++*at;
        else if ((*at)[0] == '\xC2' && (*at)[1] == '\xA0') /* a no-break space */
            *at += 2;
        else
            return;
}

static inline bool take(const char **at, const char *word) {
    skip_blanks(at);
    const char *end = *at;
    for (; *word; word++, end++)
        if ((g_ascii_isupper(*end) ? *end - 'A' + 'a' : *end) != *word) return false;
    *at = end;
    return true;
}

/* -1 if there is none. */
static inline int64_t take_number(const char **at) {
    skip_blanks(at);
    int64_t number = g_ascii_isdigit(**at) ? 0 : -1;
    for (; g_ascii_isdigit(**at); ++*at) number = MIN(10 * number + (**at - '0'), HUGE_NUMBER);
    return number;
}

/* 0 if there is none. Rulebooks print a minus sign or a dash. */
static int take_sign(const char **at) {
    if (!**at) return 0;
    return take(at, "+") ? 1 : take(at, "-") || take(at, "−") || take(at, "–") ? -1 : 0;
}

/* ">=5", "<3", "=6", or with `may_be_bare` just "6". False, with nothing taken, if there is none.
 */
static bool take_faces(const char **at, bool may_be_bare, po_faces *faces) {
    const char *end = *at;
    const bool above = take(&end, ">"), below = !above && take(&end, "<"), equal = take(&end, "=");
    if (!above && !below && !equal && !may_be_bare) return false;
    const int sign = (above || below || equal) && take(&end, "-") ? -1 : 1;
    const int64_t number = take_number(&end);
    if (number < 0) return false;
    const int32_t face = sign * (int32_t)MIN(number, INT32_MAX - 1);
    *faces = (po_faces){below ? INT32_MIN : face + (above && !equal),
                        above ? INT32_MAX : face - (below && !equal)};
    *at = end;
    return true;
}

static int32_t highest_face(const po_dice_term *term) {
    return (int32_t)MIN(term->lowest + (int64_t)term->sides - 1, INT32_MAX);
}

static po_faces shared(po_faces a, po_faces b) {
    const po_faces both = {MAX(a.low, b.low), MIN(a.high, b.high)};
    return both.low <= both.high ? both : NO_FACES;
}

static int64_t size_of(po_faces faces) {
    return (int64_t)faces.high - faces.low + 1;
}

/* Those of the die that the text names, or else `usual`. */
static po_faces take_own_faces(const char **at, const po_dice_term *term, int32_t usual) {
    po_faces faces = {usual, usual};
    take_faces(at, true, &faces);
    return shared(faces, (po_faces){term->lowest, highest_face(term)});
}

static bool take_keeping(const char **at, po_dice_term *term) {
    static const struct {
        const char *word;
        po_kept_dice keeping;
    } words[] = {{"kh", PO_KEEP_HIGH},
                 {"kl", PO_KEEP_LOW},
                 {"k", PO_KEEP_HIGH},
                 {"dh", PO_DROP_HIGH},
                 {"dl", PO_DROP_LOW}};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (!take(at, words[i].word)) continue;
        const int64_t chosen = take_number(at);
        term->keeping = words[i].keeping;
        term->chosen = chosen < 0 ? 1 : (int)MIN(chosen, PO_POOL_ROOM);
        return true;
    }
    return false;
}

enum { REROLLS = 1, EXPLODES = 2, KEEPS = 4, SUCCEEDS = 8, FAILS = 16 };

/* Gives which it was, or 0. */
static int take_rule(const char **at, po_dice_term *term) {
    const bool once = take(at, "ro");
    if (once || take(at, "r")) {
        term->rerolls_once = once;
        term->rerolled = take_own_faces(at, term, term->lowest);
        return REROLLS;
    }
    if (take(at, "!")) {
        term->compounds = take(at, "!");
        term->exploding = take_own_faces(at, term, highest_face(term));
        return EXPLODES;
    }
    if (take_keeping(at, term)) return KEEPS;
    const char *end = *at;
    const bool fails = take(&end, "f");
    if (!take_faces(&end, fails, fails ? &term->failures : &term->successes)) return 0;
    *at = end;
    term->counts_successes = true;
    return fails ? FAILS : SUCCEEDS;
}

static double chance_to_explode(const po_dice_term *term) {
    const double sides = term->sides, again = (double)size_of(term->rerolled),
                 exploding = (double)size_of(term->exploding),
                 at_once = exploding - (double)size_of(shared(term->exploding, term->rerolled));
    return term->rerolls_once ? (at_once + again * exploding / sides) / sides
                              : at_once / (sides - again);
}

static const char *check_rules(const po_dice_term *term, int rules) {
    if (term->sides > MOST_SIDES_WITH_RULES) return "a die with such rules has up to 100000 sides";
    if (rules & KEEPS && term->count > PO_MOST_SORTED) return "it can keep from up to 1000 dice";
    if (rules & FAILS && !(rules & SUCCEEDS))
        return "failures go with successes, as in \"5d10>=8f1\"";
    if (!term->rerolls_once && size_of(term->rerolled) == term->sides)
        return "every face would be rolled again";
    if (!(rules & EXPLODES)) return NULL;
    if (!po_term_explodes(term) || term->exploding.high != highest_face(term))
        return "the faces that explode must include the highest";
    return chance_to_explode(term) > 2 / 3.0 + 1e-9 ? "at most two rolls in three may explode"
                                                    : NULL;
}

/* After its "d". */
static const char *take_term(const char **at, po_dice_term *term) {
    const bool is_fudge = take(at, "f"), is_percent = !is_fudge && take(at, "%");
    if (!is_fudge && !is_percent) take(at, "+"); /* "2d+6" is a released spelling of "2d6" */
    const int64_t sides = is_fudge ? 3 : is_percent ? 100 : take_number(at);
    if (sides < 0) return NOT_NOTATION;
    if (sides == 0 || (sides > PO_FINEST_DRAW && term->count))
        return "a die has from 1 to 2^31 sides";
    term->sides = (uint32_t)MIN(sides, PO_FINEST_DRAW);
    term->lowest = is_fudge ? -1 : 1;
    term->rerolled = term->exploding = term->successes = term->failures = NO_FACES;
    int rules = 0;
    for (int rule; **at && **at != '+' && (rule = take_rule(at, term)); rules |= rule)
        if (rules & rule) return "it has two rules of one kind; name several faces as in \"r<=2\"";
    term->is_plain = !rules;
    return rules ? check_rules(term, rules) : NULL;
}

const char *po_roll_parse(const char *text, po_roll_spec *roll) {
    roll->dice = roll->constant = roll->term_count = 0;
    roll->reach = 0;
    int sign = take_sign(&text);
    for (sign += !sign; sign; sign = take_sign(&text)) {
        const int64_t number = take_number(&text);
        if (!take(&text, "d")) {
            if (number < 0) return NOT_NOTATION;
            roll->constant += sign * number;
            if (ABS(roll->constant) > INT32_MAX) return "its number is too large";
            continue;
        }
        if (roll->term_count == PO_MOST_TERMS) return "it adds up more than 16 kinds";
        po_dice_term *term = &roll->terms[roll->term_count++];
        *term = (po_dice_term){.count = number < 0 ? 1 : number, .sign = sign};
        const char *fault = take_term(&text, term);
        if (fault) return fault;
        roll->dice += term->count;
        roll->reach += (double)term->count * term->sides;
    }
    return *text ? NOT_NOTATION : NULL;
}

const char *po_dice_pool_parse(const char *text, po_roll_spec *roll) {
    const char *fault = po_roll_parse(text, roll);
    if (fault) return fault;
    bool is_sum = roll->constant || !roll->term_count;
    for (const po_dice_term *term = roll->terms; term < roll->terms + roll->term_count; term++) {
        is_sum |= term->sign < 0 || term->counts_successes;
        if (term->sides > MOST_SIDES_WITH_RULES) return "a die in a pool has up to 100000 sides";
    }
    return is_sum                        ? "a pool has no number, minus or successes"
           : roll->dice > PO_MOST_SORTED ? "a pool has up to 1000 dice"
                                         : NULL;
}
