/* The whole review of a game, from nothing but its rules. */
#include "experiments/audit/audit.h"

#include <math.h>
#include <string.h>

enum { USUAL_GAMES = 2000000, FEWEST_GAMES = 10 };
#define MOST_GAMES 1e9
static const double USUAL_MARGIN = 0.05;

static const struct {
    const char *activity;
    po_audit_step *take;
    bool
        tampers; /* its games are not those of the rules, so one that fails is no fault of theirs */
} steps[] = {
    {"Finding players", po_audit_find_players},   {"Counting seats", po_audit_find_counts},
    {"Ranking players", po_audit_rank_players},   {"Playing", po_audit_survey},
    {"Testing moves", po_audit_moves, true},      {"Looking ahead", po_audit_challenge, true},
    {"Replying", po_audit_reply, true},           {"Other player counts", po_audit_seats},
    {"Changing numbers", po_audit_numbers, true},
};

/* Alarms by their weight, then what is well, and then what is good to know. The sort is stable. */
static int weightiest_first(const void *a, const void *b) {
    const po_audit_finding *first = a, *second = b;
    static const int order[] = {[PO_TONE_WARNING] = 0, [PO_TONE_GOOD] = 1, [PO_TONE_NEUTRAL] = 2};
    if (first->alarm && second->alarm)
        return (first->weight < second->weight) - (first->weight > second->weight);
    const int tones = order[first->finding.tone] - order[second->finding.tone];
    return tones ? tones : (int)first->topic - (int)second->topic;
}

/* Where no move is better than another, a player that passes some over says nothing about them. */
static bool is_explained(const po_audit *audit, const po_audit_finding *found) {
    PO_FOR_ITEMS (po_audit_finding, other, audit->findings)
        if (!g_strcmp0(other->alarm, "luck") && !g_strcmp0(found->alarm, "dead")) return true;
    return false;
}

static void publish(po_audit *audit) {
    json_t *findings = json_array(), *alarms = json_array();
    g_array_sort(audit->findings, weightiest_first);
    PO_FOR_ITEMS (po_audit_finding, found, audit->findings) {
        const po_finding *finding = &found->finding;
        if (is_explained(audit, found)) continue;
        po_record_add_finding(audit->record, *finding);
        json_array_append_new(findings, po_json_text(po_audit_text(
                                            audit, "%s %s", finding->headline, finding->text)));
        if (found->alarm)
            json_array_append_new(alarms, PO_OBJECT("kind", found->alarm, "about", found->about,
                                                    "command", finding->command));
    }
    PO_SET(audit->record->answer, "findings", findings, "alarms", alarms, "false_alarm_rate",
           round(audit->context->alpha * 1e9) / 1e9, "agent",
           audit->best ? audit->best->typed : NULL);
}

/* A game with one score for each seat may be meant to be played for that, as poker is. */
static const char *other_payoff(const po_schema *schema) {
    const char *found = NULL;
    for (int i = PO_FIRST_METRIC; i < schema->outcome_count && !schema->payoff; i++) {
        const po_outcome *outcome = &schema->outcomes[i];
        if (outcome->seat != 1 || po_find_seat_metric(schema, outcome->metric.name) != i) continue;
        if (found) return NULL;
        found = outcome->metric.name;
    }
    return found;
}

static void describe_players(const po_audit *audit) {
    const po_request *request = audit->context->request;
    const po_schema *schema = &audit->plain->schema;
    const po_audit_player *best = audit->best;
    if (!best || schema->decision_count == 0) return;
    po_record_fact(audit->record, PO_FACT_SETUP, "Played by", "%s%s",
                   po_audit_capital(audit, best->title),
                   schema->layout.seats == 1 ? ""
                   : schema->layout.seats == 2
                       ? ", in both seats"
                       : po_audit_text(audit, ", in all %d seats", schema->layout.seats));
    if (best->kind == PO_PLAYER_LEARNED)
        po_record_fact(audit->record, PO_FACT_PROVENANCE, "Player", "%s", best->typed);
    const char *score = po_given(request, "payoff") ? NULL : other_payoff(schema);
    if (!score || !po_has_payoff(schema)) return;
    const char *name = po_audit_explain(audit, score, NULL);
    po_record_fact(audit->record, PO_FACT_SETUP, "Played for", "The win only, and not for “%s”",
                   name);
    po_record_fact(audit->record, PO_FACT_COMMAND,
                   po_audit_text(audit, "To play for “%s” instead", name), "%s",
                   po_audit_deeper(audit, "audit", NULL, PO_WORDS("--payoff", score)));
}

/* Other reports list the rules by the keys that --set takes. */
static void reword_rules(const po_audit *audit) {
    for (unsigned i = 0; i < audit->record->facts->len; i++) {
        po_fact *fact = &g_array_index(audit->record->facts, po_fact, i);
        const char *help = NULL;
        if (fact->kind != PO_FACT_RULE && fact->kind != PO_FACT_ASSUMPTION) continue;
        fact->label = strchr(fact->label, '.') ? po_audit_say_setting(audit, fact->label, &help)
                                               : po_audit_explain(audit, fact->label, NULL);
    }
}

