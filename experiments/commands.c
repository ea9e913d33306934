#include "runner/command.h"

#include "engine/names.h"
#include "runner/experiment.h"
#include <gsl/gsl_errno.h>
#include <string.h>

extern const po_command po_games_command;
extern const po_command po_describe_command;
extern const po_command po_run_command;
extern const po_command po_replay_command;
extern const po_command po_compare_command;
extern const po_command po_optimize_command;
extern const po_command po_tournament_command;
extern const po_command po_solve_command;
extern const po_command po_sweep_command;
extern const po_command po_sensitivity_command;
extern const po_command po_prices_command;
extern const po_command po_balance_command;
extern const po_command po_study_command;
extern const po_command po_check_command;

extern const po_command po_show_command;
extern const po_command po_plot_command;
extern const po_command po_report_command;
extern const po_command po_resume_command;
extern const po_command po_merge_command;
extern const po_command po_new_command;

/* clang-format off */
static const po_command *const commands[] = {
    &po_games_command,
    &po_describe_command,
    &po_new_command,
    &po_run_command,
    &po_replay_command,
    &po_compare_command,
    &po_optimize_command,
    &po_tournament_command,
    &po_solve_command,
    &po_sweep_command,
    &po_sensitivity_command,
    &po_prices_command,
    &po_balance_command,
    &po_study_command,
    &po_check_command,

    &po_show_command,
    &po_plot_command,
    &po_report_command,
    &po_resume_command,
    &po_merge_command,
};
/* clang-format on */

const po_command *po_command_at(int number) {
    return number < (int)G_N_ELEMENTS(commands) ? commands[number] : NULL;
}

const po_command *po_find_command(const char *name, po_error *error) {
    return po_find_command_among(po_command_at, name, error);
}

const po_command *po_find_command_among(const po_command *(*at)(int number), const char *name,
                                        po_error *error) {
    po_suggestion suggestion = {.typed = name};
    for (int number = 0; at(number); number++) {
        if (strcmp(at(number)->name, name) == 0) return at(number);
        po_suggestion_add(&suggestion, at(number)->name);
    }
    po_refuse_unknown(&suggestion, "command", NULL, error);
    return NULL;
}

po_status po_request_from_words(const po_command *command, int count, const char *const *words,
                                po_request **request, po_error *error) {
    if (command->read_words) return command->read_words(command, count, words, request, error);
    *request = po_request_new(command);
    return po_request_add_words(*request, count, words, error);
}

po_status po_perform(const po_request *request, const po_host *host, po_reply *reply,
                     po_error *error) {
    gsl_set_error_handler_off();
    PO_TRY(po_request_check(request, error));
    if (request->command->act) return request->command->act(request, host, reply, error);
    return po_run_experiment(request, &(po_history){0}, host, reply, error);
}

void po_reply_release(po_reply *reply) {
    po_record_free(reply->record);
    g_free(reply->text);
    g_free(reply->postscript);
    *reply = (po_reply){0};
}
