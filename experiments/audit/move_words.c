/* Moves in the designer's own words: "defence: go", where commands say defence.task:go. */
#include "experiments/audit/audit.h"

#include "engine/move_names.h"
#include <string.h>

typedef struct {
    const po_decision_entry *decision; /* NULL if the game does not declare the move */
    const po_field *field;
    bool is_item;
    bool shares_decision; /* with another choice */
} origin;

static origin origin_of(const po_schema *schema, const po_move_usage *move) {
    for (int i = 0; i < schema->decision_count; i++) {
        const po_decision_entry *decision = &schema->decisions[i];
        origin found = {0};
        for (int field = 0; field < decision->field_count; field++) {
            const po_naming naming = po_naming_of(schema, decision, field);
            if (naming == PO_UNNAMED) continue;
            g_autofree char *choice = po_choice_name(schema, decision, field);
            if (!g_str_equal(choice, move->choice))
                found.shares_decision = true;
            else if (naming != PO_ITEM || g_str_equal(decision->fields[field].name, move->move))
                found = (origin){decision, &decision->fields[field].field, naming == PO_ITEM,
                                 found.shares_decision};
        }
        if (found.decision) return found;
    }
    return (origin){0};
}

/* "bid: Meteor". A number is "attack: seat 7" if the help ends in "that seat", or else "attack #7".
 */
static const char *say_item(const po_audit *audit, const po_field *field) {
    const char *name = po_audit_explain(audit, field->name, NULL),
               *that = field->help ? g_strrstr(field->help, " that ") : NULL,
               *noun = that ? that + strlen(" that ") : NULL;
    if (!g_ascii_isdigit(*field->item))
        return po_audit_text(audit, "%s: %s", name, po_audit_explain(audit, field->item, NULL));
    return noun && !strchr(noun, ' ') ? po_audit_text(audit, "%s: %s %s", name, noun, field->item)
                                      : po_audit_text(audit, "%s #%s", name, field->item);
}

/* "cast: Meteor or Shockwave" for the label "cast", which those items of the field "cast" have. */
static const char *say_items_with(const po_audit *audit, origin own, const char *label) {
    const char *items = NULL;
    for (int i = 0; i < own.decision->field_count; i++) {
        const po_field *field = &own.decision->fields[i].field;
        if (!field->item || !field->labels || !g_str_equal(field->name, own.field->name)) continue;
        for (int value = field->low; value <= field->high; value++)
            if (!g_strcmp0(field->labels[value], label))
                items = items ? po_audit_text(audit, "%s or %s", items, field->item) : field->item;
    }
    return items ? po_audit_text(audit, "%s: %s", label, items) : label;
}

const char *po_audit_say_move(const po_audit *audit, const po_moves_review *review,
                              const po_move_usage *move) {
    const origin own = origin_of(&audit->plain->schema, move);
    const char *name = po_audit_explain(audit, move->move, NULL);
    if (!own.decision) return name;
    if (own.is_item) return say_item(audit, own.field);
    const char *choice = po_audit_explain(
        audit, own.shares_decision ? own.field->name : own.decision->decision.name, NULL);
    if (g_str_equal(choice, move->move)) return say_items_with(audit, own, choice);
    if (g_ascii_isdigit(*move->move)) return po_audit_text(audit, "%s %s", choice, name);
    PO_FOR_ITEMS (po_move_review, other, review->moves)
        if (!g_str_equal(other->usage->choice, move->choice))
            return po_audit_text(audit, "%s: %s", choice, name);
    return name;
}

const char *po_audit_say_card(const po_audit *audit, const po_moves_review *review,
                              const po_move_usage *move) {
    const bool is_card = !g_ascii_isdigit(*move->move) && !strchr(move->move, '.') &&
                         !strchr(move->choice, '.') && !po_audit_is_either_or(review, move);
    return is_card ? po_audit_explain(audit, move->move, NULL)
                   : po_audit_say_move(audit, review, move);
}

const char *po_audit_note_on_move(const po_audit *audit, const po_move_usage *move) {
    const origin own = origin_of(&audit->plain->schema, move);
    const char *note = po_audit_note_on(audit, own.is_item ? own.field->item : move->move);
    if (note || !own.is_item || !own.field->help) return note;
    /* A help that other items share tells how to fill in the field, and nothing of this one. */
    for (int i = 0; i < own.decision->field_count; i++) {
        const po_field *other = &own.decision->fields[i].field;
        if (other != own.field && !g_strcmp0(other->help, own.field->help)) return NULL;
    }
    return own.field->help;
}

const char *po_audit_help_on_choice(const po_audit *audit, const po_move_usage *move) {
    const origin own = origin_of(&audit->plain->schema, move);
    if (!own.decision) return NULL;
    const char *help = own.shares_decision && !own.is_item && own.field->help
                           ? own.field->help
                           : own.decision->decision.help;
    return help && *help ? help : NULL;
}

bool po_audit_is_either_or(const po_moves_review *review, const po_move_usage *move) {
    int options = 0;
    PO_FOR_ITEMS (po_move_review, other, review->moves)
        options += g_str_equal(other->usage->choice, move->choice);
    return options == 2;
}
