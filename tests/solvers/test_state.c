/* The interface to a game's state, for built-in, Lua and plug-in games. */
#include "engine/state/guided.h"
#include "solvers/index.h"
#include "tests/solvers/answers.h"

#define LUA "../games/lua/"
#define OK(call) assert_ok(call, error)

static po_error error;

static const char *const built_in[] = {"dragonslayer", "fantos mode=campaign rounds=2", "robots",
                                       "dragoneering", "power-auction"};

static po_state *new_game(const po_scenario *scenario, po_state_options options, uint64_t game) {
    po_state *state;
    OK(po_state_create(scenario, options, &state, &error));
    po_state_seed(state, TEST_SEED, game);
    OK(po_state_play_on(state, &error));
    return state;
}

static void let_agent_move(po_state *state) {
    int32_t move[1024];
    OK(po_state_agent_move(state, move, &error));
    OK(po_state_apply(state, move, &error));
}

static po_fingerprint information_of(const po_state *state, int seat) {
    po_fingerprint key;
    OK(po_state_information_key(state, seat, &key, &error));
    return key;
}

static po_fingerprint key_of(const po_scenario *scenario, const po_state *state) {
    po_key_plan plan = {PO_FUTURE_ONLY};
    po_fingerprint key;
    po_key_plan_prepare(&plan, scenario);
    OK(po_state_key(state, &plan, &key, &error));
    g_free(plan.words);
    return key;
}

static void assert_view(const po_state *state, const char *expected) {
    g_autoptr(GString) view = g_string_new(NULL);
    OK(po_state_describe_view(state, view, &error));
    assert_string_equal(view->str, expected);
}

/* A walk through a game's tree, one draw or move at a time. */
typedef struct {
    po_scenario *scenario;
    po_state *state;
    po_goal goal;
    bool agents; /* they choose; else all legal moves are equally likely */
    bool merges; /* equal positions are walked once */
    po_index information_sets, positions;
    struct subtree {
        double value, games;
    } known[1 << 16];
} tree;

typedef struct subtree subtree;

static subtree walk(tree *own);

static subtree walk_children(tree *own) {
    po_state *state = own->state;
    const size_t width = po_move_width(&own->scenario->schema);
    po_move_list legal = {0};
    po_bytes here = {0};
    OK(po_state_legal_moves(state, 1000, &legal, &error));
    if (own->agents && legal.count > 0) {
        OK(po_state_agent_move(state, legal.at, &error));
        legal.count = width;
    }
    OK(po_state_save(state, &here, &error));
    const int moves = (int)(legal.count / width),
              children = moves + po_state_chance_outcomes(state);
    subtree sum = {0};
    for (int child = 0; child < children; child++) {
        if (child > 0) OK(po_state_restore(state, po_snapshot_at(&here, 0), &error));
        const double probability = moves ? 1.0 / moves : po_state_chance_probability(state, child);
        if (probability == 0) continue;
        OK(moves ? po_state_apply(state, legal.at + (size_t)child * width, &error)
                 : po_state_apply_chance(state, child, &error));
        const subtree below = walk(own);
        sum.value += probability * below.value;
        sum.games += below.games;
    }
    free(legal.at);
    free(here.at);
    return sum;
}

static subtree walk(tree *own) {
    const po_state *state = own->state;
    if (state->turn == PO_AT_END) return (subtree){po_state_payoff(state, own->goal, 0), 1};
    uint32_t number;
    if (state->turn >= 0)
        OK(po_index_add(&own->information_sets, information_of(state, state->turn), &number,
                        &error));
    if (!own->merges) return walk_children(own);
    OK(po_index_add(&own->positions, key_of(own->scenario, state), &number, &error));
    require(number < PO_COUNT(own->known), "too many positions");
    if (own->known[number].games == 0) own->known[number] = walk_children(own);
    return own->known[number];
}

typedef struct {
    const char *metric;
    bool agents, merges;
    double value, games; /* what the walk found */
    uint32_t information_sets, positions;
} findings;

