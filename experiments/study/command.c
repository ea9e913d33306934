/* The study command: finding the study, laying flags over it, and listing the built-in ones. */
#include "catalog/catalog.h"
#include "catalog/seating.h"
#include "engine/names.h"
#include "experiments/study/study.h"
#include "runner/study/builtin.h"
#include "runner/study/paths.h"
#include <string.h>

static const char EXTENSION[] = ".yaml";

/* NULL for a table or script that a study uses. */
static char *study_name(const po_builtin_file *file) {
    if (!g_str_has_suffix(file->name, EXTENSION)) return NULL;
    return g_strndup(file->name, strlen(file->name) - strlen(EXTENSION));
}

static char *path_of(const po_builtin_file *file) {
    return g_build_filename(PO_BUILTIN_FOLDER, file->name, NULL);
}

/* A file comes before a built-in study of the same name. */
static po_status find_study(const char *word, char **path, po_error *error) {
    po_suggestion suggestion = {.typed = word};
    bool is_file = g_file_test(word, G_FILE_TEST_EXISTS) && !g_file_test(word, G_FILE_TEST_IS_DIR);
    for (const po_builtin_file *file = po_builtin_files; !is_file && file->name; file++) {
        g_autofree char *name = study_name(file);
        if (name) po_suggestion_add(&suggestion, name);
        if (!name || !po_same_name(word, name)) continue;
        *path = path_of(file);
        return PO_OK;
    }
    if (!is_file && !strpbrk(word, "./"))
        return po_refuse_unknown(&suggestion, "study", NULL, error);
    *path = g_strdup(word);
    return PO_OK;
}

/* The study's own command is not known yet, so any command may say so. */
static bool is_switch(const char *flag) {
    po_error ignored;
    for (int number = 0; po_command_at(number); number++) {
        const po_option *option =
            po_command_find_option(po_command_at(number), flag + strspn(flag, "-"), &ignored);
        if (option) return option->kind == PO_TAKES_NOTHING;
    }
    return true;
}

/* `count` if there is none. */
static int first_argument(int count, const char *const *words) {
    int at = 0;
    while (at < count && words[at][0] == '-') at += is_switch(words[at]) ? 1 : 2;
    return MIN(at, count);
}

/* Whether one of the flags takes the place of a value from the file: the one with its key, or else
 * the whole list. */
static bool is_replaced(const po_option *option, const char *value, const po_request *flags) {
    static const char *const keyed[] = {"set", "vary", "grant", NULL};
    if (g_str_equal(option->name, "agent")) return false; /* the last for a seat wins anyway */
    size_t key = g_strv_contains(keyed, option->name) ? po_key_length(value) + 1 : 0;
    for (int i = 0; i < po_given(flags, option->name); i++)
        if (strncmp(po_given_item(flags, option->name, i), value, key) == 0) return true;
    return false;
}

static bool chooses_format(const po_request *request) {
    return po_given(request, "json") || po_given(request, "csv") || po_given(request, "sheet");
}

static po_status override(po_request *study, const po_request *flags, po_error *error) {
    if (po_given(flags, "game"))
        return PO_REFUSE(error, "a study takes only flags, not '%s'", po_given_text(flags, "game"));
    static const char *const formats[] = {"json", "csv", "sheet"};
    for (int i = 0; chooses_format(flags) && i < PO_COUNT(formats); i++)
        po_request_remove(study, formats[i]);
    const po_option *option = NULL;
    for (int number = 0; (option = po_command_option(study->command, number)); number++)
        for (int i = po_given(study, option->name); i-- > 0;)
            if (is_replaced(option, po_given_item(study, option->name, i), flags))
                json_array_remove(json_object_get(study->values, option->name), (size_t)i);
    return po_request_override(study, flags, error);
}

static po_status check_complete(const po_request *study, const char *path, po_error *error) {
    const po_option *option = NULL;
    for (int number = 0; (option = po_command_option(study->command, number)); number++)
        if (option->required && !po_given(study, option->name))
            return PO_REFUSE(error, "%s lacks the key '%s', which %s needs", path, option->name,
                             study->command->name);
    return PO_OK;
}

/* check also takes a game, with its expectations as flags. */
static bool names_game(const char *word) {
    for (int number = 0; po_catalog_game(number); number++)
        if (po_same_name(word, po_catalog_game(number)->name)) return true;
    return po_names_code(word);
}

po_status po_study_from_words(const po_command *command, int count, const char *const *words,
                              po_request **request, po_error *error) {
    bool as_check = command->experiment != NULL;
    int at = first_argument(count, words);
    if (at == count || (as_check && names_game(words[at]))) {
        *request = po_request_new(command);
        return po_request_add_words(*request, count, words, error);
    }
    g_autofree char *path = NULL;
    PO_TRY(find_study(words[at], &path, error));
    PO_TRY(po_study_read(path, as_check, request, error));
    g_autoptr(po_request) flags = po_request_new((*request)->command);
    PO_TRY(po_request_add_words(flags, at, words, error));
    PO_TRY(po_request_add_words(flags, count - at - 1, words + at + 1, error));
    PO_TRY(override(*request, flags, error));
    return check_complete(*request, path, error);
}

static po_status list_studies(const po_request *request, const po_host *host, po_reply *reply,
                              po_error *error) {
    (void)request, (void)host;
    g_autoptr(po_record) record = po_record_create("studies", "Built-in studies");
    po_sheet *sheet =
        po_record_sheet(record, "studies", "Run one with 'playout study NAME'", PO_SHEET_SUMMARY);
    po_sheet_column(sheet, "name", "Name", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "command", "Command", PO_CELL_TEXT, 0);
    po_sheet_column(sheet, "title", "Question", PO_CELL_TEXT, 0);
    json_t *studies = json_array();
    json_object_set_new(record->answer, "studies", studies);
    for (const po_builtin_file *file = po_builtin_files; file->name; file++) {
        g_autofree char *name = study_name(file), *path = path_of(file);
        g_autoptr(po_request) study = NULL;
        if (!name) continue;
        PO_TRY(po_study_read(path, false, &study, error));
        const char *title = po_given(study, "title") ? po_given_text(study, "title") : "";
        po_put_text(sheet, name);
        po_put_text(sheet, study->command->name);
        po_put_text(sheet, title);
        json_array_append_new(studies,
                              json_pack("{ssssssss}", "name", name, "command", study->command->name,
                                        "game", po_given_text(study, "game"), "title", title));
    }
    reply->record = g_steal_pointer(&record);
    return PO_OK;
}

const po_command po_study_command = {
    .name = "study",
    .summary = "run the experiment that a YAML file describes, or list the built-in studies",
    .details = "A study's keys are the options of its command, and its paths start at its own "
               "folder. Any flag of that command may follow, and overrides the file.",
    .examples = "playout study\n"
                "playout study dragonslayer-knave --report knave.html\n"
                "playout study my-question.yaml --games 10M --set players=2",
    .groups = PO_OPTIONS_PRINTING,
    .options = (const po_option[]){{"study", PO_TAKES_PATH, "STUDY",
                                    "a .yaml or .json file, or the name of a built-in study",
                                    .bare = true},
                                   {0}},
    .read_words = po_study_from_words,
    .act = list_studies,
};
