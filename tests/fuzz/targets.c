#include "tests/fuzz/targets.h"

#include "analysis/render/render.h"
#include <gsl/gsl_errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const fuzz_target *const fuzz_targets[] = {&fuzz_arguments,
                                           &fuzz_agents,
                                           &fuzz_quantities,
                                           &fuzz_tables,
                                           &fuzz_studies,
                                           &fuzz_requests,
                                           &fuzz_journals,
                                           &fuzz_descriptions,
                                           &fuzz_files,
                                           &fuzz_rows,
                                           &fuzz_dice,
                                           &fuzz_policies,
                                           NULL};

#define FIGHT "dragonslayer --set mode=fight --seed 1 "
const char *const sample_commands[] = {
    "run " FIGHT "--agent 1=random --games 1.5k --shard 1/2 --of 'P(rounds>2)' --by rounds --json",
    "run fantos --seed=0x10 --precision 1% --where 'win.1 or capped' --confidence 0.9",
    "run robots --grant 1=ranged@2 --set features.ranged.cost=3 --seed 1",
    "moves " FIGHT "--move d4 --ban 2=die:d6",
    "compare " FIGHT "--seat 1 --against cover descending ascending --margin 0.01",
    "optimize " FIGHT "--seat 1 cover:factor=1..3 --maximize rounds",
    "exploit " FIGHT "cover --max-positions 1 --budget 100 --reply descending --payoff points",
    "tournament " FIGHT "bold=cover:factor=1 ascending random",
    "sweep " FIGHT "--vary head_start=0..4:2 --vary 'agent.1=random;cover' --vary dice=4/6,6/6",
    "sensitivity " FIGHT "--of win.1 --vary head_start=1,2",
    "balance " FIGHT "--vary head_start=0..2 --target win.1=50%±5% --target 'p90(rounds)<=6'",
    "check " FIGHT "--expect 'no seat above 45%' --expect 'capped<1%'",
    NULL};

GPtrArray *fuzz_seeds(const fuzz_target *target) {
    GPtrArray *seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    gsl_set_error_handler_off();
    target->sow(seeds);
    return seeds;
}

bool accepted(po_status status, const po_error *error) {
    g_assert_true(status == PO_OK || error->message[0] != '\0');
    return status == PO_OK;
}

bool may_name_plug_in(const char *input, size_t size) {
    return memmem(input, size, ".so", strlen(".so")) != NULL;
}

void sow_text(GPtrArray *seeds, const char *text) {
    g_ptr_array_add(seeds, g_bytes_new(text, strlen(text)));
}

const char *scratch_file(const char *content, size_t size) {
    static char *path;
    static int descriptor;
    if (!path) {
        descriptor = memfd_create("input", MFD_CLOEXEC);
        path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    }
    g_assert_true(ftruncate(descriptor, 0) == 0 &&
                  pwrite(descriptor, content, size, 0) == (ssize_t)size);
    return path;
}

po_request *request_of(const char *line) {
    int count = 0;
    g_auto(GStrv) words = NULL;
    po_error error;
    g_assert_true(g_shell_parse_argv(line, &count, &words, NULL));
    po_request *request = po_request_new(po_find_command(program_commands(), words[0], &error));
    if (po_request_add_words(request, count - 1, (const char *const *)words + 1, &error) != PO_OK)
        g_error("%s: %s", line, error.message);
    return request;
}

void render(const po_record *record) {
    g_autofree char *text = po_render_text(record, (po_text_style){.all = true});
    g_assert_true(g_utf8_validate(text, -1, NULL) && !strchr(text, '\033'));
    g_autofree char *printed = po_render_json(record);
    json_auto_t *json = json_loads(printed, JSON_ALLOW_NUL, NULL);
    g_assert_nonnull(json);
    g_autofree char *csv = NULL;
    po_error error = {""};
    accepted(po_render_csv(record, NULL, &csv, &error), &error);
}

bool sum_up(const po_record *stored) {
    static const atomic_bool stop = true;
    g_autoptr(po_request) request = NULL;
    po_error error = {""};
    if (!accepted(po_request_restore(program_commands(), stored->request, &request, &error),
                  &error))
        return false;
    po_history history = {&stored, .count = 1, .gap_policy = PO_STOP_THERE};
    po_reply reply = {0};
    po_status status =
        po_run_experiment(request, &history, &(po_host){.stop = &stop}, &reply, &error);
    if (status == PO_OK) {
        if (po_record_check(reply.record, &error) != PO_OK) g_error("%s", error.message);
        render(reply.record);
    }
    po_reply_release(&reply);
    return accepted(status, &error);
}