static findings walked(const char *words, findings found) {
    g_autofree tree *own = g_new0(tree, 1);
    own->scenario = scenario_from("%s", words);
    own->state = new_game(own->scenario, (po_state_options){NULL, true, true}, 0);
    own->goal.outcome = found.metric ? po_find_outcome(&own->scenario->schema, found.metric) : 0;
    own->agents = found.agents;
    own->merges = found.merges;
    const subtree all = walk(own);
    found.value = all.value;
    found.games = all.games;
    found.information_sets = own->information_sets.count;
    found.positions = own->positions.count;
    po_index_release(&own->information_sets);
    po_index_release(&own->positions);
    po_state_free(own->state);
    po_scenario_free(own->scenario);
    return found;
}

static void poker_has_its_known_trees(void **unused) {
    (void)unused;
    const findings kuhn = walked(LUA "kuhn.lua", (findings){"chips.1"});
    assert_int_equal(kuhn.information_sets, 12);
    assert_near(kuhn.games, 30, 0);
    assert_near(kuhn.value, 1 / 8.0, 1e-15);
    /* Suits are not shown, which leaves 288 of OpenSpiel's 936 information sets. */
    const findings leduc = walked(LUA "leduc.lua", (findings){"chips.1"});
    assert_int_equal(leduc.information_sets, 288);
    /* Equal cards are one outcome: 9 deals end in 4 folds, and 24 with a board in 5 x 9 ways. */
    assert_near(leduc.games, 9 * 4 + 24 * 5 * 9, 0);
    assert_near(leduc.value, -5 / 64.0, 1e-14);
}

static void tic_tac_toe_has_its_known_tree(void **unused) {
    (void)unused;
    const findings found = walked(LUA "tictactoe.lua", (findings){.merges = true});
    assert_near(found.games, 255168, 0);
    assert_int_equal(found.positions, 5478 - 958); /* all but the final ones */
    assert_near(found.value, 737 / 1260.0, 1e-14);
}

static void walks_match_exact_answers(void **unused) {
    (void)unused;
    const findings by_agents = {.agents = true, .merges = true};
    const char *fight = LONE_KNIGHT "1:ascending 2:descending";
    assert_near(walked(fight, by_agents).value, exact_mean(fight, "win.1"), 1e-13);
    assert_near(walked(WAR ":raider", by_agents).value, 305 / 7776.0, 1e-14);
}

/* Its views hide the first move, which only the seat's memory of what it saw and did can keep. */
static void the_information_key_has_perfect_recall(void **unused) {
    (void)unused;
    const findings found = walked("games/forget.lua", (findings){0});
    assert_int_equal(found.information_sets, 2 + 1 + 2 * 2);
    assert_near(found.value, 0.75 * 0.5, 1e-15);
}

static void chance_and_views_are_as_the_rules_say(void **unused) {
    (void)unused;
    po_scenario *scenario = scenario_from("games/forget.lua");
    po_state *state = new_game(scenario, (po_state_options){.explicit_chance = true}, 0);
    assert_int_equal(po_state_chance_outcomes(state), 2);
    assert_near(po_state_chance_probability(state, 0), 0.75, 1e-15);
    assert_int_equal(po_state_apply_chance(state, 2, &error), PO_BAD_INPUT);
    assert_int_equal(po_state_apply(state, (int32_t[]){0}, &error), PO_BAD_INPUT);
    OK(po_state_apply_chance(state, 0, &error));
    assert_view(state, "{hand={-3, 0.5, \"a\\034\", [9]=true}, luck=\"good\"}");
    assert_int_equal(po_state_apply(state, (int32_t[]){2}, &error), PO_BAD_INPUT);
    assert_contains(error.message, "not a legal move for seat 1");
    OK(po_state_apply(state, (int32_t[]){1}, &error));
    assert_view(state, "{count=7}; moves {\"only\"}");
    assert_int_equal(po_state_observe(state, 0, 0), 7);
    po_state_free(state);
    po_scenario_free(scenario);
}

