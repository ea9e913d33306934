/* From what a person types to the fields of a move. */
#include "cli/play/play.h"

#include "engine/names.h"
#include "engine/text.h"
#include <string.h>

enum { MOVES_IN_A_MESSAGE = 12 };

/* Lower case, with a blank for each run of punctuation, so that "7 8" is "{7, 8}". To g_free. */
static char *plain_spelling(const char *text) {
    GString *plain = g_string_new(NULL);
    while (*text) {
        const gunichar character = po_narrow_character(po_next_character(&text));
        if (character > 127 || !strchr("{}(),= ", (int)character))
            g_string_append_unichar(plain, g_unichar_tolower(character));
        else if (plain->len && plain->str[plain->len - 1] != ' ')
            g_string_append_c(plain, ' ');
    }
    return g_strchomp(g_string_free(plain, false));
}

static bool is_identical(const char *name, const char *typed) {
    return g_str_equal(name, typed);
}

static bool is_spelled(const char *name, const char *typed) {
    g_autofree char *whole = plain_spelling(name), *plain = plain_spelling(typed);
    return *plain && g_str_equal(whole, plain);
}

/* A card that is shown with its fields. */
static bool is_called(const char *name, const char *typed) {
    const char *fields = strstr(name, " {");
    g_autofree char *head = fields ? g_strndup(name, (size_t)(fields - name)) : NULL;
    return head && is_spelled(head, typed);
}

/* 1 is not short for 10. */
static bool is_begun(const char *name, const char *typed) {
    g_autofree char *whole = plain_spelling(name), *plain = plain_spelling(typed);
    const size_t length = strlen(plain);
    return length && g_str_has_prefix(whole, plain) && !g_ascii_isdigit(plain[length - 1]);
}

/* The name from its first digit on, or "". The fields that a card is shown with are no part of it.
 */
static const char *from_first_digit(const char *name) {
    const char *digit = name + strcspn(name, "0123456789"), *fields = strstr(name, " {");
    return fields && digit > fields ? "" : digit;
}

/* 8 for "d8", or for "at seat 8". */
static bool is_numbered(const char *name, const char *typed) {
    const char *digit = from_first_digit(name);
    return *digit && digit > name && digit[-1] != '-' && g_str_equal(digit, typed);
}

enum { NO_MATCH = -1, SEVERAL = -2 };

/* Of moves with the same name, it gives the first. */
static int find_name(const GPtrArray *names, const char *typed,
                     bool (*fits)(const char *name, const char *typed)) {
    int found = NO_MATCH;
    for (int i = 0; i < (int)names->len; i++) {
        if (!fits(names->pdata[i], typed)) continue;
        if (found == NO_MATCH) found = i;
        if (!g_str_equal(names->pdata[found], names->pdata[i])) return SEVERAL;
    }
    return found;
}

static int find_whole_name(const GPtrArray *names, const char *typed) {
    int found = find_name(names, typed, is_identical);
    if (found == NO_MATCH) found = find_name(names, typed, is_spelled);
    return found == NO_MATCH ? find_name(names, typed, is_called) : found;
}

bool play_names_value(const po_question *question, const char *text) {
    return find_whole_name(question->names, text) != NO_MATCH;
}

/* "#2", or "2" where no move could be meant by that. */
static int find_place(const GPtrArray *names, const char *typed) {
    for (unsigned i = 0; *typed != '#' && i < names->len; i++)
        if (*from_first_digit(names->pdata[i])) return NO_MATCH;
    g_autofree char *digits = plain_spelling(typed + (*typed == '#'));
    guint64 place = 0;
    return g_ascii_string_to_unsigned(digits, 10, 1, names->len, &place, NULL) ? (int)place - 1
                                                                               : NO_MATCH;
}

static bool is_label(const po_question *question, const char *typed) {
    const po_field *field = &question->decision->fields[question->next.field].field;
    for (int value = 0; field->labels && value <= field->high; value++) {
        const char *label = po_field_label(field, po_state_role(&question->state), value);
        if (label && po_same_name(label, typed)) return true;
    }
    return false;
}

static po_status refuse_value(const po_question *question, const char *typed, po_error *error) {
    po_suggestion suggestion = {.typed = typed};
    for (unsigned i = 0; i < question->names->len; i++) {
        const char *name = question->names->pdata[i], *fields = strstr(name, " {");
        g_autofree char *head = g_strndup(name, fields ? (size_t)(fields - name) : strlen(name));
        if (!g_ascii_isdigit(*typed) && !is_label(question, typed))
            po_suggestion_add(&suggestion, head);
    }
    if (suggestion.nearest[0])
        return PO_REFUSE(error, "'%s' is no legal move; did you mean '%s'?", typed,
                         suggestion.nearest);
    g_autofree char *legal = po_question_list(question, NULL, MOVES_IN_A_MESSAGE);
    return PO_REFUSE(
        error, "'%s' is not legal now; %s may be %s", typed,
        question->decision->field_count > 1 ? po_question_field_name(question) : "the move", legal);
}

