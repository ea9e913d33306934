/* The tests that a game gets by being registered. */
#include "bench/references/scenarios.h"
#include "engine/state/usage.h"
#include "tests/support/games.h"
#include <stdio.h>

enum { SCENARIOS = 40, MOST_OVERFLOWS = 1, GAMES = 70, LONGEST_WORDS = 4096, VIEW_SIZE = 8192 };
enum { BANNED_GAMES = 8 };

static uint64_t below(uint64_t *state, uint64_t n) {
    return po_mix(++*state) % n;
}

/* Mostly near the default, and sometimes at an end of the range. Limits on a game's length are
 * among the numbers, so the far ones are kept rare. */
static double any_number(const po_parameter *rule, uint64_t *state) {
    double usual = rule->preset ? strtod(rule->preset, NULL) : rule->low, span = fabs(usual) + 2;
    uint64_t kind = below(state, 12);
    double value = kind == 0 ? rule->low
                   : kind == 1 && !strstr(rule->name, "max")
                       ? rule->high
                       : usual + span * ((double)below(state, 201) / 100 - 1);
    return fmin(fmax(rule->type == PO_REAL ? value : round(value), rule->low), rule->high);
}

static void write_value(FILE *words, const po_parameter *rule, uint64_t *state) {
    if (rule->type == PO_BOOL) {
        fprintf(words, "%d", (int)below(state, 2));
    } else if (rule->type == PO_CHOICE) {
        uint64_t count = 1;
        for (const char *at = rule->choices; *at; at++) count += *at == '/';
        const char *choice = rule->choices;
        for (uint64_t skipped = below(state, count); skipped > 0; skipped--)
            choice += strcspn(choice, "/") + 1;
        fprintf(words, "%.*s", (int)strcspn(choice, "/"), choice);
    } else {
        int count = rule->type == PO_INTS
                        ? rule->fewest +
                              (int)below(state, (uint64_t)rule->most - (uint64_t)rule->fewest + 1)
                        : 1;
        for (int i = 0; i < (count ? count : 1); i++)
            fprintf(words, "%s%.10g", i ? "/" : "", any_number(rule, state));
    }
}

/* Random settings may contradict each other, and are drawn until the game accepts them. */
static po_scenario *random_scenario(const po_game *game, const char *agent, uint64_t *state,
                                    char *text) {
    for (int attempt = 0; attempt < 1000; attempt++) {
        FILE *words = fmemopen(text, LONGEST_WORDS, "w");
        fprintf(words, "%s :%s", game->name, agent);
        for (const po_parameter *rule = game->parameters; rule->name; rule++) {
            bool plain = rule->type <= PO_BOOL || rule->type == PO_INTS ||
                         (rule->type == PO_CHOICE && rule->choices);
            if (!plain || below(state, 3)) continue;
            fprintf(words, " %s=", rule->name);
            write_value(words, rule, state);
        }
        fclose(words);
        ref_words read;
        ref_read_words(text, &read);
        po_scenario *scenario = NULL;
        po_error error;
        po_status status = po_catalog_build(&read.recipe, &scenario, &error);
        if (status == PO_OK) return scenario;
        require(status == PO_BAD_INPUT, "%s: %s", text, error.message);
    }
    require(false, "%s accepts no random settings", game->name);
}

static void count_line(void *lines, const char *line) {
    *(int *)lines += *line != '\0';
}

/* The same games, narrated one by one. */
static uint64_t replayed_digest(const po_scenario *scenario, const char *words) {
    po_tally *tally = po_tally_for(&scenario->schema);
    po_player *player = NULL;
    po_error error;
    assert_ok(po_player_create(scenario, PO_ISA_SCALAR, &player, &error), error);
    int lines = 0;
    for (uint64_t game = GAMES; game-- > 0;) {
        po_job job = {
            TEST_SEED,      game,          1,
            .tally = tally, .leads = true, .narrator = {game % 16 ? NULL : count_line, &lines}};
        require(po_player_play(player, &job, &error) == PO_OK, "%s: %s", words, error.message);
    }
    require(lines > 0, "%s tells nothing", words);
    uint64_t digest = po_tally_digest(tally);
    po_player_free(player);
    po_tally_free(tally);
    return digest;
}

/* At extreme settings Power Auction stops before a count would overflow. Nothing else may fail. */
static bool is_known_overflow(const char *message) {
    return strstr(message, "power-auction: ") && strstr(message, "grew too large to count");
}

