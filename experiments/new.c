#include "analysis/whole_file.h"
#include "catalog/catalog.h"
#include "runner/request/request.h"
#include <errno.h>
#include <string.h>

typedef struct {
    bool game, in_c;
    char *path; /* as given, without an extension */
    const char *name;
} project;

/* The name goes into C strings, CMake and agent specs as it is. */
static po_status check_name(const project *work, po_error *error) {
    static const char *const cmake_targets[] = {"all", "clean", "help", "install", NULL};
    bool plain = *work->name && *work->name != '-';
    for (const char *at = work->name; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool foreign = g_unichar_isalnum(letter) || g_unichar_ismark(letter);
        plain &= g_ascii_isalnum(*at) || strchr("-_", *at) || (foreign && !work->in_c);
    }
    if (!plain)
        return PO_REFUSE(error, "'%s' cannot be the name: use %sletters, digits, _ and an inner -",
                         work->name, work->in_c ? "ASCII " : "");
    if (work->in_c && g_strv_contains(cmake_targets, work->name))
        return PO_REFUSE(error, "'%s' cannot be the name, since CMake reserves it", work->name);
    return PO_OK;
}

static po_status read_project(const po_request *request, project *work, po_error *error) {
    const char *kind = po_given_text(request, "kind"), *lang = po_given_text(request, "lang");
    work->game = g_str_equal(kind, "game");
    if (!work->game && !g_str_equal(kind, "agent"))
        return PO_REFUSE(error, "new writes a game or an agent, not '%s'", kind);
    work->in_c = lang ? g_ascii_strcasecmp(lang, "c") == 0 : g_str_has_suffix(work->path, ".c");
    if (lang && !work->in_c && g_ascii_strcasecmp(lang, "lua") != 0)
        return PO_REFUSE(error, "--lang must be lua or c, not '%s'", lang);
    if (g_str_has_suffix(work->path, work->in_c ? ".c" : ".lua")) *strrchr(work->path, '.') = '\0';
    const char *slash = strrchr(work->path, '/');
    work->name = slash ? slash + 1 : work->path;
    return check_name(work, error);
}

static po_status check_is_free(const char *path, po_error *error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK)) return PO_OK;
    return PO_REFUSE(error, "%s exists already; choose another name, or remove it", path);
}

static po_status write_from(const char *model, const char *name, const char *path,
                            po_error *error) {
    g_auto(GStrv) parts = g_strsplit(model, "NAME", -1);
    g_autofree char *text = g_strjoinv(name, parts);
    PO_TRY(po_file_check(path, false, error));
    return po_file_write(path, text, strlen(text), false, error);
}

static void append_first_run(GString *text, const project *work, const char *file) {
    g_string_append(text, work->game ? "  playout run" : "  playout run dragonslayer --agent");
    g_autofree char *word = g_strconcat(work->game ? "" : "1=", file, NULL);
    po_append_word(text, word);
    g_string_append_c(text, '\n');
}

static po_status write_script(const project *work, GString *text, po_error *error) {
    g_autofree char *file = g_strconcat(work->path, ".lua", NULL);
    PO_TRY(check_is_free(file, error));
    PO_TRY(write_from(work->game ? po_template_game_lua : po_template_agent_lua, work->name, file,
                      error));
    g_string_printf(text, "Wrote %s. Next:\n", file);
    if (work->game) {
        g_string_append(text, "  playout play");
        po_append_word(text, file);
        g_string_append(text, " --seat 1\n");
    }
    append_first_run(text, work, file);
    if (work->game) {
        g_autofree char *page = g_strconcat(work->path, ".html", NULL);
        g_string_append(text, "  playout audit");
        po_append_word(text, file);
        po_append_word(text, "--report");
        po_append_word(text, page);
        g_string_append_c(text, '\n');
    }
    return PO_OK;
}

/* Where CMake finds this very playout: in its build folder, or in the prefix above bin. */
static void append_prefix(GString *text) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    if (!program) return;
    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *config = g_build_filename(folder, "playout-config.cmake", NULL);
    g_autofree char *prefix =
        g_file_test(config, G_FILE_TEST_EXISTS) ? g_strdup(folder) : g_path_get_dirname(folder);
    if (g_str_equal(prefix, "/usr") || g_str_equal(prefix, "/usr/local")) return;
    g_autofree char *flag = g_strconcat("-DCMAKE_PREFIX_PATH=", prefix, NULL);
    po_append_word(text, flag);
}

static po_status write_plugin(const project *work, GString *text, po_error *error) {
    g_autofree char *source = g_strdup_printf("%s/%s.c", work->path, work->name);
    g_autofree char *lists = g_strconcat(work->path, "/CMakeLists.txt", NULL);
    g_autofree char *build = g_strconcat(work->path, "/build", NULL);
    g_autofree char *plugin = g_strdup_printf("%s/%s.so", build, work->name);
    PO_TRY(check_is_free(source, error));
    PO_TRY(check_is_free(lists, error));
    if (g_mkdir_with_parents(work->path, 0777) != 0)
        return PO_REFUSE(error, "cannot make the folder %s: %s", work->path, g_strerror(errno));
    PO_TRY(write_from(work->game ? po_template_game_c : po_template_agent_c, work->name, source,
                      error));
    PO_TRY(write_from(po_template_plugin_cmake, work->name, lists, error));

    g_string_printf(text, "Wrote %s and %s. Next:\n  cmake -S", source, lists);
    po_append_word(text, work->path);
    po_append_word(text, "-B");
    po_append_word(text, build);
    append_prefix(text);
    g_string_append(text, "\n  cmake --build");
    po_append_word(text, build);
    g_string_append_c(text, '\n');
    append_first_run(text, work, plugin);
    return PO_OK;
}

static po_status write_new(const po_request *request, const po_host *host, po_reply *reply,
                           po_error *error) {
    (void)host;
    g_autofree char *path = g_strdup(po_given_text(request, "name"));
    project work = {.path = path};
    PO_TRY(read_project(request, &work, error));
    g_autoptr(GString) text = g_string_new(NULL);
    PO_TRY(work.in_c ? write_plugin(&work, text, error) : write_script(&work, text, error));
    reply->text = g_strdup(text->str);
    return PO_OK;
}

const po_command po_new_command = {
    .name = "new",
    .summary = "write a small game or agent, to change into your own",
    .details =
        "Lua gives NAME.lua, which runs as it is. C gives a folder NAME, from which CMake "
        "builds a plug-in that plays many games at once, and so much faster. No file is ever "
        "replaced.",
    .examples = "playout new game race\nplayout new agent bold\nplayout new game race --lang c",
    .options = (const po_option[]){{"kind", PO_TAKES_TEXT, "game|agent",
                                    "a game, or a strategy to play one with", .bare = true,
                                    .required = true},
                                   {"name", PO_TAKES_PATH, "NAME",
                                    "the name of the game or agent, and of its file or folder",
                                    .bare = true, .required = true},
                                   {"lang", PO_TAKES_TEXT, "lua|c", "default: lua"},
                                   {0}},
    .act = write_new,
};
