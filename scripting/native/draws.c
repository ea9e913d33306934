/* Dice and cards, drawn at the very addresses that the interpreter uses. */
#include "scripting/native/play.h"

#include <math.h>
#include <string.h>

void rt_dice_begin(rt_dice *dice, const po_stage *stage) {
    const int32_t *ticket = po_stage_column(stage, PO_COLUMN_TICKET);
    const uint64_t game = stage->page + (uint64_t)*ticket;
    if (!dice->kernels || game / PO_GROUP_GAMES != dice->game / PO_GROUP_GAMES ||
        memcmp(&dice->key, &stage->key, sizeof dice->key) != 0)
        memset(dice->tags, 0xFF, sizeof dice->tags);
    if (!dice->kernels) dice->kernels = po_kernels_for(po_isa_best(), 32);
    dice->key = stage->key;
    dice->game = game;
    dice->imagined = stage->imagined;
}

/* The last two words of the generator's counter. */
static inline uint64_t tag_of(const po_address *address) {
    return (uint64_t)((uint32_t)address->tick | (uint32_t)address->stream << PO_STREAM_SHIFT)
               << 32 |
           po_counter_word((int)((unsigned)address->slot / PO_BLOCK_SLOTS), address->decision, 0,
                           address->imagined);
}

static inline unsigned entry_of(const po_address *address) {
    return ((unsigned)(address->tick * 5 + address->stream * 83 + address->decision * 41) +
            (unsigned)address->slot / PO_BLOCK_SLOTS + (unsigned)address->slot / 256) %
           RT_CACHED_BLOCKS;
}

static inline void copy_block(const rt_dice *dice, unsigned entry, uint16_t *bits) {
    const uint32_t(*words)[PO_GROUP_GAMES] = dice->words[entry];
    const size_t lane = dice->game % PO_GROUP_GAMES;
#pragma GCC unroll 2
    for (size_t half = 0; half < 2; half++) {
        const uint64_t pair = words[2 * half][lane] | (uint64_t)words[2 * half + 1][lane] << 32;
        memcpy(bits + 4 * half, &pair, sizeof pair);
    }
}

static inline void read_block(rt_dice *dice, const po_address *address, uint16_t *bits) {
    const uint64_t tag = tag_of(address);
    const unsigned entry = entry_of(address);
    if (dice->tags[entry] != tag) {
        dice->tags[entry] = tag;
        dice->kernels->generate_group(&dice->key, dice->game - dice->game % PO_GROUP_GAMES,
                                      (uint32_t)(tag >> 32), (uint32_t)tag, dice->words[entry]);
    }
    copy_block(dice, entry, bits);
}

static __attribute__((noinline)) uint32_t settled(const rt_dice *dice, po_address address,
                                                  uint16_t bits, uint32_t n) {
    return po_scale(bits, po_address_rest(&dice->key, &address, n), n);
}

static inline uint32_t scaled(const rt_dice *dice, const po_address *address, uint16_t bits,
                              uint32_t n) {
    const uint32_t least = po_scale(bits, 0, n);
    return least == po_scale(bits, n - 1, n) ? least : settled(dice, *address, bits, n);
}

uint32_t rt_draw_for_seat(rt_game *g, int seat, int decision, int slot, uint32_t n) {
    const po_address address = {g->dice.game,   seat + 1, decision,
                                g->match->tick, slot,     g->dice.imagined};
    uint16_t bits[PO_BLOCK_SLOTS];
    read_block(&g->dice, &address, bits);
    return scaled(&g->dice, &address, bits[slot % PO_BLOCK_SLOTS], n);
}

static inline rt_stream *stream_in_use(rt_game *g) {
    return g->machine.vm.scope == g->machine.vm.quick_scope ? &g->stream : &g->agent_stream;
}

static inline int bits_left(const rt_vm *vm) {
    return (int)(-(uintptr_t)vm->bits % (PO_BLOCK_SLOTS * sizeof *vm->bits) / sizeof *vm->bits);
}

static inline po_address next_address(rt_game *g) {
    const rt_vm *vm = &g->machine.vm;
    const bool is_agent = vm->scope != vm->quick_scope;
    return (po_address){
        g->dice.game,   is_agent ? vm->asking->seat + 1 : 0,    is_agent ? vm->asking->decision : 0,
        g->match->tick, stream_in_use(g)->slot - bits_left(vm), g->dice.imagined};
}

static __attribute__((noinline)) unsigned draw_any(rt_vm *vm, unsigned n) {
    rt_machine *m = rt_machine_of(vm);
    if (!vm->quick_scope) return m->draw(m, n, NULL);
    rt_game *g = m->game;
    rt_stream *stream = stream_in_use(g);
    const int left = bits_left(vm);
    if (stream == &g->agent_stream) {
        const int first = (*vm->asking->steps - 1) * PO_LUA_AGENT_DRAWS;
        if (!vm->bits) stream->slot = first;
        rt_check(m, stream->slot - left < first + PO_LUA_AGENT_DRAWS);
    } else if (stream->slot - left == PO_LUA_SLOTS) {
        rt_new_tick(g);
    }
    const po_address address = next_address(g);
    if (!left) {
        read_block(&g->dice, &address, stream->bits);
        vm->bits = stream->bits + (unsigned)stream->slot % PO_BLOCK_SLOTS;
        stream->slot = (stream->slot | (PO_BLOCK_SLOTS - 1)) + 1;
    }
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): without bits, none is left
    return scaled(&g->dice, &address, *vm->bits++, n);
}

