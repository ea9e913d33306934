/* A decision of a narrated game as people read it: the seat's view, and its moves by name. */
#ifndef EXPERIMENTS_COMMON_NARRATION_QUESTION_H
#define EXPERIMENTS_COMMON_NARRATION_QUESTION_H

#include "analysis/datum.h"
#include "engine/state/state.h"

typedef struct {
    const po_schema *schema;
    po_state state;
    const po_decision_entry *decision;
    GPtrArray *view, *full_view; /* lines */
    char **words;                /* the view as the game words it, or NULL */
    GPtrArray *listed;           /* a script's own list of moves */

    int32_t *move; /* so far */
    int chosen;    /* fields */
    po_field_values next;
    /* The legal values of the next field, and their names; both empty for a range of numbers. */
    GArray *values;
    GPtrArray *names;
} po_question;

void po_question_init(po_question *question, const po_scenario *scenario);
void po_question_release(po_question *question);

/* For a po_attendant: these take what its `show` and `decide` are given, and forget it again. */
void po_question_note(po_question *question, int place, const char *brief, const char *full);
void po_question_begin(po_question *question, const po_turn *turn);
void po_question_end(po_question *question);

/* Finds `next`, after the `chosen` fields of `move`. */
po_status po_question_next_field(po_question *question, po_error *error);
const char *po_question_field_name(const po_question *question);

/* The next field's legal values, to g_free: "0 to 3, 7", or "#1 roll, #2 hold". Of names it gives
 * at most `most`, and only those that contain `part` unless that is NULL. */
char *po_question_list(const po_question *question, const char *part, unsigned most);
/* The same as an array of names, or {"low": ..., "high": ...}. */
json_t *po_question_json(const po_question *question);

/* A whole move, to g_free. */
char *po_question_move_name(const po_question *question, const int32_t *move);

#endif