static void describe(const po_audit *audit) {
    const po_context *context = audit->context;
    const po_game *game = audit->plain->game;
    po_record *record = audit->record;
    g_autofree char *title = g_strdelimit(g_strdup(game->name), "-_", ' ');
    po_record_title(record, "%s: a design review", po_audit_capital(audit, title));
    if (game->help && *game->help)
        po_record_fact(record, PO_FACT_SETUP, "Game", "%s", po_audit_capital(audit, game->help));
    po_summarize_setup(record, context->setup, audit->plain);
    reword_rules(audit);
    describe_players(audit);
    const size_t alarms = json_array_size(json_object_get(record->answer, "alarms"));
    if (alarms)
        po_record_fact(record, PO_FACT_SETUP, "Alarms",
                       "%zu; at most %s of audits raise a false one", alarms,
                       po_say_real(context->alpha, PO_HINT_PERCENT).text);
    else
        po_record_fact(record, PO_FACT_SETUP, "Alarms", context->stopped ? "None so far" : "None");
    if (po_given(context->request, "games") && audit->games < PO_AUDIT_GAMES)
        po_record_fact(record, PO_FACT_SETUP, "Depth", "A quick look: a full audit settles more%s",
                       audit->tournament && audit->best->kind != PO_PLAYER_SOLVED
                           ? ", and may find a stronger player"
                           : "");
}

static po_status review(po_audit *audit, po_error *error) {
    po_context *context = audit->context;
    for (int i = 0; i < PO_COUNT(steps) && !context->stopped; i++) {
        context->step = i + 1;
        context->steps = PO_COUNT(steps);
        context->activity = steps[i].activity;
        json_t *failures = steps[i].tampers ? g_steal_pointer(&context->failures) : NULL;
        const po_status status = steps[i].take(audit, error);
        if (steps[i].tampers) {
            json_decref(context->failures);
            context->failures = failures;
        }
        if (!context->stopped) PO_TRY(status);
    }
    PO_SET(audit->record->answer, "ladder", json_array());
    po_audit_judge_course(audit);
    po_audit_judge_skill(audit);
    publish(audit);
    describe(audit);
    return PO_OK;
}

static po_status run_audit(po_context *context, po_record *record, po_error *error) {
    g_autoptr(GArray) findings = g_array_new(false, false, sizeof(po_audit_finding)),
                      players = g_array_new(false, false, sizeof(po_audit_player));
    po_audit audit = {context,
                      record,
                      .margin = po_given_number(context->request, "margin", USUAL_MARGIN),
                      .findings = findings,
                      .players = players,
                      .decisions = NAN};
    PO_TRY(po_context_scenario(context, &audit.plain, error));
    audit.games = po_given_count(context->request, "games",
                                 MIN(po_context_usual(context, USUAL_GAMES), PO_AUDIT_GAMES));
    const po_status status = review(&audit, error);
    po_record_free(audit.tournament);
    po_record_free(audit.challenge);
    po_record_free(audit.survey);
    return status;
}

const po_command po_audit_command = {
    .name = "audit",
    .summary = "review a whole game: seats, length, luck, leads, moves and numbers, in one report",
    .details = "It finds the best player that it can, by solving, learning or among the game's "
               "own, and lets that play. "
               "The findings are ranked, and each has a picture and a command that looks deeper. "
               "One error rate covers all alarms together. It takes some minutes.",
    .examples =
        "playout audit dragonslayer --games 1000 --report dragonslayer.html\n"
        "playout audit examples/realm.lua --out realm.h5 --report realm.html --save realm.policy",
    .groups = PO_OPTIONS_EXPERIMENT & ~(PO_OPTIONS_SEATS | PO_OPTIONS_GAMES),
    .options =
        (const po_option[]){
            {"players", PO_TAKES_TEXT, "AGENT",
             "more players for the ladder, such as a saved policy", .repeats = true, .bare = true},
            {"games", PO_TAKES_COUNT, "N",
             "of the main run, and all other work scales with it; default: 20,000", FEWEST_GAMES,
             MOST_GAMES},
            {"confidence", PO_TAKES_NUMBER, "P", "that no alarm at all is false; default: 95%", 0.5,
             0.999999},
            {"margin", PO_TAKES_NUMBER, "M",
             "the least share of the wins that matters, between seats, players or "
             "moves; default: 0.05",
             0.001, 0.5},
            PO_SAVE_OPTION(
                "keep the learned player here; default: learned-….policy, if it plays best"),
            {0}},
    .why_no_agent =
        "an audit picks the players itself; to enter one more, write 'playout audit GAME AGENT'",
    .experiment = run_audit,
};
