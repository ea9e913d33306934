#include "runner/exact.h"

#include "analysis/quantities/exact.h"
#include "runner/task/task.h"
#include <math.h>
#include <string.h>

static po_evaluation *new_evaluation(int outcomes, size_t endings) {
    po_evaluation *made = po_evaluation_new(outcomes, endings);
    if (!made) g_error("out of memory");
    return made;
}

/* The journal's words are: positions, repeats, endings; each outcome's `whole` and mean; each
 * ending's chance and values; and `cut` and `doubted`, unless both are 0. */
enum { HEAD_WORDS = 3, TAIL_WORDS = 2 };

static size_t words_for(size_t outcomes, size_t endings) {
    return HEAD_WORDS + 2 * outcomes + endings * (outcomes + 1);
}

static void remember(po_context *context, const char *key, const po_evaluation *evaluation) {
    const size_t outcomes = (size_t)evaluation->outcome_count;
    g_autofree uint64_t *words =
        g_new(uint64_t, words_for(outcomes, evaluation->ending_count) + TAIL_WORDS);
    uint64_t *next = words;
    *next++ = evaluation->positions;
    *next++ = evaluation->repeats;
    *next++ = evaluation->ending_count;
    for (size_t i = 0; i < outcomes; i++) {
        *next++ = evaluation->whole[i];
        memcpy(next++, &evaluation->means[i], sizeof *next);
    }
    for (size_t ending = 0; ending < evaluation->ending_count; ending++) {
        memcpy(next++, &evaluation->chances[ending], sizeof *next);
        for (size_t i = 0; i < outcomes; i++)
            *next++ = (uint32_t)po_evaluation_ending(evaluation, ending)[i];
    }
    if (evaluation->cut > 0 || evaluation->doubted) {
        memcpy(next++, &evaluation->cut, sizeof *next);
        *next++ = (uint32_t)evaluation->doubted;
    }
    po_context_remember(context, key, words, (size_t)(next - words));
}

static po_status read_back(const GArray *words, int outcome_count, po_evaluation **evaluation,
                           po_error *error) {
    const size_t outcomes = (size_t)outcome_count;
    const uint64_t *next = (const void *)words->data;
    if (words->len < HEAD_WORDS || next[2] > words->len ||
        (words->len != words_for(outcomes, next[2]) &&
         words->len != words_for(outcomes, next[2]) + TAIL_WORDS))
        return PO_REFUSE(error, "the stored exact answer does not fit this game");
    po_evaluation *made = *evaluation = new_evaluation(outcome_count, next[2]);
    made->positions = *next++;
    made->repeats = *next++;
    made->ending_count = *next++;
    for (size_t i = 0; i < outcomes; i++) {
        made->whole[i] = *next++;
        memcpy(&made->means[i], next++, sizeof *next);
    }
    for (size_t ending = 0; ending < made->ending_count; ending++) {
        memcpy(&made->chances[ending], next++, sizeof *next);
        for (size_t i = 0; i < outcomes; i++)
            made->endings[ending * outcomes + i] = (int32_t)(uint32_t)*next++;
    }
    if (words->len == words_for(outcomes, made->ending_count)) return PO_OK;
    memcpy(&made->cut, next++, sizeof *next);
    made->doubted = (int32_t)(uint32_t)*next;
    return PO_OK;
}

/* Gives one without endings if the context has stopped. */
static po_status evaluate(po_context *context, const po_scenario *scenario, bool needs_detail,
                          po_evaluation **evaluation, po_error *error) {
    g_autofree char *key =
        g_strconcat(needs_detail ? "detailed " : "exact ", scenario->label, NULL);
    const GArray *known = po_context_recall(context, key);
    if (known) return read_back(known, scenario->schema.outcome_count, evaluation, error);
    if (!context->stopped) {
        const char *activity = context->activity;
        context->activity = "Enumerating";
        po_exact_limits limits = {po_given_count(context->request, "max-positions", 0),
                                  po_context_watch(context), needs_detail};
        po_status status = po_evaluate(scenario, &limits, evaluation, error);
        context->activity = activity;
        if (status == PO_OK) remember(context, key, *evaluation);
        if (status == PO_OK || !context->stopped) return status;
    }
    *evaluation = new_evaluation(scenario->schema.outcome_count, 0);
    return PO_OK;
}

