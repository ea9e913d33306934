/* A seat's view in words, for a person who plays. */
#include "state.h"

#include <playout/narration.h>

static void show_board(const dragoneering_rules *rules, const po_ask *ask, po_page *page) {
    for (int place = 0; place < rules->places; place++) {
        const int dragon = po_shown(ask, SEE_DRAGON, place);
        if (!dragon) continue;
        po_write(page, "Dragon %d is %s (health %d, attack %d, garnets %d), with %d renown in:",
                 place + 1, rules->dragons.name[dragon - 1],
                 po_shown(ask, SEE_DRAGON_HEALTH, place), po_shown(ask, SEE_DRAGON_ATTACK, place),
                 po_shown(ask, SEE_DRAGON_GARNETS, place), po_shown(ask, SEE_DRAGON_RENOWN, place));
        for (int town = 0; town < rules->towns; town++)
            if (po_shown(ask, SEE_DRAGON_TOWNS, place) >> town & 1)
                po_write_item(page, "%s", rules->town[town].name);
        po_end_list(page);
    }
}

static void show_errands(const dragoneering_rules *rules, const po_ask *ask, po_page *page) {
    po_write(page, "Towns pay their first and second:");
    for (const town_rules *town = rules->town; town < rules->town + rules->towns; town++)
        po_write_item(page, "%s %d/%d", town->name, town->high, town->low);
    po_end_list(page);
    for (int knight = 0; knight < ask->facts[SEE_KNIGHT] - 1; knight++) {
        const int errand = po_shown(ask, SEE_SENT, knight);
        po_write(page, "Knight %d goes to seat %d, in %s\n", knight + 1, errand / ERRAND_VICTIM,
                 rules->town[errand % ERRAND_VICTIM].name);
    }
    po_write(page, "Knight %d is to be sent\n", ask->facts[SEE_KNIGHT]);
}

void show_view(const void *shared, const po_ask *ask, po_page *page) {
    const dragoneering_rules *rules = shared;
    const int attack = po_shown(ask, SEE_ATTACK, 0), meal = po_shown(ask, SEE_MEAL, 0);
    const bool orders = ask->decision == DECIDE_ORDER;
    if (orders)
        po_write(page, "Round %d of %d. An extra action costs %d garnets, and a knight %d\n",
                 ask->facts[SEE_ROUND], rules->rounds, rules->action_cost, rules->knight_cost);
    po_write(page, "You have health %d of %d, attack %d", po_shown(ask, SEE_HEALTH, 0),
             rules->start[ask->seat].health, attack);
    if (orders && meal > 1) po_write(page, " (%d with your meal)", attack * meal);
    po_write(page, ", garnets %d, knights %d\nYour renown:", po_shown(ask, SEE_GARNETS, 0),
             po_shown(ask, SEE_KNIGHTS, 0));
    for (int town = 0; town < rules->towns; town++)
        if (po_shown(ask, SEE_RENOWN, town))
            po_write_item(page, "%d in %s", po_shown(ask, SEE_RENOWN, town),
                          rules->town[town].name);
    po_end_list(page);
    (orders ? show_board : show_errands)(rules, ask, page);
}
