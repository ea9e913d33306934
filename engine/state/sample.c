#include "engine/state/sample.h"

#include "engine/play/legal.h"
#include "engine/state/internal.h"

/* No further game is begun after this many fields decided and standings kept. */
enum { MOST_WORK = 200000, RACES_A_GAME = 8 };

typedef struct {
    size_t first_standing;
    int rounds;
    bool went_on; /* after its last whole round */
    int32_t winners;
    unsigned asked; /* a bit for each seat that has decided in the round in hand */
} course;

typedef struct {
    po_form form;
    po_sample *sample;
    int32_t *move;
    int seats;
    course now;
    GArray *courses, *standings; /* of course; of int32_t, for each round and seat */
    GArray *asked;               /* of a course's `asked`, for each round */
    /* As they were when the game in hand began. */
    po_sample *before;
    size_t size;
    int64_t fields_decided;
} sampler;

/* Saved samples have room for at least one column's options. */
static size_t offers_words(const po_field *field) {
    const size_t options = (size_t)MAX(field->high + 1, PO_COLUMN_OPTIONS),
                 size = sizeof(po_offers) + options * sizeof *(po_offers){0}.options;
    return field->counted && field->labels ? size / sizeof(uint64_t) : 0;
}

size_t po_offers_index(const po_schema *schema, int decision, int field, int role) {
    size_t before = 0;
    for (int i = 0; i <= decision && i < schema->decision_count; i++)
        for (int j = 0; j < (i < decision ? schema->decisions[i].field_count : field); j++)
            before += offers_words(&schema->decisions[i].fields[j].field);
    before *= (size_t)po_counted_roles(schema);
    if (role == 0) return before;
    return before + (size_t)role * offers_words(&schema->decisions[decision].fields[field].field);
}

size_t po_sample_words(const po_schema *schema) {
    return sizeof(po_sample) / sizeof(uint64_t) +
           po_offers_index(schema, schema->decision_count, 0, 0);
}

static void count_offers(po_form *form, int field, const po_field *declared,
                         const po_domain *domain, void *column) {
    const sampler *own = (sampler *)form;
    const po_schema *schema = &form->stage->scenario->schema;
    const po_ask *ask = form->ask;
    po_lane_set(form->stage->kernels, column, 0, own->move[field]);
    if (!declared->counted || !declared->labels) return;
    po_offers *offers =
        (po_offers *)&own->sample->offers[po_offers_index(schema, ask->decision, field, ask->role)];
    const int last_round = MIN(schema->decisions[ask->decision].decision.rounds, PO_MAX_ROUNDS) - 1;
    offers->asked++;
    offers->in_last_round += ask->round == last_round;
    offers->in_later_rounds += ask->round > last_round;
    form->stage->fields_decided += po_option_columns(declared) - 1;
    const po_legal legal = po_legal_in_lane(form->stage->kernels, 0, declared, domain);
    const bool open = legal.low < legal.high;
    for (int option = legal.low; option <= legal.high; option++) {
        if (!po_legal_allows(legal, option)) continue;
        offers->options[option].legal++;
        offers->options[option].open += open;
        offers->options[option].taken += open && own->move[field] == option;
    }
}

static void keep_standing(po_stage *stage, void *context) {
    sampler *own = context;
    const int first = stage->state_column + stage->scenario->schema.layout.standing;
    for (int seat = 0; seat < own->seats; seat++) {
        const int32_t standing =
            po_lane_get(stage->kernels, po_stage_column(stage, first + seat), 0);
        g_array_append_val(own->standings, standing);
    }
    g_array_append_val(own->asked, own->now.asked);
    own->now.asked = 0;
    own->now.rounds++;
    own->now.went_on = false;
    /* Empties the dice's cache, so that any later draw shows there. */
    memset(stage->rules_dice.tags, 0, (size_t)stage->rules_dice.blocks * sizeof(uint64_t));
}

static void note_decision(po_stage *stage, void *context) {
    sampler *own = context;
    own->now.went_on = true;
    own->now.asked |= 1U << po_asked_seat(stage, 0);
    po_move_get(stage, 0, own->move);
    po_stage_walk(stage, &stage->ask, &own->form);
}

