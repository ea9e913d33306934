/* The study command. Given a study, it turns into that study's command; alone, it lists them. */
#include "experiments/common/study/study.h"

static po_status list_studies(const po_request *request, const po_host *host, po_reply *reply,
                              po_error *error) {
    (void)request;
    g_autoptr(po_record) record = po_record_create("studies", "Built-in studies");
    po_sheet *sheet =
        PO_SHEET(record, "studies", "Run one with 'playout study NAME'", PO_SHEET_SUMMARY,
                 {"name", "Name", PO_CELL_TEXT}, {"command", "Command", PO_CELL_TEXT},
                 {"title", "Question", PO_CELL_TEXT});
    po_answer_rows(record, "studies", sheet);
    po_order_keys(sheet, "name command game");
    for (const po_builtin_file *file = po_builtin_files; file->name; file++) {
        g_autofree char *name = po_builtin_study_name(file), *path = po_builtin_study_path(file);
        g_autoptr(po_request) study = NULL;
        if (!name) continue;
        PO_TRY(po_study_read(host->commands, path, false, &study, error));
        const char *title = po_given(study, "title") ? po_given_text(study, "title") : "";
        json_t *row = PO_PUT(sheet, name, study->command->name, title);
        PO_SET(row, "game", po_given_text(study, "game"));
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
