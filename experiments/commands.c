#include "experiments/commands.h"

extern const po_command po_games_command, po_describe_command, po_new_command, po_audit_command,
    po_run_command, po_replay_command, po_diff_command, po_compare_command, po_optimize_command,
    po_tournament_command, po_solve_command, po_exploit_command, po_learn_command, po_sweep_command,
    po_sensitivity_command, po_moves_command, po_prices_command, po_balance_command,
    po_study_command, po_check_command, po_show_command, po_plot_command, po_report_command,
    po_resume_command, po_merge_command;

const po_command *const po_commands[] = {&po_games_command,       &po_describe_command,
                                         &po_new_command,         &po_audit_command,
                                         &po_run_command,         &po_replay_command,
                                         &po_diff_command,        &po_compare_command,
                                         &po_optimize_command,    &po_tournament_command,
                                         &po_solve_command,       &po_exploit_command,
                                         &po_learn_command,       &po_sweep_command,
                                         &po_sensitivity_command, &po_moves_command,
                                         &po_prices_command,      &po_balance_command,
                                         &po_study_command,       &po_check_command,
                                         &po_show_command,        &po_plot_command,
                                         &po_report_command,      &po_resume_command,
                                         &po_merge_command,       NULL};