/* False if the rules stopped before an overflow, which they must then do on every lane width. */
static bool plays_alike_everywhere(const po_scenario *scenario, const char *words) {
    uint64_t expected = 0;
    bool stopped = false;
    for (po_isa isa = PO_ISA_SSE2; (int)isa < PO_ISA_COUNT; isa++) {
        if (!po_isa_available(isa)) continue;
        po_tally *tally = po_tally_for(&scenario->schema);
        po_error error;
        po_status status = po_play_range(scenario, TEST_SEED, 0, GAMES, isa, 1, tally, &error);
        uint64_t digest = po_tally_digest(tally);
        po_tally_free(tally);
        if (status != PO_OK) {
            require(!expected && is_known_overflow(error.message), "%s: %s", words, error.message);
            stopped = true;
            continue;
        }
        if (!expected) expected = replayed_digest(scenario, words);
        require(!stopped && digest == expected, "%s differs between %s and its replay", words,
                po_isa_name(isa));
    }
    return !stopped;
}

/* Those up to random. Agents that search are tested on their own. */
static int plain_agents(const po_scenario *scenario) {
    int count = 1;
    while (strcmp(po_catalog_agent(scenario, count - 1)->name, "random") != 0) count++;
    return count;
}

static const char *agent_of(const po_game *game, int number) {
    po_scenario *scenario = scenario_from("%s", game->name);
    const int count = plain_agents(scenario);
    const char *name = number % 2 ? po_catalog_agent(scenario, number / 2 % count)->name : "random";
    po_scenario_free(scenario);
    return name;
}

static void random_play_ends_legally_and_replays(void **state) {
    const po_game *game = *state;
    uint64_t random = 0;
    int ended = 0;
    for (int trial = 0; trial < SCENARIOS; trial++) {
        char words[LONGEST_WORDS];
        po_scenario *scenario = random_scenario(game, agent_of(game, trial), &random, words);
        ended += plays_alike_everywhere(scenario, words);
        po_scenario_free(scenario);
    }
    assert_in_range(ended, SCENARIOS - MOST_OVERFLOWS, SCENARIOS);
}

static bool goes_on(void *context, uint64_t games) {
    (void)context;
    (void)games;
    return true;
}

static po_usage *named_moves(const po_scenario *scenario) {
    po_usage *usage = po_usage_new();
    po_error error;
    assert_ok(po_usage_play(scenario, TEST_SEED, 0, 1, (po_watch){goes_on}, usage, &error), error);
    require(usage->moves->len > 0, "%s names no move", scenario->game->name);
    return usage;
}

static void add_ban(GArray *bans, int seat, const po_move_usage *move) {
    const po_ban_request ban = {seat, move->choice, move->move};
    g_array_append_val(bans, ban);
}

static void assert_plays_under(const char *words, const GArray *bans) {
    ref_words read;
    ref_read_words(words, &read);
    read.recipe.bans = (const void *)bans->data;
    read.recipe.ban_count = (int)bans->len;
    po_scenario *scenario = NULL;
    po_error error;
    require(po_catalog_build(&read.recipe, &scenario, &error) == PO_OK, "%s: %s", words,
            error.message);
    po_tally *tally = po_tally_for(&scenario->schema);
    require(po_play_range(scenario, TEST_SEED, 0, BANNED_GAMES, po_isa_best(), 1, tally, &error) ==
                    PO_OK ||
                is_known_overflow(error.message),
            "%s, with %u bans: %s", words, bans->len, error.message);
    po_tally_free(tally);
    po_scenario_free(scenario);
}

static void every_agent_stays_legal_without_any_one_move(void **state) {
    const po_game *game = *state;
    po_scenario *plain = scenario_from("%s", game->name);
    g_autoptr(po_usage) usage = named_moves(plain);
    for (int agent = 0; agent < plain_agents(plain); agent++) {
        g_autofree char *words =
            g_strdup_printf("%s :%s", game->name, po_catalog_agent(plain, agent)->name);
        for (unsigned i = 0; i < usage->moves->len; i++) {
            g_autoptr(GArray) bans = g_array_new(false, false, sizeof(po_ban_request));
            for (int seat = 0; seat < plain->schema.layout.seats; seat++)
                add_ban(bans, seat, &g_array_index(usage->moves, po_move_usage, i));
            assert_plays_under(words, bans);
        }
    }
    po_scenario_free(plain);
}

