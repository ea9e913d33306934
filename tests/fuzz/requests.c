/* Requests from a command line, a study and a result file, taken as far as an experiment's checks.
 */
#include "experiments/common/study/study.h"
#include "runner/request/setup.h"
#include "tests/fuzz/targets.h"
#include <string.h>

/* What is stored must read back as it was. */
static bool try_request(const po_request *request) {
    po_error error = {""};
    if (!accepted(po_request_check(request, &error), &error)) return false;
    if (!request->command->experiment) return true;
    g_autoptr(po_record) record = po_record_create("stored", "Stored");
    po_request_store(request, record->request);
    g_autoptr(po_request) restored = NULL;
    if (po_request_restore(program_commands(), record->request, &restored, &error) != PO_OK)
        g_error("%s", error.message);
    g_autofree char *line = po_request_command_line(request);
    g_autofree char *restored_line = po_request_command_line(restored);
    g_assert_cmpstr(line, ==, restored_line);
    return !may_name_plug_in(line, strlen(line)) && sum_up(record);
}

/* A word on each line. */
static bool feed_arguments(const char *input, size_t size) {
    (void)size;
    g_auto(GStrv) words = g_strsplit(input, "\n", -1);
    po_error error = {""};
    const po_command *command =
        words[0] ? po_find_command(program_commands(), words[0], &error) : NULL;
    if (!command) return false;
    g_autoptr(po_request) request = po_request_new(command);
    po_status status = po_request_add_words(request, (int)g_strv_length(words) - 1,
                                            (const char *const *)words + 1, &error);
    return accepted(status, &error) && try_request(request);
}

static void sow_arguments(GPtrArray *seeds) {
    for (const char *const *line = sample_commands; *line; line++) {
        g_auto(GStrv) words = NULL;
        g_assert_true(g_shell_parse_argv(*line, NULL, &words, NULL));
        g_autofree char *text = g_strjoinv("\n", words);
        sow_text(seeds, text);
    }
}

const fuzz_target fuzz_arguments = {"arguments", feed_arguments, sow_arguments, 1500};

static bool feed_study(const char *input, size_t size) {
    /* Reading a study loads its game, and an escape could spell any path. */
    if (may_name_plug_in(input, size) || memmem(input, size, "\\x", 2) ||
        memmem(input, size, "\\u00", 4) || memmem(input, size, "\\U", 2))
        return false;
    g_autoptr(po_request) request = NULL;
    po_error error = {""};
    return accepted(po_study_read(program_commands(), scratch_file(input, size), false, &request,
                                  &error),
                    &error) &&
           try_request(request);
}

static void sow_studies(GPtrArray *seeds) {
    for (const po_builtin_file *file = po_builtin_files; file->name; file++)
        if (g_str_has_suffix(file->name, ".yaml") && !strstr(file->bytes, ".csv"))
            sow_text(seeds, file->bytes);
    sow_text(seeds, "game: dragonslayer\nset: {dice: [4, 6], mode: fight}\nagents:\n  1: random\n"
                    "vary:\n  head_start: 0..2\n  reroll: [any, \"off\"]\ngames: 1e3 # few\n");
    sow_text(seeds, "{\"game\": \"robots\", \"entrants\": [\"kiter\", \"camper\"], \"seed\": 7}");
}

const fuzz_target fuzz_studies = {"studies", feed_study, sow_studies, 1000};

static bool feed_request(const char *input, size_t size) {
    g_autoptr(po_record) record = po_record_create("stored", "Stored");
    json_auto_t *json = json_loadb(input, size, JSON_ALLOW_NUL, NULL);
    if (json_object_update(record->request, json) != 0) return false;
    char *plain = json_dumps(json, 0);
    bool is_safe = !may_name_plug_in(plain, strlen(plain));
    free(plain);
    return is_safe && sum_up(record);
}

static void sow_requests(GPtrArray *seeds) {
    for (const char *const *line = sample_commands; *line; line++) {
        g_autoptr(po_request) request = request_of(*line);
        json_auto_t *stored = json_object();
        po_request_store(request, stored);
        char *text = json_dumps(stored, JSON_COMPACT);
        sow_text(seeds, text);
        free(text);
    }
}

const fuzz_target fuzz_requests = {"requests", feed_request, sow_requests, 1500};
