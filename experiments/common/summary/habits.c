/* Findings about the options that dominate a choice, or go unused. */
#include "experiments/common/summary/choices.h"

#include <math.h>

enum { MOST_REMARKS = 5, MOST_NAMED = 6, ENOUGH_CHOICES = 1000 };
static const double DOMINANT_SHARE = 0.9;

static double share_of(const po_choice *c, int option) {
    return (double)c->totals[option] / (double)c->all;
}

/* Among many options each is rare, so it takes more choices to judge them. */
static double crowding(const po_choice *c) {
    return fmax(1, (double)c->options / PO_FEW_OPTIONS);
}

/* "always choose 'keep'", to g_free; NULL if no option dominates where there is a choice. */
static char *say_favourite(const po_choice *c, const po_offers *offers) {
    for (int option = 0; option < c->options; option++) {
        const double open = (double)offers->options[option].open;
        if (share_of(c, option) < DOMINANT_SHARE || open == 0 ||
            (double)offers->options[option].taken < DOMINANT_SHARE * open)
            continue;
        g_autofree char *name = po_choice_option_name(c->entry, c->role, option);
        if (c->totals[option] == c->all) return g_strdup_printf("always choose '%s'", name);
        return g_strdup_printf(
            "nearly always (%s) choose '%s'",
            po_say_fixed(fmin(share_of(c, option), 0.999), 1, PO_HINT_PERCENT).text, name);
    }
    return NULL;
}

typedef enum { USED, NEVER_OFFERED, NEVER_TAKEN, HARDLY_TAKEN, NEVER_PLAYED } usage;

static usage usage_of(const po_choice *c, const po_offers *offers, int option) {
    const uint64_t open = offers->options[option].open;
    if (c->totals[option] == 0)
        return offers->asked == 0              ? NEVER_PLAYED
               : offers->options[option].legal ? NEVER_TAKEN
                                               : NEVER_OFFERED;
    const double share_open = (double)open / (double)MAX(offers->asked, 1);
    return open >= PO_ENOUGH_OFFERS &&
                   share_of(c, option) * crowding(c) < PO_UNUSED_SHARE * share_open
               ? HARDLY_TAKEN
               : USED;
}

/* "'left' or 'back'", to g_free; NULL if no option is used so. */
static char *say_options(const po_choice *c, const po_offers *offers, usage wanted) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (int option = 0; option < c->options; option++) {
        g_autofree char *name = po_choice_option_name(c->entry, c->role, option);
        if (usage_of(c, offers, option) == wanted)
            g_ptr_array_add(names, g_strdup_printf("'%s'", name));
    }
    if (names->len == 0) return NULL;
    g_autofree char *list = po_say_list(names, MOST_NAMED);
    return g_strconcat(names->len > 1 ? "any of " : "", list, NULL);
}

/* Takes over `what`, which may be NULL. */
static void tell(po_choice_report *out, const po_choice *c, const char *before, char *what,
                 const char *after) {
    if (!what) return;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "In the decision '%s'", c->decision->decision.name);
    if (po_choice_role_name(out, c))
        g_string_append_printf(text, " as %s", po_choice_role_name(out, c));
    g_string_append_printf(text, ", %s %s", before, what);
    if (!po_choice_is_its_decision(c))
        g_string_append_printf(text, " as the '%s'", c->entry->field.name);
    po_record_finding(out->summary->record, PO_TONE_NEUTRAL, "%s%s.", text->str, after);
    out->remarks++;
    g_free(what);
}

static bool stands_out(const po_choice *c) {
    bool any = false;
    for (int option = 0; option < c->options; option++)
        any |= share_of(c, option) >= DOMINANT_SHARE || share_of(c, option) < PO_UNUSED_SHARE;
    return any;
}

/* A move that was not on offer says nothing of the agents. The sample can prove that a move is
 * offered, but not that it never is. */
bool po_remark_on_choice(po_choice_report *out, const po_choice *c) {
    if ((double)c->all < ENOUGH_CHOICES * crowding(c) || c->options < 2 ||
        out->remarks >= MOST_REMARKS || !stands_out(c))
        return false;
    const po_sample *sample = po_summary_sample(out->summary);
    g_autofree const po_offers *offers = po_choice_offers(out, c, sample);
    const int earlier = out->remarks;
    tell(out, c, "these agents", say_favourite(c, offers), "");
    if (out->remarks == earlier) {
        tell(out, c, "these agents never choose", say_options(c, offers, NEVER_TAKEN),
             ", though they could");
        tell(out, c, "these agents hardly ever choose", say_options(c, offers, HARDLY_TAKEN),
             ", though they could");
    }
    g_autofree char *proof =
        g_strdup_printf(" in the first %s, and no seat played that in any game counted",
                        po_say_count(sample ? (int64_t)sample->games : 0, "game").text);
    tell(out, c, "the rules never offered", say_options(c, offers, NEVER_OFFERED), proof);
    tell(out, c, "no seat played", say_options(c, offers, NEVER_PLAYED),
         "; whether it is ever offered is not known");
    return out->remarks > earlier;
}
