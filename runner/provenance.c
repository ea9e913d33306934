#include "runner/provenance.h"

#include "analysis/render/numbers.h"
#include "scripting/compile/compiling.h"
#include <inttypes.h>
#include <math.h>

enum { MOST_GAPS_SAID = 8 };

void po_report_gaps(const po_context *context, po_record *record) {
    if (context->gaps->len == 0) return;
    g_autoptr(GString) list = g_string_new(NULL);
    json_t *gaps = json_array();
    PO_FOR_ITEMS (po_range, gap, context->gaps) {
        if (json_array_size(gaps) < MOST_GAPS_SAID) {
            g_string_append_printf(list, "%s%" PRIu64, list->len ? ", " : "", gap->from);
            if (gap->to - 1 > gap->from) g_string_append_printf(list, " to %" PRIu64, gap->to - 1);
        }
        json_array_append_new(gaps, json_pack("{sIsI}", "first", (json_int_t)gap->from, "last",
                                              (json_int_t)gap->to - 1));
    }
    if (context->gaps->len > MOST_GAPS_SAID)
        g_string_append_printf(list, " and %u more ranges", context->gaps->len - MOST_GAPS_SAID);
    json_object_set_new(record->answer, "gaps", gaps);
    po_record_finding(record, PO_TONE_WARNING,
                      "There are gaps, since these games are missing: %s. Merge the other shards "
                      "in, or resume to play them.",
                      list->str);
}

/* To three digits, or whole if it has more. */
static po_phrase say_roughly(double amount) {
    return po_say_fixed(amount, amount > 0 ? 2 - (int)floor(log10(amount)) : 0, 0);
}

static void tell_speed(const po_context *context, const char *isa, int threads, double seconds,
                       po_record *record) {
    const int ranks = po_ranks_count(context->host->ranks);
    const double compiled = round(100 * po_compiled_share(context->inputs->compiler));
    g_autoptr(GString) means = g_string_new(NULL);
    g_string_printf(means, "%s, %s", isa, po_say_count(threads, "thread").text);
    if (ranks > 1) g_string_append_printf(means, " in %d ranks", ranks);
    if (compiled == 100)
        g_string_append(means, ", compiled");
    else if (compiled > 0)
        g_string_append_printf(means, ", %.0f%% compiled", compiled);
    if (context->learning_seconds > 0)
        g_string_append_printf(means, "; besides %s s of learning",
                               say_roughly(context->learning_seconds).text);
    seconds -= context->learning_seconds;
    po_record_fact(record, PO_FACT_PROVENANCE, "Speed", "%s in %s s, %s a second (%s)",
                   po_say_count((int64_t)context->games_played, "game").text,
                   say_roughly(seconds).text, say_roughly(context->games_played / seconds).text,
                   means->str);
}

void po_add_provenance(const po_context *context, po_record *record) {
    double seconds = po_seconds() - context->began;
    g_autofree char *digest = g_strdup_printf("%016" PRIx64, context->digest);
    const char *isa = po_isa_name(context->games_known > 0 ? context->isa_used : context->isa);
    const char *seed = po_given_text(context->request, "seed");
    const int threads =
                  context->threads + po_ranks_other_threads(context->host->ranks, context->request),
              ranks = po_ranks_count(context->host->ranks);
    json_t *answer =
        json_pack("{s:O?,s:s,s:I,s:s,s:s,s:i,s:f,s:f}", "game",
                  json_object_get(context->rules, "game"), "seed", seed ? seed : "0", "games",
                  (json_int_t)context->games_known, "digest", digest, "isa", isa, "threads",
                  threads, "seconds", round(seconds * 1e6) / 1e6, "confidence", record->confidence);
    if (ranks > 1) json_object_set_new(answer, "ranks", json_integer(ranks));
    const double compiled = po_compiled_share(context->inputs->compiler);
    if (compiled >= 0) json_object_set_new(answer, "compiled", json_real(compiled));
    if (po_given(context->request, "only")) json_object_set_new(answer, "only", json_true());
    json_object_update(answer, record->answer);
    json_decref(record->answer);
    record->answer = answer;
    if (po_given(context->request, "where"))
        po_record_fact(record, PO_FACT_SETUP, "Where", "%s",
                       po_given_text(context->request, "where"));
    if (po_given(context->request, "only"))
        po_record_fact(record, PO_FACT_SETUP, "Counted", "only the wins and what was asked for");
    if (context->shards > 1)
        po_record_fact(record, PO_FACT_SETUP, "Shard", "%s",
                       po_given_text(context->request, "shard"));
    if (seed && context->games_known > 0) po_record_fact(record, PO_FACT_SETUP, "Seed", "%s", seed);
    po_record_fact(record, PO_FACT_PROVENANCE, "Digest", "%s", digest);
    if (context->games_played > 0) tell_speed(context, isa, threads, seconds, record);
    po_record_fact(record, PO_FACT_PROVENANCE, "Version", "playout %s", PLAYOUT_VERSION);
}
