#include "agents/learning/course.h"

#include "engine/play/scheduler.h"

static const double SECONDS_BETWEEN_REPORTS = 0.05;

void po_course_open(po_course *course, const po_training_plan *plan) {
    *course = (po_course){*plan, .practices = g_new0(po_practice *, (size_t)plan->threads)};
    for (int thread = 0; thread < plan->threads; thread++)
        course->practices[thread] = po_practice_new(&course->plan);
    po_course_use(course, plan->start ? g_memdup2(plan->start->lexicon, sizeof(po_lexicon))
                                      : po_lexicon_new());
}

void po_course_close(po_course *course) {
    for (int thread = 0; thread < course->plan.threads; thread++)
        po_practice_free(course->practices[thread]);
    g_free((void *)course->practices);
    g_free(course->lexicon);
}

void po_course_use(po_course *course, po_lexicon *lexicon) {
    g_free(course->lexicon);
    course->lexicon = lexicon;
    for (int thread = 0; thread < course->plan.threads; thread++)
        po_practice_use(course->practices[thread], lexicon, NULL);
}

static void report(po_course *course) {
    const po_training_plan *plan = &course->plan;
    const double now = po_seconds();
    if (!plan->report || now < course->last_report + SECONDS_BETWEEN_REPORTS) return;
    course->last_report = now;
    if (!plan->report(plan->context, (double)course->decisions_made, course->decisions_planned))
        course->is_stopped = true;
}

po_status po_course_play(po_course *course, int thread, const po_practice_game *game,
                         po_practice_result *result, po_error *error) {
    if (thread == 0) report(course);
    if (course->is_stopped) return PO_FAIL(error, "interrupted");
    const po_status status = po_practice_play(course->practices[thread], game, result, error);
    if (status == PO_FAILED) po_error_set(error, "in a practice game: %s", error->message);
    return status;
}
