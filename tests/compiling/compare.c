/* compare_compiled GAMES WORDS...: plays each scenario in the interpreter and as compiled code,
 * game by game, and goes on after a game that fails. The words are as in tests/support/games.h.
 * Each line of the output has a scenario's number, a key, a count and a text, split by tabs. */
#include "bench/references/scenarios.h"
#include "catalog/catalog.h"
#include "engine/play/player.h"
#include "engine/state/sample.h"
#include "scripting/compile/compiling.h"
#include <inttypes.h>
#include <stdio.h>

enum { SEED = 1, SAMPLED_GAMES = 20 };

typedef struct {
    po_compiler *compiler;
    po_scenario *scenario;
    po_player *player;
} side;

static void tell(int number, const char *key, uint64_t count, const char *text) {
    g_autofree char *escaped = g_strescape(text, "\"");
    printf("%d\t%s\t%" PRIu64 "\t%s\n", number, key, count, escaped);
}

static void renew_player(side *own) {
    po_player_free(own->player);
    po_error error;
    if (po_player_create(own->scenario, po_isa_best(), &own->player, &error) != PO_OK)
        g_error("%s", error.message);
}

static void open_side(side *own, const char *text) {
    static ref_words words;
    ref_read_words(text, &words);
    words.recipe.compiler = own->compiler;
    po_error error;
    if (po_catalog_build(&words.recipe, &own->scenario, &error) != PO_OK)
        g_error("%s", error.message);
    own->player = NULL;
    renew_player(own);
}

static void close_side(const side *own) {
    po_player_free(own->player);
    po_scenario_free(own->scenario);
}

/* The error, or else a digest of the outcomes, the choices and the leads. To g_free. */
static char *play(const side *own, uint64_t first, uint64_t count) {
    po_tally *tally = po_tally_for(&own->scenario->schema);
    const po_job job = {SEED, first, count, .tally = tally, .leads = true};
    po_error error;
    char *result = po_player_play(own->player, &job, &error) == PO_OK
                       ? g_strdup_printf("#%016" PRIx64, po_tally_digest(tally))
                       : g_strdup(error.message);
    po_tally_free(tally);
    return result;
}

static bool go_on(void *context, uint64_t games) {
    (void)context, (void)games;
    return true;
}

static char *sample(const side *own, uint64_t games) {
    const size_t count = po_sample_words(&own->scenario->schema);
    g_autofree uint64_t *words = g_new0(uint64_t, count);
    po_error error;
    if (po_sample_play(own->scenario, SEED, games, (po_watch){go_on}, (po_sample *)words, &error) !=
        PO_OK)
        return g_strdup(error.message);
    return g_strdup_printf("#%016" PRIx64, po_digest_words(0, words, count));
}

/* Frees both results. */
static void compare(int number, const char *what, uint64_t game, char *interpreted,
                    char *compiled) {
    g_autofree char *both = g_strdup_printf("%s: %s, but compiled %s", what, interpreted, compiled);
    if (strcmp(interpreted, compiled) != 0) tell(number, "differs", game, both);
    g_free(interpreted);
    g_free(compiled);
}

static void tell_usage(int number, po_compiler *compiler) {
    g_autoptr(GVariant) news = g_variant_ref_sink(po_compiler_take_news(compiler));
    g_autoptr(GVariantIter) causes = NULL;
    guint64 compiled = 0, interpreted = 0, count = 0;
    const char *text = NULL;
    g_variant_get(news, "(ttt^&aya(ayt))", &compiled, &interpreted, NULL, &text, &causes);
    if (*text) g_error("%s", text);
    tell(number, "compiled", compiled, "");
    tell(number, "interpreted", interpreted, "");
    while (g_variant_iter_next(causes, "(^&ayt)", &text, &count))
        tell(number, "cause", count, text);
}

static void compare_scenario(side sides[2], int number, const char *words, uint64_t games) {
    for (int i = 0; i < 2; i++) open_side(&sides[i], words);
    bool has_failed = false;
    for (uint64_t game = 0; game < games; game++) {
        char *interpreted = play(&sides[0], game, 1);
        const bool fails = *interpreted != '#';
        if (fails) tell(number, "error", game, interpreted);
        has_failed |= fails;
        compare(number, "game", game, interpreted, play(&sides[1], game, 1));
        if (fails) renew_player(&sides[1]); /* which tries simple code again */
    }
    /* Only now do a built-in game's lanes fill. Which of several errors comes first is open. */
    if (!has_failed)
        compare(number, "batch", games, play(&sides[0], 0, games), play(&sides[1], 0, games));
    const uint64_t few = MIN(games, SAMPLED_GAMES);
    compare(number, "sample", few, sample(&sides[0], few), sample(&sides[1], few));
    for (int i = 0; i < 2; i++) close_side(&sides[i]);
    tell_usage(number, sides[1].compiler);
}

int main(int count, char **arguments) {
    g_autoptr(po_compiler) never = po_compiler_new(PO_COMPILE_NEVER);
    g_autoptr(po_compiler) always = po_compiler_new(PO_COMPILE_ALWAYS);
    side sides[2] = {{never}, {always}};
    for (int i = 2; i < count; i++)
        compare_scenario(sides, i - 2, arguments[i], g_ascii_strtoull(arguments[1], NULL, 10));
    return 0;
}
