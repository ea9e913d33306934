/* What a seat is shown, and what it may answer. */
#include "state.h"

static void show(table t, po_ask *ask) {
    const state *s = t.s;
    const int seat = t.at->seat;
    ask->facts[SEE_ROUND] = t.at->round + 1;
    ask->facts[SEE_KNIGHT] = t.at->phase == SENDING_KNIGHTS ? t.at->knight + 1 : 0;
    ask->seen[SEE_HEALTH] = s->health[seat];
    ask->seen[SEE_ATTACK] = s->attack[seat];
    ask->seen[SEE_MEAL] = s->meal[seat];
    ask->seen[SEE_GARNETS] = s->garnets[seat];
    ask->seen[SEE_KNIGHTS] = s->knights[seat];
    ask->seen[SEE_HIRED] = s->hired[seat];
    ask->seen[SEE_DAMAGE] = s->damage[seat];
    ask->seen[SEE_RENOWN] = s->renown[seat][0];
    ask->seen[SEE_BATTLE_DAMAGE] = s->battle_damage[seat][0];
    ask->seen[SEE_BATTLE_WON] = s->battle_won[seat][0];
    if (t.at->phase == SENDING_KNIGHTS) ask->seen[SEE_SENT] = s->errand[seat][0];
    ask->seen[SEE_BOARD] = s->board;
    ask->seen[SEE_DRAGON] = s->dragon[0];
    ask->seen[SEE_DRAGON_HEALTH] = s->dragon_health[0];
    ask->seen[SEE_DRAGON_ATTACK] = s->dragon_attack[0];
    ask->seen[SEE_DRAGON_GARNETS] = s->dragon_garnets[0];
    ask->seen[SEE_DRAGON_RENOWN] = s->dragon_renown[0];
    ask->seen[SEE_DRAGON_TOWNS] = s->dragon_towns[0];
    ask->seen[SEE_DEALT] = s->dealt;
}

void ask(const void *rules, po_batch *batch, po_ask *ask) {
    const table t = table_of(rules, batch);
    ask->seat = t.at->seat;
    show(t, ask);
    if (t.at->phase == ORDERING) {
        ask->decision = DECIDE_ORDER;
        ask->who = batch->playing;
        ask->round = t.at->round;
        ask->move = t.s->order[ask->seat];
        return;
    }
    PO_EACH (v, batch) t.s->sending[v] = must_send(t, ask->seat, t.at->knight, v);
    ask->decision = DECIDE_KNIGHT;
    ask->who = t.s->sending;
    ask->step = t.at->knight;
    ask->move = t.s->knight_move;
}

static void allow_options(table t, po_form *form, int field, const char *rule) {
    po_allow(form, field, &(po_domain){.options = t.s->options, .rule = rule});
}

PO_INLINE po_mask attacks_for_free(const dragoneering_rules *rules, po_wide choice) {
    return po_has_bit(po_look_up(rules->choice_actions, choice), ATTACK);
}

/* A player at 0 health can only recover. Any other takes any choice, but no attack on an empty
 * board. Options have a bit for each value that a field may take. */
static void allow_actions(table t, const po_ask *ask, po_form *form) {
    const po_wide *health = ask->seen[SEE_HEALTH], *board = t.s->board;
    const int recover = 1 << t.rules->recover, any_other = recover - 1;
    int peaceful = 0;
    for (int choice = 0; choice < t.rules->recover; choice++)
        if (!(t.rules->choice_actions[choice] >> ATTACK & 1)) peaceful |= 1 << choice;
    PO_EACH (v, t.batch)
        t.s->options[v] =
            po_select(health[v] > 0, po_select(board[v] != 0, po_all(any_other), po_all(peaceful)),
                      po_all(recover));
    allow_options(t, form, ORDER_ACTIONS,
                  "a player recovers exactly when at 0 health, and an attack needs a dragon");
}

PO_INLINE po_wide without_lowest(po_wide set) {
    return set & (set - 1);
}