/* Nearly always the rules have used up a block, and an earlier game of the group has made the next.
 */
unsigned rt_draw_slowly(rt_vm *vm, unsigned n) {
    if (vm->scope != vm->quick_scope || (uintptr_t)vm->bits % 16) return draw_any(vm, n);
    rt_game *g = (rt_game *)vm;
    const po_address address = {
        .tick = g->match->tick, .slot = g->stream.slot, .imagined = g->dice.imagined};
    const unsigned entry = entry_of(&address);
    if (g->dice.tags[entry] != tag_of(&address) ||
        address.slot & (PO_LUA_SLOTS | (PO_BLOCK_SLOTS - 1)))
        return draw_any(vm, n);
    copy_block(&g->dice, entry, g->stream.bits);
    const uint64_t product = (uint64_t)g->stream.bits[0] * n;
    if (product % RT_BITS + n > RT_BITS) return draw_any(vm, n);
    g->stream.slot += PO_BLOCK_SLOTS;
    vm->bits = g->stream.bits + 1;
    return (unsigned)(product >> 16);
}

static uint32_t draw(void *machine, uint32_t n, const double *weights) {
    rt_machine *m = machine;
    if (!m->vm.quick_scope) return m->draw(m, n, weights);
    if (!weights) return rt_below(&m->vm, n, m->vm.line);
    const po_weighting weighting = po_weigh(weights, n);
    const int64_t outcome =
        po_outcome_of_bits(weighting, weights, n, (uint16_t)rt_below(&m->vm, RT_BITS, m->vm.line));
    if (RT_LIKELY(outcome >= 0)) return (uint32_t)outcome;
    po_address address = next_address(m->game);
    address.slot--;
    const uint32_t even = po_address_below(&m->game->dice.key, &address, weighting.span);
    return (uint32_t)po_weighted_outcome(weighting, weights, n, even, even);
}

static uint32_t below(rt_machine *m, rt_integer n) {
    rt_check(m, n >= 1 && n <= PO_FINEST_DRAW);
    return rt_below(&m->vm, (unsigned)n, m->vm.line);
}

static inline uint32_t draw_die(void *machine, uint32_t n, const double *weights) {
    rt_vm *vm = machine;
    (void)weights;
    return rt_below(vm, n, vm->line);
}

static __attribute__((noinline)) void learn_dice(rt_machine *m, rt_known_dice *known,
                                                 rt_value wanted, bool is_pool) {
    rt_text_view text;
    rt_view_text(m, wanted, &text);
    known->text = RT_NIL;
    rt_check(m, !(is_pool ? po_dice_pool_parse : po_roll_parse)(text.bytes, &known->roll) &&
                    known->roll.dice < 1 << 24);
    known->text = wanted;
    known->is_pool = is_pool;
    known->work = (size_t)po_roll_work(&known->roll, is_pool);
}

/* Reads the dice unless they are known, and charges for a roll. */
static inline const po_roll_spec *check_dice(rt_machine *m, rt_value wanted, bool is_pool) {
    rt_known_dice *known = &m->known_dice[rt_bucket(wanted) % G_N_ELEMENTS(m->known_dice)];
    if (known->text != wanted || known->is_pool != is_pool) learn_dice(m, known, wanted, is_pool);
    rt_charge(m, known->work);
    return &known->roll;
}

rt_value rt_builtin_roll(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    rt_before(m, PO_BEFORE_ROLL);
    rt_check(m, vm->given == 1);
    const rt_value wanted = vm->arguments[0];
    if (!rt_is_text(wanted)) return RT_INT(below(m, rt_check_integer(m, wanted)) + INT64_C(1));
    const po_roll_spec *roll = check_dice(m, wanted, false);
    po_lua_match *match = rt_match_drawing(m);
    if (!match || !po_lua_is_roll_event(roll))
        return RT_INT(po_roll_make(roll, (po_drawer){draw_die, m}));
    rt_text_view text;
    rt_view_text(m, wanted, &text);
    int64_t sum = 0;
    rt_check(m, !po_lua_roll_event(match, text.bytes, roll, &sum));
    return RT_INT(sum);
}

