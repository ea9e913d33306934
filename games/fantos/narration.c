/* The lines of a replay that list several legacies, cards or seats. */
#include "state.h"

#include <playout/narration.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char text[900];
} list;

/* "Knight, Reeve and Warden" */
static list names_in(po_wide set, po_column *rows, const char *const *names) {
    list made = {""};
    for (unsigned left = (unsigned)set[0]; left; left &= left - 1) {
        size_t used = strlen(made.text);
        const char *joint = left & (left - 1) ? ", " : " and ";
        (void)snprintf(made.text + used, sizeof made.text - used, "%s%s", used ? joint : "",
                       names[rows[__builtin_ctz(left)][0][0]]);
    }
    return made;
}

static list legacies_in(const table *t, const seat_state *own, po_wide set) {
    return names_in(set, own->legacy, t->rules->legacy_name);
}

void tell_citadels(const table *t) {
    for (int seat = 0; seat < t->rules->players; seat++) {
        const seat_state own = state_of_seat(t, seat);
        const list legacies = legacies_in(t, &own, own.ready[0]);
        const list cards = names_in(own.held[0], own.card, t->rules->laborer_name);
        po_set_audience(t->batch, own.cards ? 1U << seat : PO_EVERY_SEAT);
        po_tell(t->batch, "Seat %d has a bank of %d, with %s%s%s", seat + 1, own.bank[0][0],
                own.places ? legacies.text : "no legacy", own.cards ? "; it may hire " : "",
                cards.text);
    }
    po_set_audience(t->batch, PO_EVERY_SEAT);
}

void tell_action(const table *t) {
    const seat_state own = state_of_seat(t, t->at->seat);
    const po_wide army = t->s->army[ATTACKER][0], harvesters = t->s->harvesters[0];
    const list tasked = legacies_in(t, &own, army | harvesters);
    const list home = legacies_in(t, &own, own.ready[0]);
    const char *leaving = own.ready[0][0] ? ", leaving at home " : "";
    if (army[0])
        po_tell(t->batch, "  Seat %d attacks seat %d with %s%s%s", own.seat + 1,
                seat_of(t, DEFENDER) + 1, tasked.text, leaving, home.text);
    else if (harvesters[0])
        po_tell(t->batch, "  Seat %d harvests with %s%s%s", own.seat + 1, tasked.text, leaving,
                home.text);
    else
        po_tell(t->batch, "  Seat %d %s", own.seat + 1,
                own.ready[0][0] ? "passes" : "has no legacy left, and passes");
}

void tell_defence(const table *t) {
    const seat_state own = state_of_seat(t, seat_of(t, DEFENDER));
    const po_wide army = t->s->army[DEFENDER][0];
    const list tasked = legacies_in(t, &own, army);
    if (army[0])
        po_tell(t->batch, "    seat %d defends with %s", own.seat + 1, tasked.text);
    else
        po_tell(t->batch, "    seat %d %s", own.seat + 1,
                own.ready[0][0] ? "declines to defend" : "has no legacy at home");
}

void tell_result(const table *t) {
    const int winners = t->batch->winners[0][0];
    for (int seat = 0; seat < t->rules->players; seat++) {
        const char *verdict = winners == 1 << seat ? ", and wins" : ", and shares the win";
        po_tell(t->batch, "Seat %d ends with a bank of %d%s", seat + 1, t->s->bank[seat][0][0],
                winners >> seat & 1 ? verdict : "");
    }
    if (!winners) po_tell(t->batch, "No one wins");
}