/* A standing player may pay for an extra action of any kind, and then for a knight. */
static void allow_purchases(table t, const po_ask *ask, po_form *form) {
    const dragoneering_rules *rules = t.rules;
    const po_wide *health = ask->seen[SEE_HEALTH], *garnets = ask->seen[SEE_GARNETS];
    const po_wide *hired = ask->seen[SEE_HIRED], *board = t.s->board;
    const po_wide *choice = ask->move[ORDER_ACTIONS], *extra = ask->move[ORDER_EXTRA];
    const po_wide cost = po_all(rules->action_cost);
    const po_wide chores = po_all(1 << EXTRA_TRAIN | 1 << EXTRA_EAT | 1 << EXTRA_REST);
    PO_EACH (v, t.batch) {
        /* A free attack uses up one dragon, and it does not matter here which. */
        const po_wide dragons_left =
            po_select(attacks_for_free(rules, choice[v]), without_lowest(board[v]), board[v]);
        const po_wide kinds = chores | po_only_if(po_all(1 << EXTRA_ATTACK), dragons_left != 0);
        const po_mask can_buy = (health[v] > 0) & (garnets[v] >= cost);
        t.s->options[v] = (1 << EXTRA_NONE) | po_only_if(kinds, can_buy);
    }
    allow_options(t, form, ORDER_EXTRA,
                  "an extra action needs health and garnets, and an attack a dragon of its own");
    const int round = t.at->round;
    const po_wide no = po_all(1 << false), yes = po_all(1 << true);
    PO_EACH (v, t.batch) {
        const po_wide left = garnets_after(rules, garnets[v], extra[v]);
        t.s->options[v] = no | po_only_if(yes, can_hire(rules, round, health[v], hired[v], left));
    }
    allow_options(
        t, form, ORDER_HIRE,
        "a knight needs health, garnets and a hire left, and is not sold in the last round");
}

static void allow_goal(table t, const po_wide *dragon, po_form *form, int field) {
    const bool last_round = t.at->round == t.rules->rounds - 1;
    const po_wide goals = po_all(last_round ? 1 << GLORY : 1 << GLORY | 1 << CLOUT);
    PO_EACH (v, t.batch) t.s->options[v] = po_select(dragon[v] > 0, goals, po_all(1 << NO_GOAL));
    allow_options(t, form, field,
                  "an attack, and nothing else, has a goal, which in the last round is Glory");
}

/* Each attack names a dragon and a goal, and two attacks name different dragons. */
static void allow_attacks(table t, const po_ask *ask, po_form *form) {
    const po_wide *choice = ask->move[ORDER_ACTIONS], *extra = ask->move[ORDER_EXTRA];
    const po_wide *dragon = ask->move[ORDER_DRAGON], *board = t.s->board, none = po_all(1);
    PO_EACH (v, t.batch)
        t.s->options[v] = po_select(attacks_for_free(t.rules, choice[v]), board[v], none);
    allow_options(t, form, ORDER_DRAGON, "an attack, and nothing else, names a standing dragon");
    allow_goal(t, dragon, form, ORDER_GOAL);
    PO_EACH (v, t.batch)
        t.s->options[v] =
            po_select(extra[v] == EXTRA_ATTACK, places_without(board[v], dragon[v]), none);
    allow_options(t, form, ORDER_EXTRA_DRAGON,
                  "a bought attack, and nothing else, names a standing dragon of its own");
    allow_goal(t, ask->move[ORDER_EXTRA_DRAGON], form, ORDER_EXTRA_GOAL);
}

void legal(const void *rules, po_batch *batch, const po_ask *ask, po_form *form) {
    const table t = table_of(rules, batch);
    if (ask->decision == DECIDE_ORDER) {
        allow_actions(t, ask, form);
        allow_purchases(t, ask, form);
        allow_attacks(t, ask, form);
        return;
    }
    const int all_seats = (1 << t.rules->players) - 1;
    const po_wide others = po_all((all_seats & ~(1 << ask->seat)) << 1); /* victims count from 1 */
    PO_EACH (v, batch) t.s->options[v] = others;
    allow_options(t, form, KNIGHT_VICTIM, "a knight is sent at another player");
    po_allow(form, KNIGHT_TOWN, &(po_domain){0});
}
