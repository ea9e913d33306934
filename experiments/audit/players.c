/* The players that an audit can get with nothing but the rules. */
#include "experiments/audit/audit.h"

#include "agents/optimal/optimal.h"
#include "analysis/whole_file.h"
#include "engine/agent_spec.h"
#include "experiments/common/learning/learning.h"
#include <string.h>

/* Every ban and every changed number is solved anew, so only a small game will do. */
enum { SCRIPT_POSITIONS_A_GAME = 2, POSITIONS_A_GAME = 15, MOST_POSITIONS = 10000000 };
enum { FEWEST_POSITIONS = 10000, ITERATIONS = 1000 };

static void add_own(po_audit *audit, const char *agent, const char *help) {
    PO_FOR_ITEMS (po_audit_player, known, audit->players)
        if (g_str_equal(known->agent, agent)) return;
    const char *kept = po_audit_text(audit, "%s", agent),
               *name = strpbrk(agent, ".:") ? kept : po_audit_explain(audit, agent, NULL);
    const po_audit_player player = {
        PO_PLAYER_OWN, kept, kept, name, po_audit_text(audit, "the strategy “%s”", name), help};
    g_array_append_val(audit->players, player);
}

/* One of the game's own may refuse these rules, but the user's must play. */
static po_status add_written(po_audit *audit, po_error *error) {
    const po_request *request = audit->context->request;
    for (int i = 0; po_catalog_agent(audit->plain, i); i++) {
        const po_agent *agent = po_catalog_agent(audit->plain, i);
        const po_agent_traits traits = po_agent_traits_of(agent);
        if (traits.solves || traits.samples_games) continue;
        g_autoptr(po_setup) setup = po_audit_setup(audit, &(po_audit_player){.agent = agent->name});
        if (po_audit_can_play(audit, setup)) add_own(audit, agent->name, agent->help);
    }
    for (int i = 0; i < po_given(request, "players"); i++) {
        const po_audit_player named = {.agent = po_given_item(request, "players", i)};
        g_autoptr(po_setup) setup = po_audit_setup(audit, &named);
        g_autoptr(po_scenario) scenario = NULL;
        PO_TRY(po_context_build(audit->context, setup, &scenario, error));
        add_own(audit, named.agent, NULL);
    }
    return PO_OK;
}

static const char *optimal_within(const po_audit *audit, uint64_t positions) {
    return po_audit_text(
        audit, "optimal:max_positions=%" G_GUINT64_FORMAT "%s", MIN(positions, MOST_POSITIONS),
        audit->plain->schema.layout.hidden ? po_audit_text(audit, ",iterations=%d", ITERATIONS)
                                           : "");
}

/* Whether that leaves nothing to learn. */
static bool add_solved(po_audit *audit) {
    const uint64_t positions =
        MAX(audit->games * (audit->plain->game->open ? SCRIPT_POSITIONS_A_GAME : POSITIONS_A_GAME),
            FEWEST_POSITIONS);
    po_audit_player player = {PO_PLAYER_SOLVED,    optimal_within(audit, positions),
                              "optimal",           "solved",
                              "the solved player", "best play"};
    g_autoptr(po_setup) setup = po_audit_setup(audit, &player);
    g_autoptr(po_scenario) scenario = NULL;
    po_error ignored;
    if (po_context_build(audit->context, setup, &scenario, &ignored) != PO_OK) return false;
    const po_equilibrium *equilibrium = po_optimal_equilibrium(scenario->seats[0], 0);
    if (equilibrium) player.help = "near an equilibrium";
    audit->exploitability = equilibrium ? equilibrium->exploitability : 0;
    player.agent = optimal_within(audit, 2 * positions); /* a changed number may add some */
    g_array_append_val(audit->players, player);
    return !equilibrium || equilibrium->converged || audit->plain->schema.layout.seats <= 2;
}

static po_status add_learned(po_audit *audit, po_error *error) {
    po_context *context = audit->context;
    g_autoptr(po_matchup) matchup = NULL;
    g_auto(po_learned) learned = {0};
    PO_TRY(po_matchup_open(context, context->setup, PO_EVERY_SEAT, (po_goal){0}, &matchup, error));
    const po_lesson lesson = {.effort = po_audit_learning_effort(audit)};
    const po_status status = po_learn(matchup, &lesson, &learned, error);
    if (status == PO_BAD_INPUT) return PO_OK; /* as where there is no choice to learn */
    if (status != PO_OK || context->stopped) return status;
    const po_audit_player player = {PO_PLAYER_LEARNED,
                                    po_audit_text(audit, "%s", learned.agent),
                                    po_given_text(context->request, "save"),
                                    "learned",
                                    "the learned player",
                                    "taught itself by playing"};
    g_array_append_val(audit->players, player);
    context->policy = g_bytes_ref(learned.file);
    return PO_OK;
}

/* Its name comes from its contents, so a file that has the name already is this player. */
void po_audit_keep_player(po_audit *audit) {
    const po_context *context = audit->context;
    if (!audit->best || audit->best->typed) return;
    po_audit_player *best =
        &g_array_index(audit->players, po_audit_player,
                       audit->best - (po_audit_player *)(void *)audit->players->data);
    best->typed = best->agent;
    if (context->history.gap_policy != PO_PLAY_THE_REST ||
        g_file_test(best->typed, G_FILE_TEST_EXISTS))
        return;
    po_error error;
    size_t size = 0;
    const void *bytes = g_bytes_get_data(context->policy, &size);
    if (po_file_write(best->typed, bytes, size, false, &error) != PO_OK)
        PO_AUDIT_FIND(
            audit,
            {.headline = "The learned player, which the commands name, was not kept.",
             .text = po_audit_text(audit, "Choose a file with --save: %s.", error.message)},
            .topic = PO_TOPIC_OPEN);
}

po_status po_audit_find_players(po_audit *audit, po_error *error) {
    const po_audit_player random = {PO_PLAYER_RANDOM,    "random",        "random", "random",
                                    "the random player", "any legal move"};
    g_array_append_val(audit->players, random);
    PO_TRY(add_written(audit, error));
    if (!po_has_payoff(&audit->plain->schema) || audit->plain->schema.decision_count == 0 ||
        add_solved(audit) || audit->context->stopped)
        return PO_OK;
    return add_learned(audit, error);
}
