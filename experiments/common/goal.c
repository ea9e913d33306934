#include "experiments/common/goal.h"

#include "engine/names.h"
#include <string.h>

static const char *option_text(const void *request, const char *name) {
    return po_given_text(request, name);
}

po_status po_given_goal(const po_request *request, po_goal *goal, po_error *error) {
    if (po_goal_read(option_text, request, goal, error) == PO_OK) return PO_OK;
    return PO_REFUSE(error, "choose either --maximize or --minimize");
}

po_status po_given_goal_with_of(const po_request *request, po_goal *goal, po_error *error) {
    const char *of = po_given_text(request, "of");
    if (po_given_goal(request, goal, error) != PO_OK || (of && goal->quantity))
        return PO_REFUSE(error, "give only one of --of, --maximize and --minimize");
    if (of) goal->quantity = of;
    return PO_OK;
}

static bool belongs_to_a_seat(const po_schema *schema, const char *word) {
    g_autofree char *numbered = g_strconcat(word, ".1", NULL);
    bool per_seat = po_same_name(word, PO_OWN_WIN) && schema->layout.contest != PO_TOGETHER;
    for (const po_outcome *outcome = schema->outcomes;
         outcome < schema->outcomes + schema->outcome_count; outcome++) {
        if (po_same_name(outcome->name, word)) return false;
        per_seat |= outcome->seat == 1 && po_same_name(outcome->name, numbered);
    }
    return per_seat;
}

static char *number_words(const po_schema *schema, const char *quantity, int seat,
                          const char *ends) {
    GString *text = g_string_new(NULL);
    while (*quantity) {
        g_autofree char *word = g_strndup(quantity, MAX(strcspn(quantity, ends), 1));
        g_string_append(text, word);
        if (belongs_to_a_seat(schema, word)) g_string_append_printf(text, ".%d", seat + 1);
        quantity += strlen(word);
    }
    return g_string_free(text, false);
}

char *po_quantity_for_seat(const po_schema *schema, const char *quantity, int seat) {
    /* The table's win, spelled as the journals of stored results know it. */
    if (schema->layout.contest == PO_TOGETHER && po_same_name(quantity, PO_OWN_WIN))
        return g_strdup_printf("P(win.%d>0)", seat + 1);
    /* A name may hold a hyphen, so operators end a word only if nothing else makes sense. */
    g_autofree char *plain = number_words(schema, quantity, seat, PO_ENDS_WORD);
    g_autoptr(po_quantity) parsed = NULL;
    po_error ignored;
    if (!strpbrk(quantity, PO_OPERATORS) ||
        po_quantity_parse(schema, plain, &parsed, &ignored) == PO_OK)
        return g_steal_pointer(&plain);
    return number_words(schema, plain, seat, PO_ENDS_WORD PO_OPERATORS);
}