static void forget_game(po_stage *stage, void *context) {
    sampler *own = context;
    memcpy(own->sample, own->before, own->size);
    stage->fields_decided = own->fields_decided;
    own->now = (course){own->now.first_standing};
    g_array_set_size(own->standings, (unsigned)own->now.first_standing);
    g_array_set_size(own->asked, own->standings->len / (unsigned)own->seats);
}

/* By whole laps, which a compiled script plays without stopping. */
static po_status play_game(sampler *own, po_state *state, po_error *error) {
    po_stage *stage = state->stage;
    own->now = (course){own->standings->len};
    memcpy(own->before, own->sample, own->size);
    own->fields_decided = stage->fields_decided;
    po_state_reset(state);
    while (po_stage_play_lap(stage) == PO_LAP &&
           po_lane_get(stage->kernels, stage->batch.playing, 0))
        continue;
    PO_TRY(po_stage_status(stage, error));
    for (int block = 0; block < stage->rules_dice.blocks; block++)
        own->now.went_on |= stage->rules_dice.tags[block] != 0;
    own->now.winners = po_lane_get(stage->kernels, stage->batch.winners, 0) & 0xFFFF;
    g_array_append_val(own->courses, own->now);
    own->sample->games++;
    return PO_OK;
}

static const int32_t *standing_after(const sampler *own, const course *game, int round) {
    return &g_array_index(own->standings, int32_t,
                          game->first_standing + (size_t)round * (size_t)own->seats);
}

/* A bit for each seat that is on top, after adding `gains` if they are given. */
static int32_t seats_on_top(const int32_t *standing, const int64_t *gains, int seats) {
    int32_t top = 0;
    int64_t best = INT64_MIN;
    for (int seat = 0; seat < seats; seat++) {
        const int64_t total = standing[seat] + (gains ? gains[seat] : 0);
        if (total > best) top = 0;
        if (total >= best) top |= 1 << seat;
        best = MAX(best, total);
    }
    return top;
}

static int longest_first(const void *first, const void *second) {
    return ((const course *)second)->rounds - ((const course *)first)->rounds;
}

/* Adds what the seats gained in that round, from 1 on, of a random game that has it. The courses
 * are sorted longest first. */
static void borrow_round(const sampler *own, int round, uint64_t random, int64_t *gains) {
    const course *all = (const void *)own->courses->data;
    round = MIN(round, all->rounds - 1);
    if (round < 1) return;
    unsigned lenders = 1;
    for (unsigned step = 1U << g_bit_storage(own->courses->len); step > 0; step /= 2)
        if (lenders + step <= own->courses->len && all[lenders + step - 1].rounds > round)
            lenders += step;
    const int32_t *after = standing_after(own, &all[random % lenders], round),
                  *before = after - own->seats;
    for (int seat = 0; seat < own->seats; seat++)
        gains[seat] += (int64_t)after[seat] - before[seat];
}

/* Goes back from the end, so that each round finds the borrowed gains of all later ones. */
static void race_game(const sampler *own, const course *game, uint64_t *random) {
    int64_t gains[RACES_A_GAME][PO_MAX_SEATS] = {{0}};
    for (int round = game->rounds + game->went_on - 2; round >= 0; round--) {
        for (int race = 0; race < RACES_A_GAME; race++)
            borrow_round(own, round + 1, po_mix(++*random), gains[race]);
        const int32_t *standing = standing_after(own, game, round),
                      top = seats_on_top(standing, NULL, own->seats);
        if (round >= PO_MAX_ROUNDS || __builtin_popcount((unsigned)top) != 1) continue;
        const int leader = __builtin_ctz((unsigned)top);
        uint64_t shares = 0;
        for (int race = 0; game->winners && race < RACES_A_GAME; race++)
            shares +=
                (uint64_t)po_win_share(seats_on_top(standing, gains[race], own->seats), leader);
        po_lead_race *counts = &own->sample->races[round];
        counts->led++;
        counts->won += (uint64_t)po_win_share(game->winners, leader);
        counts->won_without_feedback += shares / RACES_A_GAME;
    }
}

