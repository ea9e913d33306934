#include "bench/references/scenarios.h"

#include <ctype.h>
#include <stdio.h>

static void read_grant(char *word, po_grant_request *grant) {
    char *thing = NULL, *price = strrchr(word, '@');
    if (price) *price++ = '\0';
    int seat = (int)strtol(word, &thing, 10) - 1;
    *grant = (po_grant_request){seat, thing + 1, price != NULL,
                                price ? (int)strtol(price, NULL, 10) : 0};
}

static void read_word(char *word, ref_words *words) {
    po_recipe *recipe = &words->recipe;
    char *rest = NULL;
    for (char *space = strchr(word, '~'); space; space = strchr(space, '~')) *space = ' ';
    if (!recipe->game) {
        recipe->game = word;
    } else if (word[0] == ':') {
        recipe->other_agents = word + 1;
    } else if (word[0] == '+') {
        read_grant(word + 1, &words->grants[recipe->grant_count++]);
    } else if (isdigit((unsigned char)word[0])) {
        long seat = strtol(word, &rest, 10) - 1;
        recipe->agents[seat] = rest + 1;
    } else {
        rest = strchrnul(word, '=');
        if (*rest) *rest++ = '\0';
        words->settings[recipe->setting_count++] = (po_setting){word, rest};
    }
}

void ref_read_words(const char *text, ref_words *words) {
    words->recipe = (po_recipe){.settings = words->settings, .grants = words->grants};
    (void)snprintf(words->text, sizeof words->text, "%s", text);
    char *place = NULL, *word = strtok_r(words->text, " ", &place);
    for (int count = 0; word && count < REF_MOST_WORDS; count++, word = strtok_r(NULL, " ", &place))
        read_word(word, words);
}

const ref_rules *ref_rules_for(const po_scenario *scenario) {
    const ref_rules *const *rules = ref_all;
    while (*rules && strcmp((*rules)->game, scenario->game->name) != 0) rules++;
    return *rules;
}

void *ref_set_up(const ref_rules *rules, const po_scenario *scenario, const po_recipe *recipe,
                 bool own_agents) {
    ref_grant grants[REF_MOST_WORDS];
    ref_scenario request = {
        .values = scenario->values, .grants = grants, .grant_count = recipe->grant_count};
    for (int i = 0; i < recipe->grant_count; i++)
        grants[i] =
            (ref_grant){recipe->grants[i].seat, recipe->grants[i].thing, recipe->grants[i].price};
    for (int seat = 0; own_agents && seat < scenario->schema.layout.seats; seat++) {
        const po_strategy *strategy = scenario->seats[seat];
        const char *name = strategy->code.by_isa[PO_ISA_SCALAR]->name;
        if (ref_place_in(rules->agents, name) < 0) continue;
        request.agents[seat].name = name;
        request.agents[seat].values = strategy->values;
    }
    void *setup = calloc(1, rules->setup_size);
    if (!setup) abort();
    rules->configure(setup, &request);
    return setup;
}
