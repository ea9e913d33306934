/* Puts one decision to a person, who may also look around, ask for a hint or take a move back. */
#include "cli/play/play.h"

#include "engine/names.h"
#include <string.h>
#include <unistd.h>

enum { MOVES_AT_FIRST = 40, SHORT_VIEW = 8, VIEW_WIDTH = 72, MOST_SLIPS_IN_A_PIPE = 1000 };
enum { MANY_FIELDS = 4 };

typedef enum { HELP, MOVES, VIEW, RULES, HINT, AUTO, UNDO, QUIT, NO_COMMAND } command;

static const struct {
    const char *name, *argument, *help;
} commands[NO_COMMAND] = {
    [HELP] = {"help", "", "this list; write /help where a move has a command's name"},
    [MOVES] = {"moves", "[TEXT]", "all legal moves, or those that contain the text"},
    [VIEW] = {"view", "", "all that your seat sees, in full, as an agent gets it"},
    [RULES] = {"rules", "[TEXT]", "the game's numbers and cards, or those that contain the text"},
    [HINT] = {"hint", "[N]", "each move's prospects, from N imagined games each"},
    [AUTO] = {"auto", "", "let the seat's agent make this move"},
    [UNDO] = {"undo", "", "take back your last move; the dice stay the same"},
    [QUIT] = {"quit", "", "leave the game"},
};

static command find_command(const po_question *question, const char *line, const char **argument) {
    if (play_names_value(question, line)) return NO_COMMAND;
    if (g_str_equal(line, "?")) return HELP;
    line += *line == '/';
    g_autofree char *word = g_strndup(line, strcspn(line, " "));
    *argument = line + strlen(word) + (line[strlen(word)] == ' ');
    command found = HELP;
    while (found < NO_COMMAND && !po_same_name(commands[found].name, word)) found++;
    return found < NO_COMMAND && **argument && !*commands[found].argument ? NO_COMMAND : found;
}

static void print_help(const po_question *question) {
    play_print("Type a move's name, the start of it, or its place, as in #2. Enter takes the only "
               "move.");
    if (question->decision->field_count > 1)
        play_print("This move has several fields. Give one or more values on a line, in their "
                   "order; Enter takes the lowest. FIELD=VALUE FIELD=VALUE ends the move, with the "
                   "lowest value in each other field.");
    for (command i = HELP; i < NO_COMMAND; i++)
        play_print("  %-5s %-6s  %s", commands[i].name, commands[i].argument, commands[i].help);
}

static void print_lines(const GPtrArray *lines) {
    for (unsigned i = 0; i < lines->len; i++) play_print("  %s", (const char *)lines->pdata[i]);
}

/* In a long view, short entries share a line. */
static void print_view(const GPtrArray *entries) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (unsigned i = 0; i < entries->len; i++) {
        const char *entry = entries->pdata[i];
        if (line->len && (entries->len <= SHORT_VIEW || line->len + strlen(entry) > VIEW_WIDTH)) {
            play_print("  %s", line->str);
            g_string_truncate(line, 0);
        }
        g_string_append_printf(line, "%s%s", line->len ? ";  " : "", entry);
    }
    if (line->len) play_print("  %s", line->str);
}

static void print_heading(const po_question *question) {
    const po_schema *schema = question->schema;
    const po_decision *decision = &question->decision->decision;
    const bool has_help = decision->help && *decision->help;
    g_autofree char *role =
        schema->role_count
            ? g_strdup_printf(" (%s)", schema->roles[po_state_role(&question->state)].name)
            : g_strdup("");
    play_print("%s", "");
    play_print("Seat %d%s to choose %s%s%s", question->state.turn + 1, role, decision->name,
               has_help ? ": " : "", has_help ? decision->help : "");
    if (!question->words) print_view(question->view);
    for (char **line = question->words; line && *line; line++) play_print("  %s", *line);
}

