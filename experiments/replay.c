/* Narrates one game, which it finds by its index or by a condition. */
#include "engine/play/stage.h"
#include "engine/text.h"
#include "experiments/common/narration/chosen_game.h"
#include "experiments/common/narration/question.h"
#include <inttypes.h>

typedef struct {
    GString *text;
    json_t *answer;
    po_question question;
} replaying;

/* A script's words must not steer the terminal. */
static void tell(void *context, const char *line) {
    replaying *replay = context;
    g_autofree char *valid = g_utf8_make_valid(line, -1);
    json_array_append_new(json_object_get(replay->answer, "narration"), json_string(valid));
    g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
    for (char **own = lines; *own; own++) po_sanitize(*own);
    g_autofree char *shown = g_strjoinv("\n", lines);
    g_string_append_printf(replay->text, "%s\n", shown);
}

static void show(void *context, int place, const char *brief, const char *full) {
    po_question_note(&((replaying *)context)->question, place, brief, full);
}

/* Before the agent moves, and so only for the first field. */
static po_answering list_moves(void *context, const po_turn *turn) {
    replaying *replay = context;
    po_question *question = &replay->question;
    po_error error;
    po_question_begin(question, turn);
    if (po_question_next_field(question, &error) != PO_OK) return PO_ABANDONED;
    json_t *moves = json_object_get(replay->answer, "moves");
    g_autofree char *legal = po_question_list(question, NULL, PO_MOST_LABELS);
    g_autofree char *line = g_strdup_printf(
        "[Move %zu: seat %d, %s%s%s: %s]", json_array_size(moves) + 1, question->state.turn + 1,
        question->decision->decision.name, question->decision->field_count > 1 ? ", first " : "",
        question->decision->field_count > 1 ? po_question_field_name(question) : "", legal);
    tell(replay, line);
    json_array_append_new(
        moves, PO_OBJECT("move", json_array_size(moves) + 1, "seat", question->state.turn + 1,
                         "decision", question->decision->decision.name, "field",
                         po_question_field_name(question), "legal", po_question_json(question)));
    return PO_AGENT_ANSWERS;
}

/* What a later field may hold depends on the earlier ones, so this follows the move that was made.
 */
static void list_later_fields(replaying *replay, const po_turn *turn) {
    po_question *question = &replay->question;
    const po_kernels *kernels = turn->stage->kernels;
    const json_t *moves = json_object_get(replay->answer, "moves");
    json_t *later = json_array();
    PO_SET(json_array_get(moves, json_array_size(moves) - 1), "later_fields", later);
    po_error error;
    while (question->next.field >= 0) {
        const int field = question->next.field;
        question->move[field] = po_lane_get(kernels, po_column_at(kernels, turn->move, field), 0);
        question->chosen++;
        if (po_question_next_field(question, &error) != PO_OK || question->next.field < 0) break;
        const char *name = po_question_field_name(question);
        json_array_append_new(later, PO_OBJECT("field", name, "legal", po_question_json(question)));
        if (question->next.low == question->next.high) continue;
        g_autofree char *legal = po_question_list(question, NULL, PO_MOST_LABELS),
                        *line = g_strdup_printf("[  then %s: %s]", name, legal);
        tell(replay, line);
    }
}

static void end_move(void *context, const po_turn *turn) {
    replaying *replay = context;
    if (!turn->stage->failed && replay->question.decision->field_count > 1)
        list_later_fields(replay, turn);
    po_question_end(&replay->question);
}

static po_status run_replay(const po_request *request, const po_host *host, po_reply *reply,
                            po_error *error) {
    g_auto(po_chosen_game) game = {0};
    PO_TRY(po_choose_game(request, host, &game, error));
    g_autofree char *seed = g_strdup_printf("%" PRIu64, game.seed),
                    *heading = po_chosen_game_heading(&game);
    reply->record = po_record_create("replay", "Game %" PRIu64, game.index);
    replaying replay = {g_string_append(g_string_new(heading), "\n\n"), reply->record->answer};
    json_t *index = game.index <= INT64_MAX ? json_integer((json_int_t)game.index)
                                            : json_sprintf("%" PRIu64, game.index);
    PO_SET(replay.answer, "game", game.scenario->game->name, "seed", seed, "index", index,
           "narration", json_array());
    static const po_attendant lister = {show, list_moves, end_move};
    const po_narrator narrator = {tell, &replay, po_given(request, "moves") ? &lister : NULL};
    if (narrator.attendant) PO_SET(replay.answer, "moves", json_array());
    po_question_init(&replay.question, game.scenario);
    json_auto_t *values = json_object();
    const po_status status = po_narrate_game(&game, narrator, replay.text, values, error);
    if (status == PO_OK) json_object_set(replay.answer, "values", values);
    po_question_release(&replay.question);
    reply->text = g_string_free(replay.text, false);
    return status;
}

const po_command po_replay_command = {
    .name = "replay",
    .summary = "narrate one game, chosen by its index or by a condition",
    .details = "The same scenario, seed and index always give the same game. For a file that "
               "varied the game or the agents, --set and --agent pick the variant.",
    .examples =
        "playout replay fight.h5 --game 4711\nplayout replay fight.h5 --find 'rounds<2'\nplayout "
        "replay dragonslayer --agent random --seed 7 --find 'instant_wins and fights=1'",
    .groups = PO_OPTIONS_RULES | PO_OPTIONS_SEATS | PO_OPTIONS_SEED | PO_OPTIONS_MACHINE,
    .options = (const po_option[]){PO_CHOSEN_GAME_OPTIONS,
                                   {"moves", PO_TAKES_NOTHING, NULL,
                                    "number the decisions, and list their legal moves"},
                                   {"json", PO_TAKES_NOTHING, NULL, "print JSON"},
                                   {0}},
    .act = run_replay,
};
