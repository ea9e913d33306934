#include "analysis/render/render.h"
#include "catalog/catalog.h"
#include "cli/cli.h"
#include "engine/isa.h"
#include "runner/experiment.h"
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_BAD_INPUT = 2 };

static int fail(po_status status, const po_error *error) {
    if (error->message[0]) complain(error->message);
    return status == PO_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_FAILURE;
}

static po_status print(const char *text, po_error *error) {
    if (text) (void)fputs(text, stdout);
    if (fflush(stdout) == 0 && !ferror(stdout)) return PO_OK;
    return PO_FAIL(error, "cannot write the output: %s", strerror(errno));
}

/* print tells of a failure afterwards. */
static void print_piece(void *stream, const char *text, size_t length) {
    (void)fwrite(text, 1, length, stream);
}

static int print_and_free(char *text) {
    po_error error;
    po_status status = print(text, &error);
    g_free(text);
    return status == PO_OK ? EXIT_SUCCESS : fail(status, &error);
}

static char *version(void) {
    GString *text = g_string_new("playout " PLAYOUT_VERSION "\nInstruction sets here:");
    for (int isa = PO_ISA_COUNT - 1; isa >= 0; isa--)
        if (po_isa_available((po_isa)isa))
            g_string_append_printf(text, " %s", po_isa_name((po_isa)isa));
    return g_string_free(g_string_append_c(text, '\n'), false);
}

static char *text_of(const po_reply *reply, po_text_style style) {
    if (reply->text || !reply->record) return g_strdup(reply->text);
    drop_shown_warnings(reply->record);
    return po_render_text(reply->record, style);
}

/* After a failure, such as a failure to save, the result is printed even with --quiet. */
static po_status print_reply(const po_request *request, const po_reply *reply, po_text_style style,
                             bool failed, po_error *error) {
    g_autofree char *text = NULL;
    style.all = po_given(request, "all");
    if (reply->record && po_given(request, "json"))
        po_write_json(reply->record, print_piece, stdout);
    else if (reply->record && (po_given(request, "csv") || po_given(request, "sheet")))
        PO_TRY(po_render_csv(reply->record, po_given_text(request, "sheet"), &text, error));
    else if (failed || !po_given(request, "quiet"))
        text = text_of(reply, style);
    return print(text, error);
}

static int perform(const po_command *command, int count, const char *const *words,
                   po_ranks *ranks) {
    g_autoptr(po_request) request = NULL;
    po_error error, printing;
    if (!command->read_words) request = po_request_new(command);
    po_status status =
        request ? po_request_add_words(request, count, words, &error)
                : command->read_words(program_commands(), command, count, words, &request, &error);
    if (status != PO_OK) return fail(status, &error);
    po_host *host = open_terminal(po_given(request, "quiet"), ranks != NULL);
    host->commands = program_commands();
    host->ranks = ranks;
    po_reply reply = {0};
    status = po_perform(request, host, &reply, &error);
    clear_progress();
    /* mpirun lends its ranks a terminal even where its own output goes to a file. */
    po_text_style style = ranks ? (po_text_style){0} : po_text_style_for(STDOUT_FILENO);
    po_status printed = print_reply(request, &reply, style, status != PO_OK, &printing);
    if (reply.postscript) complain(reply.postscript);
    int exit_status = reply.exit_status;
    po_reply_release(&reply);
    if (status != PO_OK) exit_status = fail(status, &error);
    if (status != PO_OK && *host->stop) return PO_EXIT_INTERRUPTED;
    return status == PO_OK && printed != PO_OK ? fail(printed, &printing) : exit_status;
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int perform_on_ranks(const po_command *command, int argc, const char *const *argv,
                            const po_error *unknown) {
    po_ranks *ranks = NULL;
    po_error error;
    po_status status = po_ranks_join(argv + 1, &ranks, &error);
    int exit_status = EXIT_SUCCESS;
    if (status != PO_OK)
        exit_status = fail(status, &error);
    else if (po_ranks_is_follower(ranks))
        po_ranks_follow(ranks, open_terminal(true, true)->stop);
    else if (command)
        exit_status = perform(command, argc - 2, argv + 2, ranks);
    else
        exit_status = fail(PO_BAD_INPUT, unknown);
    po_ranks_leave(ranks);
    return exit_status;
}

/* The command, or NULL. What belongs after a command may have been put first. */
static const po_command *find_command(const char *word, po_error *error) {
    const po_command *command = po_find_command(program_commands(), word, error);
    bool is_game = strpbrk(word, "./") != NULL;
    for (int i = 0; po_catalog_game(i); i++) is_game |= g_str_equal(word, po_catalog_game(i)->name);
    if (g_regex_match_simple("^(-v|-?version)$", word, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        po_error_set(error, "unknown command '%s'; did you mean --version?", word);
    else if (is_game || word[0] == '-')
        po_error_set(error,
                     "a command comes first, as in 'playout run %s%s'; 'playout --help' lists them",
                     is_game ? "" : "GAME ", word);
    return command;
}

/* A tournament makes and frees a batch for every few thousand games. glibc would hand that memory
 * back each time, and taking it again costs as much as the games. */
static void keep_freed_memory(void) {
#ifdef M_TRIM_THRESHOLD
    enum { KEPT_BYTES = 8 << 20 };
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * KEPT_BYTES);
#endif
}

int main(int argc, char **argv) {
    keep_freed_memory();
    /* A closed pipe and a file size limit become errors that can be reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    bool help = argc < 2 || asks_for_help(argv[1]) || strcmp(argv[1], "help") == 0;
    if (help && argc < 3) return print_and_free(general_help());
    if (strcmp(argv[1], "--version") == 0) return print_and_free(version());
    po_error error;
    const po_command *command = find_command(argv[help ? 2 : 1], &error);
    for (int i = 2; i < argc && strcmp(argv[i], "--") != 0; i++) help |= asks_for_help(argv[i]);
    if (!help) return perform_on_ranks(command, argc, (const char *const *)argv, &error);
    return command ? print_and_free(command_help(command)) : fail(PO_BAD_INPUT, &error);
}
