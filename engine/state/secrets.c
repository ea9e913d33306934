/* Looks for secrets in a script that says it has none, since a search would make use of them.
 *
 * It plays a few random games, and each again with one early draw changed. If a seat was shown the
 * same in both, and they part before anything else is drawn, that draw was kept from the seat. */
#include "engine/state/secrets.h"

#include "engine/state/internal.h"
#include "engine/values/bindings.h"

enum { GAMES = 8, CHANGED_DRAWS = 8, MOST_QUESTIONS = 40 };

typedef struct {
    int seat, decision; /* the seat is -1 for the end of the game */
    int draws;          /* of the rules, so far */
    uint64_t shown;     /* a hash of the view, or of the outcomes */
} moment;

typedef struct {
    po_view_hasher *hasher;
    uint64_t game;
    int changed_draw; /* -1 for none */
    int draws, count;
    moment moments[MOST_QUESTIONS + 1];
} course;

static int draw_for(void *context, const po_address *address, int n, const double *odds) {
    course *own = context;
    const uint64_t bits =
        po_mix(po_mix(own->game << 32 | (uint64_t)address->tick << 8 | (uint64_t)address->stream) +
               po_counter_word(address->slot, address->decision, 0, false));
    int value = odds ? 0 : (int)(bits % (uint64_t)n);
    double left = (double)(bits >> 11) * 0x1p-53;
    for (int i = 0; odds && i < n && left >= 0; i++)
        if (odds[i] > 0) left -= odds[value = i];
    if (address->stream == 0 && own->draws++ == own->changed_draw) {
        do value = (value + 1) % n;
        while (odds && !(odds[value] > 0));
    }
    return value;
}

static void note_question(po_stage *stage, void *context) {
    course *own = context;
    const po_state state = {po_asked_seat(stage, 0), 0, stage};
    own->moments[own->count++] =
        (moment){state.turn, stage->ask.decision, own->draws, po_hash_view(own->hasher, &state)};
    if (own->count == MOST_QUESTIONS) po_stage_fail(stage, -1, "that is enough");
}

static void tell_nobody(void *context, const char *line) {
    (void)context, (void)line;
}

/* A game that fails is only cut short: the real ones will report it. */
static void play(po_stage *stage, course *own) {
    const po_stage_observer observer = {.decided = note_question, .context = own};
    stage->narrator.tell = tell_nobody; /* so that no code is compiled for these few games */
    stage->dice_override = (po_dice_override){draw_for, own};
    stage->observer = &observer;
    po_stage_start(stage, 0, 1);
    while (po_stage_play_lap(stage) == PO_LAP && own->draws < PO_MOST_DRAWS) {
    }
    stage->observer = NULL;
    if (stage->failed || po_lane_get(stage->kernels, stage->batch.playing, 0)) return;
    uint64_t outcomes = 0;
    for (int i = 0; i < stage->scenario->schema.outcome_count; i++)
        outcomes =
            po_mix(outcomes + 1 + (uint32_t)po_state_outcome(&(po_state){.stage = stage}, i));
    own->moments[own->count++] = (moment){-1, 0, own->draws, outcomes};
}

/* The question at which the changed draw was a secret, or NULL. */
static const moment *find_secret(const course *plain, const course *changed) {
    for (int i = 0; i < plain->count && i < changed->count; i++) {
        const moment *a = &plain->moments[i], *b = &changed->moments[i];
        if (a->draws != b->draws) return NULL;
        if (a->seat == b->seat && a->decision == b->decision && a->shown == b->shown) continue;
        return i > 0 && a[-1].draws == a->draws && a->draws > changed->changed_draw ? a - 1 : NULL;
    }
    return NULL;
}

static bool search_game(po_stage *stage, po_view_hasher *hasher, uint64_t game) {
    const po_scenario *scenario = stage->scenario;
    course plain = {hasher, game, -1};
    play(stage, &plain);
    /* The later games reach further. */
    for (int draw = 0, tried = 0; draw < plain.draws && tried++ < CHANGED_DRAWS;
         draw += (int)game / 2 + 1) {
        course changed = {hasher, game, draw};
        play(stage, &changed);
        const moment *secret = find_secret(&plain, &changed);
        if (!secret) continue;
        po_values_warn(scenario->values,
                       "%s has hidden = false, but seat %d decides '%s' without seeing an earlier "
                       "draw that matters, and a search will use it: put it in the view, or if it "
                       "is a secret, write on_redraw in place of hidden = false",
                       scenario->game->name, secret->seat + 1,
                       scenario->schema.decisions[secret->decision].decision.name);
        return true;
    }
    return false;
}

void po_warn_of_secrets(const po_scenario *scenario) {
    const po_schema *schema = &scenario->schema;
    if (schema->layout.hidden || !schema->decision_count || !po_replays_history(scenario)) return;
    po_strategy *random = NULL;
    po_stage *stage = NULL;
    po_view_hasher hasher = {0};
    po_error ignored;
    if (po_strategy_create(scenario, "random", &random, &ignored) == PO_OK &&
        po_imagined_stage(random, PO_ISA_SCALAR, &stage, &ignored) == PO_OK)
        for (uint64_t game = 0; game < GAMES && !search_game(stage, &hasher, game); game++) {
        }
    g_free(hasher.items);
    po_stage_free(stage);
    po_strategy_free(random);
}
