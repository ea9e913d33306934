/* A person takes a seat. A game is a function of its dice and moves, so going back is playing it
 * again from the start. See docs/play.md. */
#include "cli/play/play.h"

#include "engine/names.h"
#include <stdio.h>
#include <unistd.h>

typedef struct {
    int seat;
    bool was_asked, by_hand; /* the person was asked, and did not leave it to the agent */
} logged_move;

typedef struct {
    po_chosen_game game;
    po_question question;
    unsigned seats;  /* the person's */
    uint64_t first;  /* the first move that the person may make, counted from 0 */
    bool is_seeking; /* it plays silently, as far as that move */
    bool reveals;

    GArray *log, *fields; /* for each move so far a logged_move, and a row of int32_t */
    unsigned made;        /* moves since the game last began */
    logged_move pending;
    bool has_left; /* the game, for the reason in `outcome` */
    play_outcome outcome;
    po_error *error;
} session;

static void tell(void *context, const char *line) {
    const session *s = context;
    if (!s->is_seeking && (s->made >= s->log->len || s->log->len <= s->first))
        play_print("%s", line);
}

static void show(void *context, int place, const char *brief, const char *full) {
    po_question_note(&((session *)context)->question, place, brief, full);
}

/* -1 if there is none. */
static int last_move_asked(const session *s) {
    int move = (int)s->log->len - 1;
    while (move >= 0 && !g_array_index(s->log, logged_move, move).was_asked) move--;
    return move;
}

/* An agent with notes decides again, which gives the same move and writes them anew. */
static po_answering repeat_move(const session *s, const po_turn *turn) {
    const logged_move *logged = &g_array_index(s->log, logged_move, s->made);
    if (!logged->by_hand && s->game.scenario->seats[logged->seat]->setup.notes)
        return PO_AGENT_ANSWERS;
    po_turn_answer(turn, &s->question.state,
                   &g_array_index(s->fields, int32_t, s->made * po_move_width(s->question.schema)));
    return PO_ANSWERED;
}

static po_answering decide(void *context, const po_turn *turn) {
    session *s = context;
    po_question *question = &s->question;
    po_question_begin(question, turn);
    if (s->made < s->log->len) return repeat_move(s, turn);
    s->pending = (logged_move){question->state.turn};
    s->has_left = s->is_seeking && s->made == s->first;
    if (s->has_left) return PO_ABANDONED;
    if (s->made < s->first || !(s->seats >> question->state.turn & 1)) return PO_AGENT_ANSWERS;

    s->outcome = play_ask(question, &s->game, last_move_asked(s) >= 0, s->error);
    s->pending.was_asked = true;
    s->pending.by_hand = s->outcome == PLAY_MOVED;
    s->has_left = s->outcome != PLAY_MOVED && s->outcome != PLAY_AUTO;
    if (s->pending.by_hand) po_turn_answer(turn, &question->state, question->move);
    return s->has_left ? PO_ABANDONED : s->pending.by_hand ? PO_ANSWERED : PO_AGENT_ANSWERS;
}

static void decided(void *context, const po_turn *turn) {
    session *s = context;
    const po_kernels *kernels = turn->stage->kernels;
    po_question_end(&s->question);
    if (s->made++ < s->log->len) return;
    g_array_append_val(s->log, s->pending);
    for (int field = 0; field < (int)po_move_width(s->question.schema); field++) {
        const int32_t value =
            field < s->question.decision->field_count
                ? po_lane_get(kernels, po_column_at(kernels, turn->move, field), 0)
                : 0;
        g_array_append_val(s->fields, value);
    }
}

static void print_result(const session *s, const char *result, const json_t *values) {
    g_auto(GStrv) lines = g_strsplit(result, "\n", -1);
    for (char **line = lines; *line && line[1]; line++) play_print("%s", *line);
    const po_layout *layout = &s->question.schema->layout;
    if (layout->contest == PO_NO_WINNER || __builtin_popcount(s->seats) > 1) return;
    g_autofree char *name = g_strdup_printf("win.%d", __builtin_ctz(s->seats) + 1);
    const double share = json_number_value(json_object_get(values, name));
    if (json_number_value(json_object_get(values, "capped")) > 0 && share == 0)
        play_print("The game was cut short.");
    else if (share > 0)
        play_print(share == 1 || layout->contest == PO_TOGETHER ? "You win."
                                                                : "You share the win.");
    else
        play_print(layout->contest == PO_RIVALS &&
                           json_number_value(json_object_get(values, "no_winner")) > 0
                       ? "Nobody wins."
                       : "You lose.");
}

/* Plays until the game ends, or `has_left`. */
static po_status play_from_start(session *s) {
    static const po_attendant attendant = {show, decide, decided};
    const po_narrator narrator = {tell, s, &attendant, s->reveals ? 0 : s->seats};
    g_autoptr(GString) result = g_string_new(NULL);
    json_auto_t *values = json_object();
    po_error error;
    s->made = 0;
    s->has_left = false;
    po_question_end(&s->question);
    const po_status status = po_narrate_game(&s->game, narrator, result, values, &error);
    if (s->has_left) return s->outcome == PLAY_FAILED ? PO_BAD_INPUT : PO_OK;
    if (status != PO_OK) return PO_FAIL(s->error, "%s", error.message);
    if (!s->is_seeking) print_result(s, result->str, values);
    return PO_OK;
}

