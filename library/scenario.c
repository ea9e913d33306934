#include "catalog/catalog.h"
#include "catalog/sized.h"
#include "engine/c_locale.h"
#include "engine/pool.h"
#include "scripting/compile/compiling.h"
#include <glib.h>
#include <playout/playout.h>

static int length_of(const char *const *list) {
    int length = 0;
    while (list && list[length]) length++;
    return length;
}

static po_status read_settings(const char *const *words, po_pool *pool, po_recipe *recipe,
                               po_error *error) {
    recipe->setting_count = length_of(words);
    po_setting *settings = po_pool_take(pool, (size_t)recipe->setting_count * sizeof *settings);
    for (int i = 0; i < recipe->setting_count; i++) {
        const char *equals = words[i] + po_key_length(words[i]);
        if (!*equals) return PO_REFUSE(error, "a setting must be KEY=VALUE, not '%s'", words[i]);
        char *key = po_pool_adopt(pool, g_strndup(words[i], (size_t)(equals - words[i])));
        settings[i] = (po_setting){g_strstrip(key), equals + 1};
    }
    recipe->settings = settings;
    return PO_OK;
}

static po_status read_agents(const char *const *words, po_recipe *recipe, po_error *error) {
    for (int i = 0, count = length_of(words); i < count; i++) {
        const char *agent = words[i];
        int seat = 0;
        PO_TRY(po_take_seat(&agent, &seat, error));
        *(seat < 0 ? &recipe->other_agents : &recipe->agents[seat]) = agent;
    }
    return PO_OK;
}

static po_status read_grants(const char *const *words, po_pool *pool, po_recipe *recipe,
                             po_error *error) {
    recipe->grant_count = length_of(words);
    po_grant_request *grants = po_pool_take(pool, (size_t)recipe->grant_count * sizeof *grants);
    for (int i = 0; i < recipe->grant_count; i++) {
        char *text = po_pool_copy(pool, words[i]);
        PO_TRY(po_grant_parse(text, &grants[i], error));
    }
    recipe->grants = grants;
    return PO_OK;
}

static po_status build(const po_scenario_words *words, po_pool *pool, po_scenario **scenario,
                       po_error *error) {
    po_recipe recipe = {.game = words->game, .payoff = words->payoff};
    PO_TRY(read_settings(words->settings, pool, &recipe, error));
    PO_TRY(read_agents(words->agents, &recipe, error));
    PO_TRY(read_grants(words->grants, pool, &recipe, error));
    po_compile_mode mode = PO_COMPILE_AUTO;
    PO_TRY(po_compile_mode_parse(NULL, &mode, error));
    recipe.compiler = po_compiler_new(mode);
    po_status status = po_catalog_build(&recipe, scenario, error);
    if (status != PO_OK) po_compiler_free(recipe.compiler);
    return status;
}

po_status po_scenario_open(const po_scenario_words *words, po_scenario **scenario,
                           po_error *error) {
    PO_IN_C_LOCALE;
    *scenario = NULL;
    po_scenario_words own;
    PO_TRY(po_copy_sized(&own, sizeof own, words, "po_scenario_words", error));
    if (!own.game) return PO_REFUSE(error, "a scenario needs a game");
    po_pool pool = {0};
    po_status status = build(&own, &pool, scenario, error);
    po_pool_free(&pool);
    return status;
}

void po_scenario_close(po_scenario *scenario) {
    po_compiler *compiler = scenario ? scenario->compiler : NULL;
    po_scenario_free(scenario);
    po_compiler_free(compiler);
}

int po_scenario_seats(const po_scenario *scenario) {
    return scenario->schema.layout.seats;
}

const char *po_scenario_warning(const po_scenario *scenario, int index) {
    return po_values_warning(scenario->values, index);
}

const char *po_version(void) {
    return PLAYOUT_VERSION;
}

void po_free(void *text) {
    g_free(text);
}
