/* A whole command as a contender, from its words to its finished record. */
#include "bench/bench.h"

#include "engine/isa.h"
#include "runner/experiment.h"
#include <inttypes.h>

typedef struct {
    const bench_workload *workload;
    po_host host; /* without progress or notices */
} command;

char *bench_command_line(const bench_workload *workload, po_isa isa, uint64_t games) {
    return g_strdup_printf("%s --games %" PRIu64 " --seed %d --threads 1 --isa %s",
                           workload->command->words, MAX(games / workload->command->per_asked, 1),
                           BENCH_SEED, po_isa_name(isa));
}

static po_status play(const bench_contender *self, bench_lap *lap, po_error *error) {
    const command *own = self->state;
    g_autofree char *line = bench_command_line(own->workload, self->isa, lap->games);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    const po_command *found = po_find_command(own->host.commands, words[0], error);
    if (!found) return PO_FAILED;
    g_autoptr(po_request) request = po_request_new(found);
    PO_TRY(po_request_add_words(request, (int)g_strv_length(words) - 1,
                                (const char *const *)words + 1, error));
    po_reply reply = {0};
    po_status status = po_perform(request, &own->host, &reply, error);
    if (status == PO_OK && reply.record->partial) status = PO_FAIL(error, "interrupted");
    if (status == PO_OK)
        lap->games = own->workload->command->per_answered *
                     (uint64_t)json_integer_value(json_object_get(reply.record->answer, "games"));
    po_reply_release(&reply);
    return status;
}

bench_contender bench_command_for(const bench_workload *workload, po_isa isa, const po_host *host) {
    command *own = g_new(command, 1);
    *own = (command){workload, {.stop = host->stop, .commands = host->commands}};
    return (bench_contender){"command", play, own, g_free, .threads = 1, .isa = isa};
}