static po_status take_seats(session *s, const po_request *request) {
    const int seats = s->game.scenario->schema.layout.seats;
    for (int i = 0; i < po_given(request, "seat"); i++) {
        uint64_t seat = 0;
        if (!po_parse_count(po_given_item(request, "seat", i), &seat) || seat > (uint64_t)seats)
            return PO_REFUSE(s->error, "there is no seat %s: the game has %d",
                             po_given_item(request, "seat", i), seats);
        s->seats |= 1U << (seat - 1);
    }
    if (po_given(request, "from")) {
        s->is_seeking = true;
        PO_TRY(play_from_start(s));
        s->is_seeking = false;
        if (!s->has_left)
            return PO_REFUSE(s->error, "there is no move %s: this game has %u",
                             po_given_text(request, "from"), s->made);
    }
    if (!s->seats) s->seats = 1U << s->pending.seat;
    return PO_OK;
}

static void print_secrecy(const session *s) {
    if (!s->question.schema->layout.hidden || s->reveals) return;
    play_print(
        "%s; --reveal tells all.",
        po_replays_history(s->game.scenario)
            ? "Unless game{} says hidden = false, you hear only your own moves, say_all, and "
              "say_to your seat"
            : "The game has secrets, so you hear only what it tells your seat");
}

static void print_welcome(const session *s) {
    g_autofree char *heading = po_chosen_game_heading(&s->game);
    g_autoptr(GString) seats = g_string_new(NULL);
    for (int seat = 0; seat < PO_MAX_SEATS; seat++)
        if (s->seats >> seat & 1)
            g_string_append_printf(seats, "%sseat %d", seats->len ? " and " : "", seat + 1);
    play_print("%s", heading);
    if (s->question.schema->decision_count == 0) {
        play_print("The game has no decisions, so it plays itself.");
    } else {
        play_print("You play %s. Type a move, or help.", seats->str);
        print_secrecy(s);
    }
    play_print("%s", "");
}

/* What is left in a pipe was meant for a longer game. */
static bool undoes_the_end(const session *s) {
    if (!isatty(STDIN_FILENO) || last_move_asked(s) < 0) return false;
    g_autofree char *line = play_read_line("Type undo, or Enter to leave", s->game.host);
    return line && po_same_name(line, "undo");
}

static po_status play_session(session *s, const po_request *request) {
    PO_TRY(take_seats(s, request));
    print_welcome(s);
    for (;;) {
        PO_TRY(play_from_start(s));
        if (s->has_left ? s->outcome != PLAY_UNDO : !undoes_the_end(s)) break;
        const unsigned kept = (unsigned)last_move_asked(s);
        g_array_set_size(s->log, kept);
        g_array_set_size(s->fields, kept * (unsigned)po_move_width(s->question.schema));
        play_print("Your last move is taken back.");
    }
    if (s->has_left) play_print("The game is left unfinished.");
    return PO_OK;
}

static po_status run_play(const po_request *request, const po_host *host, po_reply *reply,
                          po_error *error) {
    g_auto(po_chosen_game) game = {0};
    PO_TRY(po_choose_game(request, host, &game, error));
    session s = {game,
                 .first = po_given_count(request, "from", 1) - 1,
                 .reveals =
                     po_given(request, "reveal") || game.scenario->schema.decision_count == 0,
                 .log = g_array_new(false, false, sizeof(logged_move)),
                 .fields = g_array_new(false, false, sizeof(int32_t)),
                 .error = error};
    po_question_init(&s.question, game.scenario);
    const po_status status = play_session(&s, request);
    if (*host->stop) reply->exit_status = PO_EXIT_INTERRUPTED;
    po_question_release(&s.question);
    g_array_unref(s.log);
    g_array_unref(s.fields);
    return status;
}

const po_command play_command = {
    .name = "play",
    .summary = "take a seat and play a game by hand, with undo and hints",
    .details = "It reads one move a line, and shows only what your seat may know. Type help for "
               "its commands. 'replay --moves' numbers the moves for --from.",
    .examples = "playout play dragonslayer --seat 2 --agent random\n"
                "playout play fight.h5 --game 4711 --from 3",
    .groups = PO_OPTIONS_RULES | PO_OPTIONS_SEATS | PO_OPTIONS_SEED | PO_OPTIONS_MACHINE,
    .options =
        (const po_option[]){
            PO_CHOSEN_GAME_OPTIONS,
            {"seat", PO_TAKES_COUNT, "N",
             "a seat that you play; default: 1, or who moves at --from", 1, PO_MAX_SEATS,
             .repeats = true},
            {"from", PO_TAKES_COUNT, "MOVE",
             "the agents make the moves before this one, which counts from 1", 1, UINT32_MAX},
            {"reveal", PO_TAKES_NOTHING, NULL, "tell all that replay would, secrets too"},
            {0}},
    .act = run_play,
};