static void a_plug_in_can_be_stepped(void **unused) {
    (void)unused;
    po_scenario *scenario = scenario_from(PIG " goal=6");
    po_state *state = new_game(scenario, (po_state_options){.explicit_chance = true}, 0);
    const int32_t roll[] = {0};
    for (int die = 4; die >= 3; die--) {
        assert_view(state,
                    die == 4 ? "{score=0, rival=0, stake=0}" : "{score=0, rival=0, stake=4}");
        OK(po_state_apply(state, roll, &error));
        assert_int_equal(po_state_chance_outcomes(state), 6);
        OK(po_state_apply_chance(state, die - 1, &error));
    }
    assert_int_equal(state->turn, PO_AT_END);
    assert_near(po_state_payoff(state, (po_goal){0}, 0), 1, 0);
    assert_near(po_state_payoff(state, (po_goal){0}, 1), 0, 0);
    const po_goal few_turns = {po_find_outcome(&scenario->schema, "turns"), true};
    assert_near(po_state_payoff(state, few_turns, 0), -1, 0);
    po_state_free(state);
    po_scenario_free(scenario);
}

/* Each game is played twice from the middle, the copy first, and must end as in a run. */
static void assert_copies_play_the_games_of_a_run(const char *words) {
    enum { GAMES = 40 };
    po_scenario *scenario = scenario_from("%s :random", words);
    const po_state_options options = {.recall = true};
    const int last = scenario->schema.outcome_count - 1;
    po_state *copy = new_game(scenario, options, GAMES);
    double wins = 0;
    for (uint64_t game = 0; game < GAMES; game++) {
        po_state *state = new_game(scenario, options, game);
        for (uint64_t moves = game % 7; moves > 0 && state->turn >= 0; moves--)
            let_agent_move(state);
        const po_fingerprint before = key_of(scenario, state);
        po_bytes saved = {0};
        OK(po_state_save(state, &saved, &error));
        po_state_seed(copy, TEST_SEED, game);
        OK(po_state_restore(copy, po_snapshot_at(&saved, 0), &error));
        free(saved.at);
        while (copy->turn >= 0) let_agent_move(copy);
        assert_int_equal(key_of(scenario, state).high, before.high);
        while (state->turn >= 0) let_agent_move(state);
        assert_int_equal(information_of(copy, 0).high, information_of(state, 0).high);
        assert_near(po_state_payoff(copy, (po_goal){last}, 0),
                    po_state_payoff(state, (po_goal){last}, 0), 0);
        wins += po_state_payoff(copy, (po_goal){0}, 0);
        po_state_free(state);
    }
    po_tally *tally = tally_of(scenario, GAMES);
    assert_near(wins / GAMES, mean_in(scenario, tally, "win.1"), 1e-12);
    po_tally_free(tally);
    po_state_free(copy);
    po_scenario_free(scenario);
}

static void copies_are_independent_and_keep_the_dice(void **unused) {
    (void)unused;
    for (int i = 0; i < PO_COUNT(built_in); i++) assert_copies_play_the_games_of_a_run(built_in[i]);
    assert_copies_play_the_games_of_a_run(LUA "leduc.lua");
    assert_copies_play_the_games_of_a_run("../../examples/skirmish.lua");
    assert_copies_play_the_games_of_a_run("../../examples/craps.lua");
    assert_copies_play_the_games_of_a_run(PIG " goal=20");
}

/* Robots skip the rules for features in a round in which nobody has one. */
static void a_restored_state_takes_no_shortcut_of_the_one_before(void **unused) {
    (void)unused;
    po_scenario *scenario = scenario_from("robots mode=duel budget=20");
    po_state *states[2];
    for (int ranged = 0; ranged < 2; ranged++) {
        const int32_t build[14] = {ranged, [10] = 5};
        states[ranged] = new_game(scenario, (po_state_options){0}, 0);
        for (int seat = 0; seat < 2; seat++) OK(po_state_apply(states[ranged], build, &error));
    }
    po_bytes saved = {0};
    OK(po_state_save(states[1], &saved, &error));
    OK(po_state_restore(states[0], po_snapshot_at(&saved, 0), &error));
    const int32_t attack_from_afar[14] = {2};
    OK(po_state_apply(states[0], attack_from_afar, &error));
    free(saved.at);
    for (int i = 0; i < 2; i++) po_state_free(states[i]);
    po_scenario_free(scenario);
}

