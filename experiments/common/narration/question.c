#include "experiments/common/narration/question.h"

#include "engine/page.h"
#include "engine/play/stage.h"
#include <string.h>

enum { SHORT_LIST = 4 };

void po_question_init(po_question *question, const po_scenario *scenario) {
    *question = (po_question){&scenario->schema,
                              .view = g_ptr_array_new_with_free_func(g_free),
                              .full_view = g_ptr_array_new_with_free_func(g_free),
                              .listed = g_ptr_array_new_with_free_func(g_free),
                              .move = g_new0(int32_t, po_move_width(&scenario->schema)),
                              .values = g_array_new(false, false, sizeof(int32_t)),
                              .names = g_ptr_array_new_with_free_func(g_free)};
}

void po_question_release(po_question *question) {
    g_ptr_array_unref(question->view);
    g_ptr_array_unref(question->full_view);
    g_ptr_array_unref(question->listed);
    g_ptr_array_unref(question->names);
    g_array_unref(question->values);
    g_strfreev(question->words);
    g_free(question->move);
    free(question->next.only.at);
}

void po_question_note(po_question *question, int place, const char *brief, const char *full) {
    g_ptr_array_add(place ? question->listed : question->view, g_utf8_make_valid(brief, -1));
    if (place) return;
    g_autofree char *name = g_strndup(full, strcspn(full, ":"));
    const int number = po_find_observation(question->schema, name);
    const char *help = number < 0 ? NULL : question->schema->observations[number].help;
    g_autofree char *line =
        help && *help ? g_strdup_printf("%s  (%s)", full, help) : g_strdup(full);
    g_ptr_array_add(question->full_view, g_utf8_make_valid(line, -1));
}

static void note_observation(po_question *question, int number) {
    const po_observation *seen = &question->schema->observations[number];
    if (po_state_observe(&question->state, number, 0) == PO_NOT_SHOWN) return;
    g_autoptr(GString) line = g_string_new(seen->name);
    const int32_t first = po_state_observe(&question->state, number, 0);
    bool are_equal = seen->count > SHORT_LIST;
    for (int i = 1; i < seen->count; i++)
        are_equal &= po_state_observe(&question->state, number, i) == first;
    g_string_append_printf(line, ": %s%d", are_equal ? "all " : "", first);
    for (int i = 1; !are_equal && i < seen->count; i++)
        g_string_append_printf(line, " %d", po_state_observe(&question->state, number, i));
    po_question_note(question, 0, line->str, line->str);
}

void po_question_begin(po_question *question, const po_turn *turn) {
    question->state = (po_state){0};
    po_turn_next_state(turn, &question->state);
    question->decision = &question->schema->decisions[po_state_decision(&question->state)];
    question->chosen = 0;
    memset(question->move, 0, po_move_width(question->schema) * sizeof *question->move);
    g_strfreev(question->words);
    question->words = po_view_in_words(turn->stage->scenario, turn->ask);
    if (question->view->len > 0) return;
    for (int number = 0; number < question->schema->observation_count; number++)
        note_observation(question, number);
}

void po_question_end(po_question *question) {
    g_ptr_array_set_size(question->view, 0);
    g_ptr_array_set_size(question->full_view, 0);
    g_ptr_array_set_size(question->listed, 0);
}

static char *name_of(const po_question *question, const po_field *field, int32_t value) {
    const char *name = question->listed->len
                           ? question->listed->pdata[value - 1]
                           : po_field_label(field, po_state_role(&question->state), value);
    return name ? g_utf8_make_valid(name, -1) : g_strdup_printf("%d", value);
}

po_status po_question_next_field(po_question *question, po_error *error) {
    po_field_values *next = &question->next;
    g_array_set_size(question->values, 0);
    g_ptr_array_set_size(question->names, 0);
    PO_TRY(po_state_next_field(&question->state, question->move, question->chosen, next, error));
    if (next->field < 0) return PO_OK;
    const po_field *field = &question->decision->fields[next->field].field;
    if (next->only.count)
        g_array_append_vals(question->values, next->only.at, (unsigned)next->only.count);
    else if (field->labels || question->listed->len)
        for (int32_t value = next->low; value <= next->high; value++)
            g_array_append_val(question->values, value);
    for (unsigned i = 0; i < question->values->len; i++)
        g_ptr_array_add(question->names,
                        name_of(question, field, g_array_index(question->values, int32_t, i)));
    return PO_OK;
}

const char *po_question_field_name(const po_question *question) {
    return question->next.field < 0 ? "" : question->decision->fields[question->next.field].name;
}

static void append_run(GString *text, int64_t first, int64_t last) {
    g_string_append_printf(text, "%s%" G_GINT64_FORMAT, text->len ? ", " : "", first);
    if (last > first)
        g_string_append_printf(text, "%s%" G_GINT64_FORMAT, last > first + 1 ? " to " : ", ", last);
}

/* False unless all the names are whole numbers. */
static bool append_numbers(GString *text, const GPtrArray *names) {
    gint64 first = 0, last = 0, number = 0;
    for (unsigned i = 0; i < names->len; i++, last = number) {
        if (!g_ascii_string_to_signed(names->pdata[i], 10, INT32_MIN, INT32_MAX, &number, NULL))
            return false;
        if (i > 0 && number != last + 1) append_run(text, first, last);
        if (i == 0 || number != last + 1) first = number;
    }
    append_run(text, first, last);
    return true;
}

static bool contains(const char *name, const char *part) {
    g_autofree char *whole = g_utf8_casefold(name, -1), *wanted = g_utf8_casefold(part, -1);
    return strstr(whole, wanted) != NULL;
}

char *po_question_list(const po_question *question, const char *part, unsigned most) {
    GString *text = g_string_new(NULL);
    const GPtrArray *names = question->names;
    if (names->len == 0) append_run(text, question->next.low, question->next.high);
    if (names->len == 0 || append_numbers(text, names)) return g_string_free(text, false);
    g_string_truncate(text, 0);
    unsigned found = 0;
    for (unsigned i = 0; i < names->len; i++)
        if ((!part || contains(names->pdata[i], part)) && found++ < most)
            g_string_append_printf(text, "%s#%u %s", text->len ? ", " : "", i + 1,
                                   (const char *)names->pdata[i]);
    if (found > most) g_string_append_printf(text, " and %u more", found - most);
    return g_string_free(found ? text : g_string_append(text, "none"), false);
}

json_t *po_question_json(const po_question *question) {
    if (question->names->len == 0)
        return PO_OBJECT("low", question->next.low, "high", question->next.high);
    json_t *names = json_array();
    for (unsigned i = 0; i < question->names->len; i++)
        json_array_append_new(names, po_json_text(question->names->pdata[i]));
    return names;
}

char *po_question_move_name(const po_question *question, const int32_t *move) {
    const po_decision_entry *decision = question->decision;
    if (decision->field_count == 1) return name_of(question, &decision->fields->field, *move);
    g_autofree char *name = po_move_name(decision, po_state_role(&question->state), move);
    /* That leaves out each 0, but the first label of the field in hand is a choice like any other.
     */
    const int field = question->next.field;
    if (field < 0 || move[field] != 0 || !decision->fields[field].field.labels)
        return g_steal_pointer(&name);
    g_autofree char *label = name_of(question, &decision->fields[field].field, 0);
    bool has_more = false;
    for (int other = 0; other < decision->field_count; other++) has_more |= move[other] != 0;
    return g_strdup_printf("%s=%s%s%s", decision->fields[field].name, label, has_more ? " " : "",
                           has_more ? name : "");
}
