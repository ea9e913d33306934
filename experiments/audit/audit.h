/* The parts of the command `audit`. docs/methods/audit.md has the method. */
#ifndef EXPERIMENTS_AUDIT_AUDIT_H
#define EXPERIMENTS_AUDIT_AUDIT_H

#include "experiments/common/moves/moves.h"
#include "experiments/common/summary/summary.h"

/* The usual --games. Every step's effort is a multiple of it. */
enum { PO_AUDIT_GAMES = 20000 };

typedef enum {
    PO_PLAYER_RANDOM,
    PO_PLAYER_OWN, /* one of the game's agents, or one that the user names */
    PO_PLAYER_LEARNED,
    PO_PLAYER_SOLVED,
    PO_PLAYER_SEARCHING,
} po_player_kind;

/* Its texts last as long as the record. */
typedef struct {
    po_player_kind kind;
    const char *agent; /* for a set-up */
    const char *typed; /* for the user's commands; NULL for a learned player that is not kept */
    const char *name;  /* in tables: "learned" */
    const char *title; /* in sentences: "the learned player" */
    const char *help;  /* or NULL */
} po_audit_player;

/* The kinds of alarm. Each has an equal part of the error rate. */
typedef enum {
    PO_ALARM_SEATS,
    PO_ALARM_ENDINGS,
    PO_ALARM_LUCK,
    PO_ALARM_STRATEGY,
    PO_ALARM_LEADER,
    PO_ALARM_MOVES,
    PO_ALARM_KINDS,
} po_alarm_kind;

/* The order of findings that are no alarms, within those of one tone. */
typedef enum {
    PO_TOPIC_COURSE,
    PO_TOPIC_SEATS,
    PO_TOPIC_SKILL,
    PO_TOPIC_MOVES,
    PO_TOPIC_NUMBERS,
    PO_TOPIC_UNDECIDED, /* the seats or skill, which every review must speak of */
    PO_TOPIC_PLAYER,
    PO_TOPIC_OPEN, /* nothing was found, or could be judged */
} po_audit_topic;

typedef struct {
    po_finding finding;
    const char *alarm; /* its name in the answer, or NULL for a finding that is none */
    const char *about; /* the move, strategy or player count that the alarm names, or NULL */
    double weight;     /* among alarms: roughly the share of games that it spoils */
    po_audit_topic topic;
} po_audit_finding;

typedef struct {
    po_context *context;
    po_record *record;
    const po_scenario *plain; /* with the game's default agent */
    uint64_t games;
    double margin;    /* in shares of the wins */
    GArray *findings; /* of po_audit_finding */

    GArray *players;             /* of po_audit_player; the first is random */
    const po_audit_player *best; /* of those; it plays all later games */
    double exploitability;       /* of a solved player */
    po_audit_player search;      /* its agent is NULL unless it has played */
    uint64_t search_games;
    bool search_is_stronger;
    const po_audit_player *dominant; /* a written strategy that nothing beats, or NULL */

    /* Results of other commands; NULL where they were not run, or not finished. */
    po_record *tournament, *challenge, *survey;
    double decisions;          /* in a game, with more than one legal move; NaN if not known */
    const char *count_setting; /* the parameter that is the number of seats, or NULL */
    unsigned counts;           /* a bit for each other number of seats that it allows */
    int favoured_seat;         /* from 0; the first unless the seats are unfair */
    const char *quoted_help;   /* of the last number that a finding described */
} po_audit;

/* ---- The steps, in their order. None is begun once the context has stopped. ---- */

typedef po_status po_audit_step(po_audit *audit, po_error *error);
po_audit_step po_audit_find_players, po_audit_find_counts, po_audit_rank_players, po_audit_survey,
    po_audit_moves, po_audit_challenge, po_audit_reply, po_audit_seats, po_audit_numbers;
/* These only judge what has been played. */
void po_audit_judge_skill(po_audit *audit);
void po_audit_judge_course(po_audit *audit);

/* Once the best player is known: leaves a learned one in a file, if the user's commands name it. */
void po_audit_keep_player(po_audit *audit);

/* ---- consult.c: asking other commands ---- */

/* The level of one of `tests` tests of a kind of alarm. Any player could have come out best, so it
 * also allows for all of them. */
