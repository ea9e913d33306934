#include "bench/bench.h"

#include "engine/names.h"
#include "runner/request/request.h"

static void free_workload(void *item) {
    bench_workload *workload = item;
    g_free(workload->name);
    g_free(workload->path);
    g_free(workload);
}

static bench_workload *add(GPtrArray *list, const char *name, const char *words,
                           bench_question question) {
    bench_workload *workload = g_new0(bench_workload, 1);
    workload->name = g_strdup(name);
    ref_read_words(words, &workload->words);
    workload->question = question;
    g_ptr_array_add(list, workload);
    return workload;
}

/* Beside the program in a build folder, or among an installed copy's documents. */
static char *find_example(const char *file) {
    static const char *const folders[] = {"examples", "../share/doc/playout/examples",
                                          "../lib/playout"};
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *home = g_path_get_dirname(program ? program : ".");
    for (int i = 0; i < PO_COUNT(folders); i++) {
        g_autofree char *path = g_build_filename(home, folders[i], file, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) return g_canonicalize_filename(path, NULL);
    }
    return NULL;
}

/* `*word`, which is the recipe's game or agent, names an example. */
static void locate(bench_workload *workload, const char **word) {
    workload->path = find_example(*word);
    if (workload->path)
        *word = workload->path;
    else
        workload->missing = *word;
}

static bench_question question_of(const char *name) {
    return g_str_equal(name, "dragonslayer/A")    ? BENCH_FIGHT_A
           : g_str_equal(name, "dragonslayer/B")  ? BENCH_FIGHT_B
           : g_str_equal(name, "robots/brawlers") ? BENCH_BRAWL
                                                  : BENCH_NO_QUESTION;
}

static void add_game(GPtrArray *all, const ref_rules *rules) {
    for (const ref_workload *own = rules->workloads; own->name; own++) {
        g_autofree char *name = g_strconcat(rules->game, "/", own->name, NULL),
                        *with_only = g_strconcat(name, "-only", NULL);
        bench_workload *made = add(all, name, own->words, question_of(name));
        made->reference = rules;
        if (bench_is_fight(made)) add(all, with_only, own->words, made->question)->only = true;
    }
    g_autofree char *name = g_strconcat(rules->game, "/default", NULL);
    add(all, name, rules->game, BENCH_NO_QUESTION);
}

/* On the two fights, where the games take the least of the time. The search is a small one, so that
 * a candidate gets as many games in a short lap as it would in a usual search. */
static void add_commands(GPtrArray *all) {
    static const struct {
        const char *name, *words;
        bench_command_words command;
    } commands[] = {
        {"commands/compare",
         "dragonslayer mode=fight :ascending",
         {"compare dragonslayer --set mode=fight --seat 1 --against ascending ascending descending "
          "--precision 1e-7",
          2, 2}},
        {"commands/optimize",
         "dragonslayer mode=fight 1:random :cover",
         {"optimize dragonslayer --set mode=fight --seat 2 --agent 1=random --against cover "
          "cover:factor=0..4:0.25",
          100, 1}},
        {"commands/tournament",
         "dragonslayer mode=fight :ascending",
         {"tournament dragonslayer --set mode=fight ascending descending --max-positions 1", 4,
          1}}};
    for (int i = 0; i < PO_COUNT(commands); i++)
        add(all, commands[i].name, commands[i].words, BENCH_NO_QUESTION)->command =
            &commands[i].command;
}

