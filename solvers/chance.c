#include "solvers/chance.h"

#define NEGLIGIBLE 1e-18

static bool same_address(const po_address *a, const po_address *b) {
    return a->slot == b->slot && a->tick == b->tick && a->stream == b->stream &&
           a->decision == b->decision;
}

static int possible_from(int value, int n, const double *odds) {
    while (odds && value < n && !(odds[value] > 0)) value++;
    return value;
}

static int choose_by_luck(po_odometer *odometer, int n, const double *odds) {
    if (!odometer->cut) odometer->unexplored += odometer->chance;
    odometer->cut = true;
    uint64_t luck = po_mix(++odometer->luck);
    if (!odds) return (int)(luck % (uint64_t)n);
    double left = (double)(luck >> 11) * 0x1p-53;
    for (int value = 0; value < n; value++)
        if ((left -= odds[value]) < 0) return value;
    return possible_from(0, n, odds);
}

int po_odometer_choose(void *context, const po_address *address, int n, const double *odds) {
    po_odometer *odometer = context;
    for (const po_wheel *wheel = odometer->wheels; wheel < odometer->wheels + odometer->drawn;
         wheel++) {
        if (!same_address(&wheel->address, address)) continue;
        if (wheel->n == n) return wheel->value;
        odometer->entangled = true;
    }
    if (odometer->chance < NEGLIGIBLE || odometer->drawn == PO_MOST_WHEELS)
        return choose_by_luck(odometer, n, odds);

    po_wheel *wheel = &odometer->wheels[odometer->drawn];
    if (odometer->drawn++ >= odometer->set) {
        wheel->address = *address;
        wheel->value = possible_from(0, n, odds);
    }
    wheel->n = n;
    wheel->next = possible_from(wheel->value + 1, n, odds);
    const double even = 1.0 / n;
    odometer->chance *= odds ? odds[wheel->value] : even;
    odometer->extent *= even;
    return wheel->value;
}

bool po_odometer_turn(po_odometer *odometer) {
    for (odometer->set = odometer->drawn; odometer->set > 0; odometer->set--) {
        po_wheel *wheel = &odometer->wheels[odometer->set - 1];
        if (wheel->next >= wheel->n) continue;
        wheel->value = wheel->next;
        return true;
    }
    return false;
}
