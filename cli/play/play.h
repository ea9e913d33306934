/* The parts of `play`, which talks with a person over standard input and output. */
#ifndef CLI_PLAY_PLAY_H
#define CLI_PLAY_PLAY_H

#include "experiments/common/narration/chosen_game.h"
#include "experiments/common/narration/question.h"

/* console.c */

/* One line or paragraph, made printable. Its later lines are indented. */
void play_print(const char *format, ...) PO_PRINTF(1, 2);
/* The next line without its outer blanks, to g_free. NULL at the end, or after an interrupt. */
char *play_read_line(const char *prompt, const po_host *host);

/* typing.c: each leaves the question as it was if it refuses the text. */

/* Whether the text is the very name of a legal value of the next field. */
bool play_names_value(const po_question *question, const char *text);
/* Fills in one field, several, or the rest of the move, and then each that leaves no choice. */
po_status play_take_text(po_question *question, const char *text, po_error *error);
/* Moves on to the next field that leaves a choice. A move that leaves none is still asked for. */
po_status play_first_field(po_question *question, po_error *error);

/* dialogue.c */

typedef enum { PLAY_MOVED, PLAY_AUTO, PLAY_UNDO, PLAY_QUIT, PLAY_FAILED } play_outcome;

/* Asks until the question's move is complete, or the person wants something else. */
play_outcome play_ask(po_question *question, const po_chosen_game *game, bool can_undo,
                      po_error *error);

/* rules.c: the parameters and the rows of the tables that contain `part`, which may be "". */
void play_print_rules(const po_scenario *scenario, const char *part);

/* hint.c: `effort` is a number of imagined games as typed, or "". */
po_status play_hint(const po_question *question, const po_chosen_game *game, const char *effort,
                    po_error *error);

#endif