static GPtrArray *all_workloads(void) {
    GPtrArray *all = g_ptr_array_new_with_free_func(free_workload);
    for (const ref_rules *const *rules = ref_all; *rules; rules++) add_game(all, *rules);
    add_commands(all);
    bench_workload *made = add(all, "pig/plug-in", "pig/pig.so :hold:at=20", BENCH_PIG);
    locate(made, &made->words.recipe.game);
    made = add(all, "pig/lua", "pig.lua :hold:at=20", BENCH_PIG);
    locate(made, &made->words.recipe.game);
    static const char *const scripts[] = {"skirmish", "climb", "connect4", "realm"};
    for (int i = 0; i < PO_COUNT(scripts); i++) {
        g_autofree char *name = g_strconcat(scripts[i], "/lua", NULL),
                        *file = g_strconcat(scripts[i], ".lua", NULL);
        made = add(all, name, file, BENCH_NO_QUESTION);
        locate(made, &made->words.recipe.game);
    }
    made = add(all, "dragonslayer/lua", "dragonslayer mode=fight :cover.lua", BENCH_NO_QUESTION);
    locate(made, &made->words.recipe.other_agents);
    return all;
}

/* A workload answers to its whole name, and to either half. */
static bool answers_to(const bench_workload *workload, const char *name) {
    g_auto(GStrv) halves = g_strsplit(workload->name, "/", 2);
    return po_same_name(name, workload->name) || po_same_name(name, halves[0]) ||
           po_same_name(name, halves[1]);
}

static bool is_path(const char *name) {
    return g_str_has_suffix(name, ".lua") || g_str_has_suffix(name, ".so");
}

static po_status check_name(const GPtrArray *all, const char *name, po_error *error) {
    po_suggestion suggestion = {.typed = name};
    for (unsigned i = 0; i < all->len; i++) {
        const bench_workload *workload = all->pdata[i];
        if (is_path(name) || answers_to(workload, name)) return PO_OK;
        po_suggestion_add(&suggestion, workload->name);
    }
    return po_refuse_unknown(&suggestion, "workload", NULL, error);
}

GPtrArray *bench_choose_workloads(const po_request *request, po_error *error) {
    g_autoptr(GPtrArray) list = all_workloads();
    int names = request ? po_given(request, "workload") : 0;
    for (int n = 0; n < names; n++)
        if (check_name(list, po_given_item(request, "workload", n), error) != PO_OK) return NULL;
    for (unsigned i = list->len; names > 0 && i-- > 0;) {
        bool wanted = false;
        for (int n = 0; n < names; n++)
            wanted |= answers_to(list->pdata[i], po_given_item(request, "workload", n));
        if (!wanted) g_ptr_array_remove_index(list, i);
    }
    for (int n = 0; n < names; n++) {
        const char *name = po_given_item(request, "workload", n);
        if (!is_path(name)) continue;
        bench_workload *own = add(list, name, "", BENCH_NO_QUESTION);
        own->words.recipe.game = own->name;
    }
    return g_steal_pointer(&list);
}

po_inputs *bench_inputs_new(po_compile_mode mode) {
    po_inputs *inputs = po_inputs_new(NULL);
    inputs->compiler = po_compiler_new(mode);
    return inputs;
}

po_status bench_build(const bench_workload *workload, po_inputs *inputs, po_scenario **scenario,
                      po_error *error) {
    const po_recipe *recipe = &workload->words.recipe;
    g_autoptr(po_request) request = po_request_new(&po_setup_options);
    g_autoptr(po_setup) setup = NULL;
    PO_TRY(po_request_add(request, "game", recipe->game, error));
    PO_TRY(po_setup_read(request, inputs, &setup, error));
    for (int i = 0; i < recipe->setting_count; i++)
        po_setup_set(setup, recipe->settings[i].key, recipe->settings[i].value);
    for (int i = 0; i < recipe->grant_count; i++) po_setup_grant(setup, recipe->grants[i]);
    for (int seat = 0; seat < PO_MAX_SEATS; seat++)
        po_setup_seat(setup, seat, recipe->agents[seat]);
    po_setup_seat(setup, -1, recipe->other_agents);
    return po_setup_build(setup, scenario, error);
}

bool bench_is_scripted(const po_scenario *scenario) {
    bool scripted = scenario->game->open;
    for (int seat = 0; seat < scenario->schema.layout.seats; seat++)
        scripted |= scenario->seats[seat]->code.by_isa[PO_ISA_SCALAR]->open != NULL;
    return scripted;
}
