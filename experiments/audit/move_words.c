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

const char *po_audit_say_move(const po_audit *audit, const po_moves_review *review,
                              const po_move_usage *move) {
    const origin own = origin_of(&audit->plain->schema, move);
    if (!own.decision) return move->move;
    if (own.is_item)
        return po_audit_text(audit, g_ascii_isdigit(*own.field->item) ? "%s #%s" : "%s: %s",
                             po_audit_explain(audit, own.field->name, NULL), own.field->item);
    const char *choice = po_audit_explain(
        audit, own.shares_decision ? own.field->name : own.decision->decision.name, NULL);
    if (g_str_equal(choice, move->move)) return choice;
    if (g_ascii_isdigit(*move->move)) return po_audit_text(audit, "%s %s", choice, move->move);
    PO_FOR_ITEMS (po_move_review, other, review->moves)
        if (!g_str_equal(other->usage->choice, move->choice))
            return po_audit_text(audit, "%s: %s", choice, move->move);
    return move->move;
}

const char *po_audit_say_card(const po_audit *audit, const po_moves_review *review,
                              const po_move_usage *move) {
    const bool is_card = !g_ascii_isdigit(*move->move) && !strchr(move->move, '.') &&
                         !strchr(move->choice, '.') && !po_audit_is_either_or(review, move);
    return is_card ? move->move : po_audit_say_move(audit, review, move);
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