/* Notes how an imagined game looks when it comes to the real game's decision. */
typedef struct {
    po_guide guide;
    const po_scenario *scenario;
    GString *view;
    po_fingerprint position;
} witness;

static void begin_to_watch(po_guide *guide) {
    g_string_truncate(((witness *)guide)->view, 0);
}

static po_status watch(po_guide *guide, const po_guided_turn *turn, po_error *cause) {
    witness *own = (witness *)guide;
    if (!turn->is_root) return PO_OK;
    guide->is_done = true;
    own->position = key_of(own->scenario, &turn->state);
    return po_state_describe_view(&turn->state, own->view, cause);
}

static bool is_changed_by_a_redraw(const po_scenario *scenario, const po_state *state,
                                   uint64_t seed) {
    g_autoptr(GString) real = g_string_new(NULL), imagined = g_string_new(NULL);
    witness seen = {{begin_to_watch, watch}, scenario, imagined};
    po_guided_games *games;
    po_guided_result result;
    OK(po_guided_create(scenario->seats[0], (po_goal){0}, &games, &error));
    OK(po_guided_begin(games, state, seed, &error));
    OK(po_guided_play(games, 0, &seen.guide, &result, &error));
    po_guided_free(games);
    OK(po_state_describe_view(state, real, &error));
    assert_string_equal(imagined->str, real->str);
    return seen.position.high != key_of(scenario, state).high;
}

static void a_redraw_changes_only_what_the_seat_cannot_see(void **unused) {
    (void)unused;
    for (int i = 0; i < PO_COUNT(built_in); i++) {
        po_scenario *scenario = scenario_from("%s :random", built_in[i]);
        int changed = 0;
        for (uint64_t game = 0; game < 40; game++) {
            po_state *state = new_game(scenario, (po_state_options){0}, game);
            for (uint64_t moves = game; moves > 0 && state->turn >= 0; moves--)
                let_agent_move(state);
            changed += state->turn >= 0 && is_changed_by_a_redraw(scenario, state, game);
            po_state_free(state);
        }
        assert_int_equal(changed > 0, scenario->schema.layout.hidden);
        po_scenario_free(scenario);
    }
}

static void looking_at_moves_leaves_the_position_alone(void **unused) {
    (void)unused;
    po_scenario *scenario =
        scenario_from("power-auction"); /* its pending bids are in its position */
    po_state *state = new_game(scenario, (po_state_options){.recall = true}, 0);
    const po_fingerprint before = key_of(scenario, state);
    po_move_list legal = {0};
    OK(po_state_legal_moves(state, 5, &legal, &error));
    OK(po_state_agent_move(state, legal.at, &error));
    po_state_vary_move(state, 3, legal.at);
    legal.at[0] = 1 << 16; /* which a lane would take for 0 */
    assert_int_equal(po_state_apply(state, legal.at, &error), PO_BAD_INPUT);
    assert_int_equal(key_of(scenario, state).high, before.high);
    free(legal.at);
    po_state_free(state);
    po_scenario_free(scenario);
}

/* Adds up Kuhn poker's chips, with a state for each depth. */
typedef struct {
    po_successors walk;
    po_state **states;
    po_goal goal;
    double value;
} expectation;

static double expect(const po_state *from, po_state **states, po_goal goal);

static po_status add_successor(po_successors *walk, const po_state *state, po_error *unused) {
    (void)unused;
    expectation *own = (expectation *)walk;
    own->value += walk->probability * expect(state, own->states + 1, own->goal);
    return PO_OK;
}

static double expect(const po_state *from, po_state **states, po_goal goal) {
    if (from->turn == PO_AT_END) return po_state_payoff(from, goal, 0);
    po_bytes saved = {0};
    expectation own = {{.visit = add_successor}, states, goal};
    OK(po_state_save(from, &saved, &error));
    OK(po_state_successors(*states, po_snapshot_at(&saved, 0), &own.walk, &error));
    assert_int_equal(own.walk.move != NULL, po_snapshot_at(&saved, 0)->turn >= 0);
    free(saved.at);
    return own.value;
}