static po_status refuse_outcome(const po_evaluation *evaluation, const po_schema *schema,
                                int outcome, const char *text, po_error *error) {
    const char *name = schema->outcomes[outcome].name;
    return PO_REFUSE(error,
                     "'%s' has no exact answer: it needs the distribution of %s, and %s; leave out "
                     "--exact to estimate it",
                     text, name,
                     evaluation->repeats ? "positions repeat in this game"
                                         : "that would take too many positions");
}

static po_status require_condition(const po_evaluation *evaluation, const po_schema *schema,
                                   const po_condition *condition, const char *text,
                                   po_error *error) {
    for (int outcome = 0; condition && outcome < schema->outcome_count; outcome++)
        if (!evaluation->whole[outcome] && po_condition_reads(condition, outcome))
            return refuse_outcome(evaluation, schema, outcome, text, error);
    return PO_OK;
}

static po_status require_quantity(const po_evaluation *evaluation, const po_schema *schema,
                                  const po_quantity *quantity, bool mean_will_do, po_error *error) {
    mean_will_do &= quantity->kind == PO_MEAN && !quantity->formula;
    for (int outcome = 0; outcome < schema->outcome_count; outcome++)
        if (!evaluation->whole[outcome] && po_quantity_reads(quantity, outcome) &&
            !(mean_will_do && !isnan(evaluation->means[outcome])))
            return refuse_outcome(evaluation, schema, outcome, quantity->text, error);
    int32_t score = 0;
    for (size_t i = 0; quantity->formula && i < evaluation->ending_count; i++)
        PO_TRY(po_quantity_scores(quantity,
                                  (po_finished_games){NULL, po_evaluation_ending(evaluation, i), 1},
                                  &score, error));
    return PO_OK;
}

/* A survey's means are reported as missing instead, since most were not asked for. */
static po_status require_all(const po_task *task, const po_entry *entry,
                             const po_evaluation *evaluation, po_error *error) {
    const po_schema *schema = &entry->scenario->schema;
    PO_TRY(require_condition(evaluation, schema, entry->where, task->where, error));
    PO_FOR_ITEMS (po_term, term, entry->terms)
        PO_TRY(require_quantity(evaluation, schema, term->quantity, !entry->where, error));
    if (!task->quantities || entry != (const void *)task->entries->data) return PO_OK;
    for (unsigned i = 0; i < task->quantities->len; i++) {
        const po_quantity *quantity = task->quantities->pdata[i];
        if (quantity->kind != PO_MEAN)
            PO_TRY(require_quantity(evaluation, schema, quantity, false, error));
    }
    return task->by ? require_quantity(evaluation, schema, task->by, false, error) : PO_OK;
}

static po_status evaluate_enough(po_context *context, const po_task *task, const po_entry *entry,
                                 po_evaluation **all, po_error *error) {
    po_status status = PO_BAD_INPUT;
    for (int attempt = 0; status != PO_OK && attempt <= po_replays_history(entry->scenario);
         attempt++) {
        g_clear_pointer(all, po_evaluation_free);
        PO_TRY(evaluate(context, entry->scenario, attempt > 0, all, error));
        status = (*all)->ending_count > 0 ? require_all(task, entry, *all, error) : PO_OK;
    }
    return status;
}

static void note_caveats(po_context *context, const po_scenario *scenario,
                         const po_evaluation *evaluation) {
    context->exact.cut = fmax(context->exact.cut, evaluation->cut);
    if (!evaluation->doubted || context->exact.doubt[0]) return;
    const int outcome = evaluation->doubted - 1;
    g_snprintf(context->exact.doubt, sizeof context->exact.doubt, "%s%s",
               outcome < 0 ? "runs into an error that the search never met"
                           : "disagrees with it about ",
               outcome < 0                 ? ""
               : outcome < PO_FIRST_METRIC ? "who wins"
                                           : scenario->schema.outcomes[outcome].name);
}