/* From a quarter of the moves to all of them, under random settings. */
static void every_agent_stays_legal_under_many_bans(void **state) {
    const po_game *game = *state;
    uint64_t random = 0;
    for (int trial = 0; trial < SCENARIOS; trial++) {
        char words[LONGEST_WORDS];
        po_scenario *plain = random_scenario(game, agent_of(game, 2 * trial + 1), &random, words);
        g_autoptr(po_usage) usage = named_moves(plain);
        g_autoptr(GArray) bans = g_array_new(false, false, sizeof(po_ban_request));
        const uint64_t quarters = 1 + below(&random, 4);
        for (unsigned i = 0; i < usage->moves->len; i++)
            for (int seat = 0; seat < plain->schema.layout.seats; seat++)
                if (below(&random, 4) < quarters)
                    add_ban(bans, seat, &g_array_index(usage->moves, po_move_usage, i));
        assert_plays_under(words, bans);
        po_scenario_free(plain);
    }
}

static int asked_seat(const po_stage *stage) {
    return stage->ask.seats ? po_lane_get(stage->kernels, stage->ask.seats, 0) : stage->ask.seat;
}

static void note_view(const po_stage *stage, int32_t *view) {
    const po_schema *schema = &stage->scenario->schema;
    memset(view, 0, VIEW_SIZE * sizeof *view);
    for (int i = 0, used = 0; i < schema->observation_count; i++) {
        if (schema->observations[i].sight == PO_FACT) view[used++] = stage->ask.facts[i];
        for (int k = 0; stage->ask.seen[i] && (k == 0 || k < schema->observations[i].count); k++)
            view[used++] =
                po_lane_get(stage->kernels, po_column_at(stage->kernels, stage->ask.seen[i], k), 0);
        require(used < VIEW_SIZE - 1024, "the view is too large for this test");
    }
}

/* Replaces all that the seat cannot know, and plays on until it is asked again. */
static void redraw(po_stage *stage, int seat) {
    stage->imagined = true;
    stage->game->redraw(stage->scenario->rules, &stage->batch, seat);
    po_stage_ask(stage);
    while (!stage->kernels->any(stage->ask.who, 1) || asked_seat(stage) != seat) {
        require(!stage->kernels->any(stage->ask.who, 1) || po_stage_decide(stage), "%s",
                stage->error.message);
        assert_int_equal(po_stage_advance(stage), PO_ASK);
    }
}

/* Agents see only the view, so no move can depend on what a redraw changes. */
static void no_view_depends_on_what_is_hidden(void **state) {
    const po_game *game = *state;
    po_scenario *scenario = scenario_from("%s :random", game->name);
    assert_true(!scenario->schema.layout.hidden || game->redraw);
    po_stage *stage = NULL;
    po_error error;
    assert_ok(po_stage_create(scenario, NULL, PO_ISA_SCALAR, &stage, &error), error);
    stage->key = po_key_from_seed(TEST_SEED);
    for (int index = 0; scenario->schema.layout.hidden && index < 200; index++) {
        stage->imagined = false;
        po_stage_start(stage, index, 1);
        po_step step = PO_LAP;
        for (int asks = index % 50 + 1;
             asks > 0 && step != PO_DONE && stage->kernels->any(stage->batch.playing, 1);
             asks -= step == PO_ASK) {
            require(step != PO_ASK || po_stage_decide(stage), "%s", stage->error.message);
            step = po_stage_advance(stage);
        }
        if (step != PO_ASK) continue;
        int32_t before[VIEW_SIZE], after[VIEW_SIZE];
        note_view(stage, before);
        redraw(stage, asked_seat(stage));
        note_view(stage, after);
        assert_memory_equal(before, after, sizeof before);
    }
    po_stage_free(stage);
    po_scenario_free(scenario);
}

int main(void) {
    int failed = 0;
    for (int number = 0; po_catalog_game(number); number++) {
        void *game = (void *)po_catalog_game(number);
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(random_play_ends_legally_and_replays, game),
            cmocka_unit_test_prestate(every_agent_stays_legal_without_any_one_move, game),
            cmocka_unit_test_prestate(every_agent_stays_legal_under_many_bans, game),
            cmocka_unit_test_prestate(no_view_depends_on_what_is_hidden, game),
        };
        failed += cmocka_run_group_tests_name(po_catalog_game(number)->name, tests, NULL, NULL);
    }
    return failed;
}
