/* What ratings hide: dominance and cycles. Each is claimed only from simultaneous intervals. */
#include "experiments/tournament/tournament.h"

enum { MOST_SPOKEN = 3, NOBODY = -1 };

static bool provably_above(const po_standings *standings, int first, int second, int tests) {
    const po_jackknife *all = standings->jackknife;
    return all->values[first] > all->values[second] &&
           po_payoff_lead(standings, first, second, standings->tournament->alpha / tests).low > 0;
}

static int pairs_of(const po_standings *standings) {
    return standings->tournament->count * (standings->tournament->count - 1) / 2;
}

static bool dominates(const po_standings *standings, int better, int worse) {
    const int count = standings->tournament->count;
    for (int field = 0; field < count; field++)
        if (!provably_above(standings, po_payoff_at(standings, better, field),
                            po_payoff_at(standings, worse, field), pairs_of(standings) * count))
            return false;
    return true;
}

int po_dominator_of(const po_standings *standings, int entrant) {
    for (int place = 0; place < standings->tournament->count; place++)
        if (dominates(standings, standings->order[place], entrant)) return standings->order[place];
    return NOBODY;
}

void po_report_dominated(const po_standings *standings, const int *dominators) {
    const int count = standings->tournament->count;
    for (int best = 0; best < count; best++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (int place = 0; place < count; place++)
            if (dominators[standings->order[place]] == standings->order[best])
                g_ptr_array_add(names, (void *)po_name_at(standings, standings->order[place]));
        g_autofree char *list = po_say_list(names, names->len);
        if (names->len)
            po_record_finding(standings->tournament->record, PO_TONE_NEUTRAL,
                              "%s dominates %s: it does better against every entrant.",
                              po_name_at(standings, standings->order[best]), list);
    }
}

/* Searches breadth first for a cycle through the place `start` and later places only, so that each
 * cycle is found once, from its best-rated member. Writes each place's predecessor, and returns the
 * place that beats `start`, or NOBODY. */
static int close_cycle(const bool *beats, int count, int start, int *before) {
    g_autofree int *queue = g_new(int, (size_t)count);
    for (int place = 0; place < count; place++) before[place] = NOBODY;
    queue[0] = start;
    for (int head = 0, tail = 1; head < tail; head++) {
        int from = queue[head];
        if (beats[from * count + start]) return from;
        for (int to = start + 1; to < count; to++)
            if (beats[from * count + to] && before[to] == NOBODY)
                before[to] = from, queue[tail++] = to;
    }
    return NOBODY;
}

static void announce_cycle(const po_standings *standings, const json_t *names) {
    g_autoptr(GString) text = g_string_new(json_string_value(json_array_get(names, 0)));
    for (size_t i = 1; i <= json_array_size(names); i++)
        g_string_append_printf(
            text, "%s beats %s", i > 1 ? ", which" : "",
            json_string_value(json_array_get(names, i % json_array_size(names))));
    po_record_finding(standings->tournament->record, PO_TONE_WARNING,
                      "There is a cycle, which no rating can show: %s.", text->str);
}

/* One entrant beats another if it does better against it than the other way round. */
void po_report_cycles(const po_standings *standings) {
    const int count = standings->tournament->count, *order = standings->order;
    g_autofree bool *beats = g_new0(bool, (size_t)count *(size_t)count);
    g_autofree int *before = g_new(int, (size_t)count);
    for (int a = 0; a < count; a++)
        for (int b = 0; b < count; b++)
            beats[a * count + b] =
                provably_above(standings, po_payoff_at(standings, order[a], order[b]),
                               po_payoff_at(standings, order[b], order[a]), pairs_of(standings));
    json_t *cycles = json_array();
    PO_SET(standings->tournament->record->answer, "cycles", cycles);
    for (int start = 0; start < count; start++) {
        int place = close_cycle(beats, count, start, before);
        if (place == NOBODY) continue;
        json_t *names = json_array();
        for (; place != NOBODY; place = before[place])
            json_array_insert_new(names, 0, json_string(po_name_at(standings, order[place])));
        json_array_append_new(cycles, names);
        if (json_array_size(cycles) <= MOST_SPOKEN) announce_cycle(standings, names);
    }
}