/* Whether the seat decided in that round, or its standing changed. */
static bool takes_part(const sampler *own, const course *game, int round, int seat) {
    const size_t at = game->first_standing / (size_t)own->seats + (size_t)round;
    const int32_t before = round > 0 ? standing_after(own, game, round - 1)[seat] : 0;
    return g_array_index(own->asked, unsigned, at) >> seat & 1 ||
           standing_after(own, game, round)[seat] != before;
}

/* What any seat was seen to come back from. */
typedef struct {
    int longest_pause; /* in rounds without taking part */
    int32_t lowest;    /* standing */
} comebacks;

static void note_comebacks(const sampler *own, const course *game, int seat, comebacks *seen) {
    for (int round = 0, pause = 0; round < game->rounds; round++) {
        const int32_t standing = standing_after(own, game, round)[seat];
        if (round + 1 < game->rounds ? standing_after(own, game, round + 1)[seat] > standing
                                     : game->winners >> seat & 1)
            seen->lowest = MIN(seen->lowest, standing);
        const bool is_back = takes_part(own, game, round, seat);
        if (is_back) seen->longest_pause = MAX(seen->longest_pause, pause);
        pause = is_back ? 0 : pause + 1;
    }
}

/* Rules do not say who is out. So a loser counts as out if it stopped taking part before the last
 * round: for longer than any seat came back from, or at a lower standing. */
static bool is_knocked_out(const sampler *own, const course *game, int seat, comebacks seen) {
    int last = game->rounds - 1;
    while (last >= 0 && !takes_part(own, game, last, seat)) last--;
    const int pause = game->rounds - 1 - last;
    return last >= 0 && pause > 0 && !(game->winners >> seat & 1) &&
           (pause > seen.longest_pause || standing_after(own, game, last)[seat] < seen.lowest);
}

static uint64_t count_knock_outs(const sampler *own) {
    if (own->seats < 3) return 0; /* nobody is left to go on against */
    comebacks seen = {0, INT32_MAX};
    const course *all = (const void *)own->courses->data;
    for (unsigned i = 0; i < own->courses->len; i++)
        for (int seat = 0; seat < own->seats; seat++) note_comebacks(own, &all[i], seat, &seen);
    uint64_t games = 0;
    for (unsigned i = 0; i < own->courses->len; i++) {
        bool has_one = false;
        for (int seat = 0; seat < own->seats; seat++)
            has_one |= is_knocked_out(own, &all[i], seat, seen);
        games += has_one;
    }
    return games;
}

po_status po_sample_play(const po_scenario *scenario, uint64_t seed, uint64_t games, po_watch watch,
                         po_sample *sample, po_error *error) {
    po_state *state = NULL;
    PO_TRY(po_state_create(scenario, (po_state_options){0}, &state, error));
    g_autofree int32_t *move = g_new0(int32_t, po_move_width(&scenario->schema));
    g_autoptr(GArray) courses = g_array_new(false, false, sizeof(course));
    g_autoptr(GArray) standings = g_array_new(false, false, sizeof(int32_t));
    g_autoptr(GArray) asked = g_array_new(false, false, sizeof(unsigned));
    sampler own = {{.visit = count_offers}, sample,    move, scenario->schema.layout.seats,
                   .courses = courses,      standings, asked};
    po_stage *stage = state->stage;
    stage->shows_views = false; /* as in a run */
    stage->batch.watched = scenario->schema.layout.round_name != NULL;
    const po_stage_observer observer = {keep_standing, note_decision, forget_game, &own};
    stage->observer = &observer;
    own.size = po_sample_words(&scenario->schema) * sizeof(uint64_t);
    own.before = g_malloc(own.size);
    po_status status = PO_OK;
    while (status == PO_OK && sample->games < games &&
           stage->fields_decided + standings->len < MOST_WORK) {
        po_state_seed(state, seed, sample->games);
        status = watch.report(watch.context, sample->games) ? play_game(&own, state, error)
                                                            : PO_FAIL(error, "interrupted");
    }
    po_state_free(state);
    g_free(own.before);
    if (status == PO_OK) sample->knock_outs = count_knock_outs(&own);
    g_array_sort(courses, longest_first);
    uint64_t random = 0;
    for (unsigned i = 0; status == PO_OK && i < courses->len; i++)
        race_game(&own, &g_array_index(courses, course, i), &random);
    return status;
}
