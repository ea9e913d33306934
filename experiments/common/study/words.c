/* Finds the study that a command line names, and lays the flags over it. */
#include "catalog/catalog.h"
#include "engine/names.h"
#include "experiments/common/study/study.h"
#include "runner/request/setup.h"
#include "runner/study/study.h"
#include <string.h>

static const char EXTENSION[] = ".yaml";

char *po_builtin_study_name(const po_builtin_file *file) {
    if (!g_str_has_suffix(file->name, EXTENSION)) return NULL;
    return g_strndup(file->name, strlen(file->name) - strlen(EXTENSION));
}

char *po_builtin_study_path(const po_builtin_file *file) {
    return g_build_filename(PO_BUILTIN_FOLDER, file->name, NULL);
}

/* A file comes before a built-in study of the same name. */
static po_status find_study(const char *word, char **path, po_error *error) {
    po_suggestion suggestion = {word, "playout study"};
    bool is_file = g_file_test(word, G_FILE_TEST_EXISTS) && !g_file_test(word, G_FILE_TEST_IS_DIR);
    for (const po_builtin_file *file = po_builtin_files; !is_file && file->name; file++) {
        g_autofree char *name = po_builtin_study_name(file);
        if (name) po_suggestion_add(&suggestion, name);
        if (!name || !po_same_name(word, name)) continue;
        *path = po_builtin_study_path(file);
        return PO_OK;
    }
    if (!is_file && !strpbrk(word, "./"))
        return po_refuse_unknown(&suggestion, "study", NULL, error);
    *path = g_strdup(word);
    return PO_OK;
}

/* The study's own command is not known yet, so any command may say so. */
static bool is_switch(const po_command *const *commands, const char *flag) {
    po_error ignored;
    for (; *commands; commands++) {
        const po_option *option =
            po_command_find_option(*commands, flag + strspn(flag, "-"), &ignored);
        if (option) return option->kind == PO_TAKES_NOTHING;
    }
    return true;
}

/* The place of the first word that is no flag or its value; `count` if there is none. */
static int first_argument(const po_command *const *commands, int count, const char *const *words) {
    int at = 0;
    while (at < count && words[at][0] == '-') at += is_switch(commands, words[at]) ? 1 : 2;
    return MIN(at, count);
}

/* Whether one of the flags takes the place of a value from the file: the one with its key, or else
 * the whole list. */
static bool is_replaced(const po_option *option, const char *value, const po_request *flags) {
    static const char *const keyed[] = {"set", "vary", "grant", "ban", NULL};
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
    PO_FOR_OPTIONS (option, study->command)
        for (int i = po_given(study, option->name); i-- > 0;)
            if (is_replaced(option, po_given_item(study, option->name, i), flags))
                json_array_remove(json_object_get(study->values, option->name), (size_t)i);
    return po_request_override(study, flags, error);
}

static po_status check_complete(const po_request *study, const char *path, po_error *error) {
    PO_FOR_OPTIONS (option, study->command)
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

po_status po_study_from_words(const po_command *const *commands, const po_command *command,
                              int count, const char *const *words, po_request **request,
                              po_error *error) {
    bool as_check = command->experiment != NULL;
    int at = first_argument(commands, count, words);
    if (at == count || (as_check && names_game(words[at]))) {
        *request = po_request_new(command);
        return po_request_add_words(*request, count, words, error);
    }
    g_autofree char *path = NULL;
    PO_TRY(find_study(words[at], &path, error));
    PO_TRY(po_study_read(commands, path, as_check, request, error));
    g_autoptr(po_request) flags = po_request_new((*request)->command);
    PO_TRY(po_request_add_words(flags, at, words, error));
    PO_TRY(po_request_add_words(flags, count - at - 1, words + at + 1, error));
    PO_TRY(override(*request, flags, error));
    return check_complete(*request, path, error);
}