double po_audit_alpha(const po_audit *audit, int tests);
/* The tables whose seats may be judged: each player count, and one of the searching player. */
static inline int po_audit_tables(const po_audit *audit) {
    return __builtin_popcount(audit->counts) + 2;
}
/* The audit's margin in what seats play for. */
double po_audit_payoff_margin(const po_audit *audit);
/* That multiple of --games; more by default, where the game and its players are in C. */
uint64_t po_audit_games(const po_audit *audit, double multiple);
/* As a multiple of the usual budget of `playout learn`. */
double po_audit_learning_effort(const po_audit *audit);

/* The user's set-up with that player in every seat. */
po_setup *po_audit_setup(const po_audit *audit, const po_audit_player *player);
bool po_audit_can_play(const po_audit *audit, const po_setup *setup);

typedef struct {
    const po_command *command;
    const po_setup *setup;
    uint64_t games;
    double alpha;
    const char *const *words; /* NULL, or options, each followed by its value, and then NULL */
} po_consultation;

/* The result stays NULL if the context stops. */
po_status po_audit_consult(const po_audit *audit, po_consultation asked, po_record **result,
                           po_error *error);
/* An estimate in an answer, with a NaN mean if it is missing. */
po_estimate po_read_estimate(const json_t *estimate);
/* One of the "values" of a run. */
const json_t *po_run_value(const po_record *run, const char *quantity);

/* ---- words.c: the designer's own words. All texts last as long as the record. ---- */

const char *po_audit_text(const po_audit *audit, const char *format, ...) PO_PRINTF(2, 3);
const char *po_audit_capital(const po_audit *audit, const char *text);
/* "head start (extra points for seat 2)"; `help` may be NULL. */
const char *po_audit_explain(const po_audit *audit, const char *name, const char *help);
/* "head start" for the key of a setting, or "Smithy's cost" for a cell; and its help, or NULL. */
const char *po_audit_say_setting(const po_audit *audit, const char *key, const char **help);
/* What the game says about a card or a thing of that name, or NULL. */
const char *po_audit_note_on(const po_audit *audit, const char *name);
/* "seat 2", or "seat 2 (defender)" if it has a role of its own. */
const char *po_audit_say_seat(const po_audit *audit, int seat);
/* "wins 70% (64% to 75%) of games", or "averages 0.09 (0.05 to 0.13) in chips". */
const char *po_audit_say_result(const po_audit *audit, po_estimate result);
/* "wins 22 (18 to 27) fewer games in 100", or "averages 0.3 (0.2 to 0.4) more in chips". */
const char *po_audit_say_change(const po_audit *audit, po_estimate change);
/* "5 wins in 100 games", or "0.13 in chips". */
const char *po_audit_say_amount(const po_audit *audit, double amount);
/* "share of the wins", "chance to win" or "average chips", and the hints for its values. */
const char *po_audit_stake(const po_audit *audit);
static inline unsigned po_audit_hints(const po_audit *audit) {
    return audit->plain->schema.payoff ? 0 : PO_HINT_PERCENT;
}
/* The command with the user's rules, that player if there is one, and the further words. */
const char *po_audit_deeper(const po_audit *audit, const char *command,
                            const po_audit_player *player, const char *const *words);
/* A number for a command. */
const char *po_audit_typed_number(const po_audit *audit, double number);
#define PO_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Takes another result's figure under a new title, and gives its name; NULL if it has none. */
const char *po_audit_figure(const po_audit *audit, po_record *from, const char *name,
                            const char *title);
/* The headline begins with a capital, even if it is given without. */
void po_audit_find(po_audit *audit, po_audit_finding found);
#define PO_AUDIT_FIND(audit, ...) po_audit_find(audit, (po_audit_finding){__VA_ARGS__})

/* ---- move_words.c: the same for moves ---- */

/* "Smithy", or "buy: Smithy" if the game has several decisions. */
const char *po_audit_say_move(const po_audit *audit, const po_moves_review *review,
                              const po_move_usage *move);
/* What the game says about the move, or NULL. */
const char *po_audit_note_on_move(const po_audit *audit, const po_move_usage *move);
/* The help of the choice that the move belongs to, or NULL. */
const char *po_audit_help_on_choice(const po_audit *audit, const po_move_usage *move);
/* A card goes by its own name, whatever the decision; any other move as above. */
const char *po_audit_say_card(const po_audit *audit, const po_moves_review *review,
                              const po_move_usage *move);
/* Whether it is one of just two, as yes is beside no. */
bool po_audit_is_either_or(const po_moves_review *review, const po_move_usage *move);

#endif