static void print_moves(const po_question *question, const char *part, unsigned most) {
    g_autofree char *legal = po_question_list(question, part, most);
    const char *advice = g_str_has_suffix(legal, " more") ? "; 'moves [TEXT]' lists them" : "";
    if (question->decision->field_count == 1 || question->next.field < 0) {
        play_print("Moves: %s%s", legal, advice);
        return;
    }
    if (question->next.low == question->next.high) {
        play_print("There is only one move; Enter takes it.");
        return;
    }
    const char *help = question->decision->fields[question->next.field].field.help;
    const bool has_help = help && *help && g_strcmp0(help, question->decision->decision.help) != 0;
    play_print("%s%s%s%s: %s%s", po_question_field_name(question), has_help ? " (" : "",
               has_help ? help : "", has_help ? ")" : "", legal, advice);
}

/* Neither a move nor a command: perhaps a command with a slip in it. */
static void print_refusal(const char *line, const po_error *error) {
    po_suggestion suggestion = {.typed = line};
    for (command i = HELP; i < NO_COMMAND; i++) po_suggestion_add(&suggestion, commands[i].name);
    if (*line && suggestion.nearest[0] && !strstr(error->message, "did you mean"))
        play_print("'%s' is no legal move; did you mean the command '%s'?", line,
                   suggestion.nearest);
    else
        play_print("%s", error->message);
}

typedef struct {
    po_question *question;
    const po_chosen_game *game;
    int first_chosen; /* the fields that were filled in before any typing */
    int slips;
} dialogue;

static po_status take_move(dialogue *talk, const char *line, po_error *error) {
    const po_status status = play_take_text(talk->question, line, error);
    if (status == PO_OK && talk->question->next.field >= 0)
        print_moves(talk->question, NULL, MOVES_AT_FIRST);
    if (status != PO_BAD_INPUT) return status;
    print_refusal(line, error);
    if (isatty(STDIN_FILENO) || ++talk->slips < MOST_SLIPS_IN_A_PIPE) return PO_OK;
    return PO_REFUSE(error, "%d lines of the input were no legal move", talk->slips);
}

/* The commands that leave the decision open. */
static po_status obey(dialogue *talk, command wish, const char *argument, po_error *error) {
    po_question *question = talk->question;
    if (wish == HELP) print_help(question);
    if (wish == MOVES) print_moves(question, *argument ? argument : NULL, PO_MOST_LABELS);
    if (wish == VIEW) print_lines(question->full_view);
    if (wish == RULES) play_print_rules(talk->game->scenario, argument);
    if (wish == HINT && play_hint(question, talk->game, argument, error) != PO_OK)
        play_print("No hint: %s", error->message);
    if (wish != UNDO) return PO_OK;
    play_print(question->chosen > talk->first_chosen ? "The move begins again."
                                                     : "There is no move to take back.");
    PO_TRY(play_first_field(question, error));
    print_moves(question, NULL, MOVES_AT_FIRST);
    return PO_OK;
}

play_outcome play_ask(po_question *question, const po_chosen_game *game, bool can_undo,
                      po_error *error) {
    if (play_first_field(question, error) != PO_OK) return PLAY_FAILED;
    dialogue talk = {question, game, question->chosen};
    print_heading(question);
    if (question->decision->field_count > MANY_FIELDS && question->next.low < question->next.high)
        play_print(
            "Answer field by field (Enter takes the lowest), or all at once: FIELD=VALUE ...");
    if (question->next.field >= 0) print_moves(question, NULL, MOVES_AT_FIRST);
    while (question->next.field >= 0) {
        g_autofree char *line = play_read_line("", game->host);
        const char *argument = "";
        const command wish = line ? find_command(question, line, &argument) : QUIT;
        if (wish == QUIT) return PLAY_QUIT;
        if (wish == AUTO) return PLAY_AUTO;
        if (wish == UNDO && can_undo && question->chosen == talk.first_chosen) return PLAY_UNDO;
        if ((wish == NO_COMMAND ? take_move(&talk, line, error)
                                : obey(&talk, wish, argument, error)) != PO_OK)
            return PLAY_FAILED;
    }
    return PLAY_MOVED;
}