void po_context_tell_caveats(const po_context *context, po_record *record) {
    if (context->exact.cut > 0) {
        const double bound = pow(10, floor(log10(context->exact.cut)) + 1);
        PO_SET(record->answer, "cut_chance", bound);
        po_record_finding(
            record, PO_TONE_NEUTRAL,
            "The longest games, with a chance below %.0e in all, were not followed to their end.",
            bound);
    }
    if (!context->exact.doubt[0]) return;
    PO_SET(record->answer, "sample_disagrees", json_true());
    po_record_finding(record, PO_TONE_WARNING,
                      "Do not trust this exact answer: a sample of games %s. A call of position() "
                      "leaves out a value that matters; add it, or remove all such calls.",
                      context->exact.doubt);
}

/* The endings that fit the condition and, if `by` is given, have that score; NULL stands for any.
 * Their chances are scaled up to 1 from what they were together. */
static po_evaluation *restricted(const po_evaluation *all, const po_condition *condition,
                                 const po_quantity *by, int32_t score, double *chance) {
    const size_t outcomes = (size_t)all->outcome_count;
    po_evaluation *part = new_evaluation(all->outcome_count, all->ending_count);
    part->positions = all->positions;
    part->repeats = all->repeats;
    memcpy(part->whole, all->whole, outcomes * sizeof *part->whole);
    *chance = 0;
    for (size_t i = 0; i < all->ending_count; i++) {
        const int32_t *ending = po_evaluation_ending(all, i);
        if (condition && !po_condition_holds(condition, ending)) continue;
        if (by && po_exact_score(by, ending) != score) continue;
        memcpy(part->endings + part->ending_count * outcomes, ending, outcomes * sizeof *ending);
        *chance += part->chances[part->ending_count++] = all->chances[i];
    }
    for (size_t i = 0; i < part->ending_count; i++) part->chances[i] /= *chance;
    return part;
}

static po_status form_groups(const po_task *task, po_error *error) {
    const po_evaluation *all = task->counts->exact[0];
    for (size_t ending = 0; ending < all->ending_count; ending++) {
        unsigned place;
        const int32_t score = po_exact_score(task->by, po_evaluation_ending(all, ending));
        PO_TRY(po_counts_group(task, task->counts, score, &place, error));
        po_counts *group = task->counts->groups->pdata[place];
        if (group->exact) continue;
        group->exact = g_new0(po_evaluation *, (size_t)group->entry_count);
        group->exact[0] = restricted(all, NULL, task->by, score, &group->chance);
    }
    return PO_OK;
}

po_status po_context_enumerate(po_context *context, po_task *task, po_error *error) {
    po_counts_free(task->counts);
    po_counts *counts = task->counts = po_counts_new(task);
    counts->exact = g_new0(po_evaluation *, (size_t)counts->entry_count);
    for (int i = counts->entry_count - 1; i >= 0; i--) {
        const po_entry *entry = &g_array_index(task->entries, po_entry, i);
        g_autoptr(po_evaluation) all = NULL;
        PO_TRY(evaluate_enough(context, task, entry, &all, error));
        note_caveats(context, entry->scenario, all);
        counts->chance = 1;
        counts->exact[i] = entry->where ? restricted(all, entry->where, NULL, 0, &counts->chance)
                                        : g_steal_pointer(&all);
        context->digest = po_digest_words(context->digest,
                                          (uint64_t[]){po_evaluation_digest(counts->exact[i])}, 1);
    }
    return task->by ? form_groups(task, error) : PO_OK;
}

po_status po_context_answer(po_context *context, po_task *const *tasks, int count,
                            po_error *error) {
    if (!po_given(context->request, "exact")) return po_context_play(context, tasks, count, error);
    if (po_given(context->request, "precision"))
        return PO_REFUSE(error, "--precision cannot go with --exact, which plays no games");
    for (int i = 0; i < count; i++) PO_TRY(po_context_enumerate(context, tasks[i], error));
    return PO_OK;
}