rt_value rt_builtin_roll_pool(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    rt_before(m, PO_BEFORE_POOL);
    rt_check(m, vm->given == 1 && rt_is_text(vm->arguments[0]));
    const po_roll_spec *roll = check_dice(m, vm->arguments[0], true);
    po_lua_match *match = rt_match_drawing(m);
    po_dice_pool pool;
    if (match)
        rt_check(m, !po_lua_pool_event(match, roll, &pool));
    else
        po_dice_pool_make(roll, (po_drawer){draw_die, m}, &pool);
    rt_table *list = rt_list_new(m, (unsigned)pool.count);
    for (int i = 0; i < pool.count; i++) rt_push(list, RT_INT(pool.faces[i]));
    return rt_table_value(list);
}

rt_value rt_builtin_chance(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    rt_before(m, PO_BEFORE_CHANCE);
    const double p = rt_check_real(m, rt_argument(m, 0));
    rt_check(m, p >= 0 && p <= 1);
    return rt_boolean(draw(m, 2, (const double[]){p, 1 - p}) == 0);
}

static rt_table *check_pile(rt_machine *m) {
    rt_table *pile = rt_check_pile(m, rt_argument(m, 0));
    rt_check(m, rt_size(pile) > 0);
    return pile;
}

static bool are_equal(void *pile, uint32_t a, uint32_t b) {
    const rt_value *cards = ((const rt_table *)pile)->items + 1, card = cards[a];
    return card == cards[b] &&
           (card & 1 ? rt_int(card) == (int32_t)rt_int(card) : !(card & RT_SMALL_REAL));
}

static bool pools_cards(const rt_machine *m) {
    const po_lua_match *match = rt_match_drawing(m);
    return match && match->keyed;
}

static uint32_t draw_pooled(rt_machine *m, const rt_table *pile, const double *weights,
                            bool is_unordered) {
    const po_lua_cards cards = {(void *)pile, rt_size(pile), are_equal, is_unordered};
    uint32_t place = 0;
    rt_check(m, !po_lua_card_event(m->game->match, &cards, weights, &place));
    return place;
}

static bool takes_one_result(const rt_machine *m) {
    const rt_frame *frame = m->vm.frame;
    const po_routine *routine = &rt_script_of(m)->source->program->routines[frame->closure->number];
    return m->depth == 0 && po_takes_one_result(&routine->function->code[frame->pc]);
}

/* They are put in `few`, or else on top of the heap. */
static const double *check_weights(rt_machine *m, unsigned count, double few[PO_MAX_WEIGHTS]) {
    const rt_table *listed = rt_check_list(m, m->vm.arguments[1]);
    rt_check(m, rt_size(listed) == count);
    double *weights = few, total = 0;
    if (count > PO_MAX_WEIGHTS) {
        rt_charge(m, count);
        weights = rt_allocate(&m->vm, count, m->vm.line);
    }
    for (unsigned i = 0; i < count; i++) {
        total += weights[i] = rt_check_real(m, listed->items[i + 1]);
        rt_check(m, weights[i] >= 0);
    }
    rt_check(m, total > 0 && isfinite(total));
    return weights;
}

rt_value rt_builtin_pick(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    rt_before(m, PO_BEFORE_PICK);
    const rt_table *pile = check_pile(m);
    char *const top = vm->top;
    double few[PO_MAX_WEIGHTS];
    const double *weights = rt_argument(m, 1) ? check_weights(m, rt_size(pile), few) : NULL;
    const unsigned place =
        1 + (pools_cards(m) && takes_one_result(m) ? draw_pooled(m, pile, weights, true)
                                                   : draw(m, rt_size(pile), weights));
    vm->top = top;
    vm->results[1] = RT_INT(place);
    vm->returned = 2;
    return pile->items[place];
}

rt_value rt_builtin_draw(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    rt_before(m, PO_BEFORE_DRAW);
    rt_table *pile = check_pile(m);
    rt_check_writable(m, pile);
    return rt_take_item(
        m, pile,
        1 + (pools_cards(m) ? draw_pooled(m, pile, NULL, false) : below(m, rt_size(pile))));
}

rt_value rt_builtin_shuffle(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    rt_before(m, PO_BEFORE_SHUFFLE);
    const rt_table *pile = rt_check_list(m, rt_argument(m, 0));
    rt_check(m, rt_agent_of(m) || !m->game->match->sandbox.hides_nothing);
    rt_check_writable(m, pile);
    rt_charge(m, rt_size(pile));
    rt_value *items = pile->items;
    for (unsigned last = rt_size(pile); last > 1; last--) {
        const unsigned other = rt_below(vm, last, vm->line) + 1;
        const rt_value item = items[last];
        items[last] = items[other];
        items[other] = item;
    }
    return vm->arguments[0];
}

rt_value rt_builtin_random(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    rt_before(m, PO_BEFORE_RANDOM);
    if (vm->given == 0) return rt_real_value(m, (double)below(m, PO_FINEST_DRAW) / PO_FINEST_DRAW);
    const bool both = vm->given > 1;
    const rt_integer low = both ? rt_check_integer(m, vm->arguments[0]) : 1,
                     high = rt_check_integer(m, vm->arguments[both]);
    rt_check(m, low <= high);
    return rt_integer_value(m, low + below(m, (rt_integer)((uint64_t)high - (uint64_t)low + 1)));
}