static void successors_follow_an_agents_mixed_strategy(void **unused) {
    (void)unused;
    po_scenario *scenario = scenario_from(LUA "kuhn.lua :nash");
    po_state *states[5]; /* the start, the rest between the cards, and three decisions */
    for (int i = 0; i < PO_COUNT(states); i++)
        OK(po_state_create(scenario, (po_state_options){.recall = true}, &states[i], &error));
    const po_goal chips = {po_find_outcome(&scenario->schema, "chips.1")};
    assert_near(expect(states[0], states, chips), -1 / 18.0, 1e-15);
    for (int i = 0; i < PO_COUNT(states); i++) po_state_free(states[i]);
    po_scenario_free(scenario);
}

/* Appends every move that choosing field by field can reach. */
static void choose_fields(const po_state *state, size_t width, int32_t *move, int chosen,
                          GArray *reached) {
    po_field_values next = {0};
    OK(po_state_next_field(state, move, chosen, &next, &error));
    if (next.field < 0) g_array_append_vals(reached, move, (unsigned)width);
    const int count = next.only.count ? (int)next.only.count : next.high - next.low + 1;
    for (int i = 0; next.field >= 0 && i < count; i++) {
        move[next.field] = next.only.count ? next.only.at[i] : next.low + i;
        choose_fields(state, width, move, chosen + 1, reached);
        move[next.field] = 0;
    }
    free(next.only.at);
}

static void fields_in_turn_reach_the_legal_moves(void **unused) {
    (void)unused;
    const char *games[] = {"games/muster.lua", "games/muster.lua exactly=yes banners=500",
                           "dragonslayer"};
    for (int i = 0; i < PO_COUNT(games); i++) {
        po_scenario *scenario = scenario_from("%s", games[i]);
        const size_t width = po_move_width(&scenario->schema);
        po_state *state = new_game(scenario, (po_state_options){0}, 0);
        po_move_list legal = {0};
        while (state->turn >= 0) {
            g_autoptr(GArray) reached = g_array_new(false, false, sizeof(int32_t));
            choose_fields(state, width, (int32_t[64]){0}, 0, reached);
            OK(po_state_legal_moves(state, 1000, &legal, &error));
            assert_int_equal(reached->len, legal.count);
            assert_memory_equal(reached->data, legal.at, legal.count * sizeof *legal.at);
            po_field_values next = {0};
            assert_int_equal(po_state_next_field(state, (int32_t[64]){9999}, 1, &next, &error),
                             PO_BAD_INPUT);
            /* Each variation must differ, and the last is applied, which checks it. */
            for (uint64_t random = 1; random < 20 && legal.count > width; random++) {
                memcpy(reached->data, legal.at, width * sizeof *legal.at);
                po_state_vary_move(state, po_mix(random), legal.at);
                assert_memory_not_equal(reached->data, legal.at, width * sizeof *legal.at);
            }
            OK(po_state_apply(state, legal.at, &error));
        }
        free(legal.at);
        po_state_free(state);
        po_scenario_free(scenario);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(poker_has_its_known_trees),
        cmocka_unit_test(tic_tac_toe_has_its_known_tree),
        cmocka_unit_test(walks_match_exact_answers),
        cmocka_unit_test(the_information_key_has_perfect_recall),
        cmocka_unit_test(chance_and_views_are_as_the_rules_say),
        cmocka_unit_test(a_plug_in_can_be_stepped),
        cmocka_unit_test(fields_in_turn_reach_the_legal_moves),
        cmocka_unit_test(copies_are_independent_and_keep_the_dice),
        cmocka_unit_test(a_restored_state_takes_no_shortcut_of_the_one_before),
        cmocka_unit_test(a_redraw_changes_only_what_the_seat_cannot_see),
        cmocka_unit_test(looking_at_moves_leaves_the_position_alone),
        cmocka_unit_test(successors_follow_an_agents_mixed_strategy),
    };
    return cmocka_run_group_tests(tests, enter_folder, NULL);
}
