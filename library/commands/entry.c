/* Runs a command for the library's caller, as cli/main.c does for a terminal. */
#include "engine/c_locale.h"
#include "experiments/commands.h"
#include "library/commands/answers.h"
#include "runner/experiment.h"

/* A host's functions take no context, and only the command's own thread calls them. */
static _Thread_local const po_call *present;

static void pass_progress(const po_progress *progress) {
    PO_IN_HOSTS_LOCALE;
    if (present && present->progress)
        present->progress(present->context, progress->activity ? progress->activity : "Playing",
                          progress->unit, progress->done, progress->total);
}

static void pass_notice(const char *line) {
    PO_IN_HOSTS_LOCALE;
    if (present && present->notice) present->notice(present->context, line);
}

static po_status read_request(const char *const *words, po_request **request, po_error *error) {
    const po_command *command = po_find_command(po_commands, words[0], error);
    if (!command) return PO_BAD_INPUT;
    const int count = (int)g_strv_length((char **)words) - 1;
    if (command->read_words)
        return command->read_words(po_commands, command, count, words + 1, request, error);
    *request = po_request_new(command);
    return po_request_add_words(*request, count, words + 1, error);
}

PO_API po_commands_entry po_commands_run;

po_status po_commands_run(const po_call *call, const po_agent *const *guests, po_answer **answer,
                          po_error *error) {
    po_reply reply = {0};
    if (g_str_equal(call->words[0], "help")) {
        reply.record = po_describe_commands(po_commands);
        *answer = po_answer_from(&reply, false);
        return PO_OK;
    }
    g_autoptr(po_request) request = NULL;
    PO_TRY(read_request(call->words, &request, error));
    const atomic_bool never = false;
    const po_host host = {.progress =
                              call->progress && !po_given(request, "quiet") ? pass_progress : NULL,
                          .notice = pass_notice,
                          .stop = call->stop ? (const atomic_bool *)call->stop : &never,
                          .abandon = call->abandon ? (const atomic_bool *)call->abandon : &never,
                          .commands = po_commands,
                          .guests = guests};
    const po_call *outer = present;
    present = call;
    const po_status status = po_perform(request, &host, &reply, error);
    if (reply.postscript) pass_notice(reply.postscript);
    present = outer;
    if (status == PO_OK || reply.record) *answer = po_answer_from(&reply, po_given(request, "all"));
    po_reply_release(&reply);
    return status;
}
