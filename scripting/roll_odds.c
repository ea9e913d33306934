/* The exact chances of dice. Nothing is subtracted, as that would drown the tails. */
#include "scripting/roll.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { MOST_RESULTS = 1 << 16 };
#define MOST_STEPS 2e9
#define NEGLIGIBLE 1e-18
/* Where a chain of explosions ends, so that those of many dice are still negligible. */
#define CHAIN_END 1e-24

/* Chances that need not add up to 1. Zeroed, it has none. */
typedef po_roll_odds odds;

static void clear(odds *own) {
    g_free(own->chances);
    *own = (odds){0};
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(odds, clear)

static void replace(odds *own, odds other) {
    clear(own);
    *own = other;
}

static odds certain(int64_t result) {
    return (odds){result, 1, g_memdup2(&(double){1}, sizeof(double))};
}

/* Every function here counts down `steps`, and once they are below 0 its result means nothing. */
static bool widen(odds *own, int64_t low, int64_t high, double *steps) {
    if (own->count) low = MIN(low, own->lowest), high = MAX(high, own->lowest + own->count - 1);
    if (high - low >= MOST_RESULTS) *steps = -1;
    if (*steps < 0) return false;
    if (high - low < own->count) return true;
    const odds wider = {low, (int)(high - low + 1), g_new0(double, (size_t)(high - low + 1))};
    if (own->count)
        memcpy(wider.chances + (own->lowest - low), own->chances,
               sizeof(double) * (size_t)own->count);
    *steps -= wider.count;
    replace(own, wider);
    return true;
}

static void add(odds *to, odds from, int64_t shift, double weight, double *steps) {
    const int64_t low = from.lowest + shift;
    *steps -= 10;
    if (!from.count || !(weight > 0) || !widen(to, low, low + from.count - 1, steps)) return;
    double *into = to->chances + (low - to->lowest);
    for (int i = 0; i < from.count; i++) into[i] += weight * from.chances[i];
    *steps -= from.count;
}

/* Of a + sign * b. */
static odds combined(odds a, int sign, odds b, double *steps) {
    odds sum = {0};
    const int64_t low = a.lowest + (sign > 0 ? b.lowest : 1 - b.count - b.lowest);
    *steps -= (double)a.count * b.count > *steps ? MOST_STEPS : 0;
    if (!a.count || !b.count || !widen(&sum, low, low + a.count + b.count - 2, steps)) return sum;
    for (int i = 0; i < b.count; i++) add(&sum, a, sign * (b.lowest + i), b.chances[i], steps);
    return sum;
}

static double total_of(odds own) {
    double total = 0;
    for (int i = 0; i < own.count; i++) total += own.chances[i];
    return total;
}

/* Cuts up to `negligible` from each end. */
static void trim(odds *own, double negligible) {
    for (double cut = 0; own->count > 1 && (cut += own->chances[own->count - 1]) <= negligible;)
        own->count--;
    int first = 0;
    for (double cut = 0; first + 1 < own->count && (cut += own->chances[first]) <= negligible;)
        first++;
    if (!first) return;
    own->lowest += first;
    own->count -= first;
    memmove(own->chances, own->chances + first, sizeof(double) * (size_t)own->count);
}

/* One roll, after any reroll: the faces that explode, or else the others. */
static odds faces_of(const po_dice_term *term, bool explode, double *steps) {
    odds faces = {0};
    const int64_t top = term->lowest + (int64_t)term->sides - 1,
                  first_exploding = po_term_explodes(term) ? term->exploding.low : top + 1,
                  low = explode ? first_exploding : term->lowest,
                  high = explode ? top : first_exploding - 1;
    if (low > high || !widen(&faces, low, high, steps)) return faces;
    const double sides = term->sides, again = term->rerolled.high - term->rerolled.low + 1;
    for (int i = 0; i < faces.count; i++) {
        const bool stands = !po_faces_have(term->rerolled, low + i);
        faces.chances[i] =
            term->rerolls_once ? (stands + again / sides) / sides : stands / (sides - again);
    }
    return faces;
}

/* The sum of any number of `more`, and one of `last`. */
static odds chain(odds more, odds last, double *steps) {
    odds all = {0};
    g_auto(odds) link = {0};
    add(&link, last, 0, 1, steps);
    while (*steps >= 0 && total_of(link) > CHAIN_END) {
        add(&all, link, 0, 1, steps);
        replace(&link, combined(link, 1, more, steps));
    }
    return all;
}

/* A term has `count` dice that end, and before each any number that explode into another. Those
 * show higher faces. */
typedef struct {
    odds ending, exploding;
} kinds;

static void clear_kinds(kinds *own) {
    clear(&own->ending);
    clear(&own->exploding);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(kinds, clear_kinds)

static kinds kinds_of(const po_dice_term *term, double *steps) {
    kinds own = {faces_of(term, false, steps), faces_of(term, true, steps)};
    if (!term->compounds) return own;
    replace(&own.ending, chain(own.exploding, own.ending, steps));
    clear(&own.exploding);
    return own;
}

/* How many dice explode. */
static odds explosions_of(const po_dice_term *term, const kinds *dice, double *steps) {
    odds all = certain(0);
    if (!dice->exploding.count) return all;
    double explodes = total_of(dice->exploding), ends = total_of(dice->ending);
    g_auto(odds) one = chain((odds){1, 1, &explodes}, (odds){0, 1, &ends}, steps);
    for (int64_t i = 0; i < term->count; i++, trim(&all, CHAIN_END))
        replace(&all, combined(all, 1, one, steps));
    return all;
}

static odds scores_of(const po_dice_term *term, odds faces, double *steps) {
    odds scores = {0};
    if (!term->counts_successes) add(&scores, faces, 0, 1, steps);
    for (int i = 0; term->counts_successes && i < faces.count; i++)
        add(&scores, (odds){0, 1, &faces.chances[i]}, po_term_score(term, faces.lowest + i), 1,
            steps);
    return scores;
}

/* The faces in the order in which they are kept. */
typedef struct {
    int64_t face;
    double is, is_not; /* the chance that a die shows it, if it shows none before */
} rank;

static rank *ranks_of(const po_dice_term *term, odds faces) {
    rank *ranks = g_new(rank, (size_t)faces.count);
    double later = 0;
    for (int i = faces.count - 1; i >= 0; i--) {
        const int place = po_term_keeps_highest(term) ? faces.count - 1 - i : i;
        const double own = faces.chances[place], both = own + later;
        ranks[i] =
            (rank){faces.lowest + place, own > 0 ? own / both : 0, own > 0 ? later / both : 1};
        later = both;
    }
    return ranks;
}

/* From the chances that 0, 1, ... of `dice` - 1 dice show the face, to those for `dice`. */
static void add_binomial_die(double *showing, int dice, rank face) {
    showing[dice] = dice == 0;
    if (dice == 0) return;
    for (int i = dice; i > 0; i--) showing[i] = showing[i] * face.is_not + showing[i - 1] * face.is;
    showing[0] *= face.is_not;
}

/* Goes through the faces, and asks at each how many of the dice that are left show it. */
static odds kept_sum(const po_dice_term *term, odds faces, int dice, int kept, double *steps) {
    if (!kept) return certain(0);
    g_autofree rank *ranks = ranks_of(term, faces);
    g_autofree double *showing = g_new(double, (size_t)dice + 1);
    g_autofree odds *sums = g_new0(odds, (size_t)kept + 1); /* by the dice that are in them */
    sums[0] = certain(0);
    for (int i = 0; i < faces.count && (*steps -= (double)dice * dice / 2) >= 0; i++)
        for (int left = 0; left <= dice && ranks[i].is > 0; left++) {
            add_binomial_die(showing, left, ranks[i]);
            const int placed = dice - left;
            if (placed >= kept) continue;
            const int64_t score = po_term_score(term, ranks[i].face);
            g_auto(odds) before = sums[placed];
            sums[placed] = (odds){0};
            double enough = 0;
            for (int shown = 0; shown <= left; shown++)
                if (placed + shown < kept)
                    add(&sums[placed + shown], before, shown * score, showing[shown], steps);
                else
                    enough += showing[shown];
            add(&sums[kept], before, (kept - placed) * score, enough, steps);
        }
    for (int placed = 0; placed < kept; placed++) clear(&sums[placed]);
    return sums[kept];
}

/* How many of the dice that are kept are among those that exploded. */
static int kept_exploding(const po_dice_term *term, int explosions) {
    const int count = (int)term->count, kept = po_term_kept(term, count + explosions);
    return po_term_keeps_highest(term) ? MIN(kept, explosions) : MAX(kept - count, 0);
}

static odds sum_of_some(const po_dice_term *term, const kinds *dice, double *steps) {
    odds sum = {0};
    g_auto(odds) explosions = explosions_of(term, dice, steps);
    for (int i = 0; i < explosions.count && *steps >= 0; i++) {
        const int count = (int)term->count, more = (int)explosions.lowest + i,
                  high = kept_exploding(term, more), low = po_term_kept(term, count + more) - high;
        g_auto(odds) exploded = kept_sum(term, dice->exploding, more, high, steps);
        g_auto(odds) ended = kept_sum(term, dice->ending, count, low, steps);
        g_auto(odds) both = combined(exploded, 1, ended, steps);
        add(&sum, both, 0, explosions.chances[i], steps);
    }
    return sum;
}

static odds sum_of_all(const po_dice_term *term, const kinds *dice, double *steps) {
    g_auto(kinds)
        scores = {scores_of(term, dice->ending, steps), scores_of(term, dice->exploding, steps)};
    g_auto(odds) one = chain(scores.exploding, scores.ending, steps);
    odds sum = certain(0);
    for (int64_t i = 0; i < term->count && *steps >= 0; i++) {
        replace(&sum, combined(sum, 1, one, steps));
        if (po_term_explodes(term)) trim(&sum, CHAIN_END);
    }
    return sum;
}

po_roll_odds po_roll_distribution(const po_roll_spec *roll) {
    double steps = MOST_STEPS;
    odds sum = certain(roll->constant);
    bool explodes = false;
    for (const po_dice_term *term = roll->terms; term < roll->terms + roll->term_count; term++) {
        if (!term->count) continue;
        g_auto(kinds) dice = kinds_of(term, &steps);
        g_auto(odds) part =
            (term->keeping == PO_KEEP_ALL ? sum_of_all : sum_of_some)(term, &dice, &steps);
        replace(&sum, combined(sum, term->sign, part, &steps));
        explodes |= po_term_explodes(term);
    }
    trim(&sum, explodes ? NEGLIGIBLE / 4 : 0);
    if (steps < 0) clear(&sum);
    return sum;
}

/* Draws the first face that any of the dice shows, then how many show it, and so on. */
static void draw_kept(const po_dice_term *term, odds faces, int dice, int kept, po_drawer drawer,
                      po_dice_pool *pool) {
    if (!kept) return;
    g_autofree rank *ranks = ranks_of(term, faces);
    g_autofree double *chances = g_new(double, (size_t)MAX(faces.count, dice + 1));
    for (int next = 0; kept > 0; next++) {
        double none_before = 1;
        for (int i = next; i < faces.count; i++) {
            chances[i] = none_before * -expm1(dice * log1p(-ranks[i].is));
            none_before *= pow(ranks[i].is_not, dice);
        }
        next += (int)drawer.draw(drawer.context, (uint32_t)(faces.count - next), chances + next);
        for (int i = 0; i <= dice; i++) add_binomial_die(chances, i, ranks[next]);
        for (int i = kept + 1; i <= dice; i++) chances[kept] += chances[i];
        const int shown = 1 + (int)drawer.draw(drawer.context, (uint32_t)kept, chances + 1);
        for (int i = 0; i < shown; i++) po_dice_pool_insert(pool, (int32_t)ranks[next].face);
        dice -= shown;
        kept -= shown;
    }
}

bool po_dice_pool_enumerate(const po_roll_spec *roll, po_drawer drawer, po_dice_pool *pool) {
    double steps = MOST_STEPS;
    pool->count = 0;
    for (const po_dice_term *term = roll->terms; term < roll->terms + roll->term_count; term++) {
        g_auto(kinds) dice = kinds_of(term, &steps);
        g_auto(odds) explosions = explosions_of(term, &dice, &steps);
        if (steps < 0) return false;
        const int count = (int)term->count,
                  more = (int)explosions.lowest + (int)drawer.draw(drawer.context,
                                                                   (uint32_t)explosions.count,
                                                                   explosions.chances),
                  high = kept_exploding(term, more);
        draw_kept(term, dice.exploding, more, high, drawer, pool);
        draw_kept(term, dice.ending, count, po_term_kept(term, count + more) - high, drawer, pool);
    }
    return true;
}