static po_status read_value(const po_question *question, const char *typed, int32_t *value,
                            po_error *error) {
    const GPtrArray *names = question->names;
    if (names->len == 0) {
        g_autofree char *digits = plain_spelling(typed);
        gint64 number = 0;
        if (!g_ascii_string_to_signed(digits, 10, question->next.low, question->next.high, &number,
                                      NULL))
            return refuse_value(question, typed, error);
        *value = (int32_t)number;
        return PO_OK;
    }
    int found = find_whole_name(names, typed);
    if (found == NO_MATCH) found = find_place(names, typed);
    if (found == NO_MATCH && *typed) found = find_name(names, typed, is_numbered);
    if (found == NO_MATCH && !is_label(question, typed)) found = find_name(names, typed, is_begun);
    if (found == NO_MATCH) return refuse_value(question, typed, error);
    if (found == SEVERAL) {
        g_autofree char *meant = po_question_list(question, typed, MOVES_IN_A_MESSAGE);
        return PO_REFUSE(error, "'%s' could be %s", typed, meant);
    }
    *value = g_array_index(question->values, int32_t, found);
    return PO_OK;
}

/* NULL stands for the lowest legal value. */
static po_status take_field(po_question *question, const char *typed, po_error *error) {
    if (question->next.field < 0) return PO_REFUSE(error, "that is more than the move has fields");
    int32_t value = question->next.low;
    if (typed) PO_TRY(read_value(question, typed, &value, error));
    question->move[question->next.field] = value;
    question->chosen++;
    return po_question_next_field(question, error);
}

static po_status take_forced_fields(po_question *question, po_error *error) {
    while (question->next.field >= 0 && question->next.low == question->next.high)
        PO_TRY(take_field(question, NULL, error));
    return PO_OK;
}

static po_status go_back(po_question *question, int chosen, const int32_t *move, po_error *error) {
    question->chosen = chosen;
    for (size_t field = 0; field < po_move_width(question->schema); field++)
        question->move[field] = move ? move[field] : 0;
    return po_question_next_field(question, error);
}

po_status play_first_field(po_question *question, po_error *error) {
    PO_TRY(go_back(question, 0, NULL, error));
    PO_TRY(take_forced_fields(question, error));
    return question->next.field < 0 ? go_back(question, 0, NULL, error) : PO_OK;
}

static po_status refuse_field(const po_question *question, const char *name, po_error *error) {
    po_suggestion suggestion = {.typed = name};
    for (int field = 0; field < question->decision->field_count; field++) {
        if (po_same_name(question->decision->fields[field].name, name))
            return PO_REFUSE(error, "%s is chosen already, or leaves no choice now", name);
        po_suggestion_add(&suggestion, question->decision->fields[field].name);
    }
    return po_refuse_unknown(&suggestion, "field", NULL, error);
}

/* FIELD=VALUE FIELD=VALUE, where names and values may have blanks. */
static po_status take_pairs(po_question *question, const char *text, po_error *error) {
    g_autoptr(GHashTable) unused = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) parts = g_strsplit(text, "=", -1);
    const char *name = parts[0];
    for (char **part = parts + 1; *part; part++) {
        char *end = *part + strlen(g_strstrip(*part)), *next = end;
        /* The longest name of a field that ends this part begins the next pair. */
        for (char *at = end; part[1] && at > *part; at--)
            if (at[-1] == ' ' || at[-1] == ',')
                for (int field = 0; field < question->decision->field_count; field++)
                    if (next == end || po_same_name(question->decision->fields[field].name, at))
                        next = at;
        g_autofree char *key = g_strstrip(g_strdup(name)),
                        *value = g_strdelimit(g_strndup(*part, (size_t)(next - *part)), ",", ' ');
        if (!g_hash_table_insert(unused, g_utf8_casefold(key, -1), g_strdup(g_strstrip(value))))
            return PO_REFUSE(error, "%s is given twice", key);
        name = next;
    }
    while (question->next.field >= 0) {
        g_autofree char *key = g_utf8_casefold(po_question_field_name(question), -1);
        PO_TRY(take_field(question, g_hash_table_lookup(unused, key), error));
        g_hash_table_remove(unused, key);
    }
    g_autoptr(GList) left = g_hash_table_get_keys(unused);
    return left ? refuse_field(question, left->data, error) : PO_OK;
}

static po_status take_words(po_question *question, const char *text, po_error *error) {
    const bool has_fields = question->decision->field_count > 1;
    if (!*text && !has_fields && question->next.low < question->next.high)
        return PO_REFUSE(error, "type a move, or help");
    if (!*text) return take_field(question, NULL, error);
    if (!has_fields || play_names_value(question, text)) return take_field(question, text, error);
    if (strchr(text, '=')) return take_pairs(question, text, error);
    g_auto(GStrv) words = g_strsplit_set(text, " ,", -1);
    for (char **word = words; *word; word++)
        if (**word) PO_TRY(take_field(question, *word, error));
    return PO_OK;
}

po_status play_take_text(po_question *question, const char *text, po_error *error) {
    const int chosen = question->chosen;
    g_autofree int32_t *before =
        g_memdup2(question->move, po_move_width(question->schema) * sizeof *question->move);
    const po_status status = take_words(question, text, error);
    if (status == PO_OK) return take_forced_fields(question, error);
    PO_TRY(go_back(question, chosen, before, error));
    return status;
}
