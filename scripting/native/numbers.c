/* Lua's numbers: integers that wrap at 64 bits, and reals. */
#include "scripting/native/machine.h"

#include <math.h>
#include <string.h>

#define EXACT_LIMIT (INT64_C(1) << 53)

static rt_value boxed(rt_machine *m, const void *bits, bool whole) {
    rt_allow_any_number(m);
    rt_value *box = rt_words(m, 2);
    memcpy(box, bits, sizeof *box);
    box[1] = whole;
    return (rt_value)box + RT_BOXED;
}

rt_value rt_integer_value(rt_machine *m, rt_integer integer) {
    return rt_fits_word(integer) ? RT_INT(integer) : boxed(m, &integer, true);
}

inline rt_value rt_real_value(rt_machine *m, double real) {
    rt_allow_any_number(m);
    rt_value value = RT_NIL;
    return rt_real_word(real, &value) ? value : boxed(m, &real, false);
}

inline bool rt_read_number(rt_value value, rt_number *number) {
    uint64_t bits = (uint64_t)rt_int(value);
    number->whole = value & 1;
    if ((value & 7) == RT_BOXED) {
        const rt_value *box = (const rt_value *)(value - RT_BOXED);
        bits = box[0];
        number->whole = box[1];
    }
    number->integer = (rt_integer)bits;
    memcpy(&number->real, &bits, sizeof bits);
    if (rt_is_small_real(value)) number->real = rt_small_real(value);
    if (number->whole) number->real = (double)number->integer;
    return value & (1 | RT_SMALL_REAL);
}

bool rt_real_is_integer(double real, rt_integer *integer) {
    if (!(real >= -0x1p63 && real < 0x1p63)) return false;
    *integer = (rt_integer)real;
    return (double)*integer == real;
}

static rt_number check_number(rt_machine *m, rt_value value) {
    rt_number number;
    if (rt_is_text(value)) rt_give_up(m, "it passes a text where a number belongs");
    rt_check(m, rt_read_number(value, &number));
    return number;
}

rt_integer rt_check_other_integer(rt_machine *m, rt_value value) {
    rt_number number = check_number(m, value);
    rt_check(m, number.whole || rt_real_is_integer(number.real, &number.integer));
    return number.integer;
}

double rt_check_other_real(rt_machine *m, rt_value value) {
    return check_number(m, value).real;
}

bool rt_equal_numbers(rt_value a, rt_value b) {
    rt_number x, y;
    if (!rt_read_number(a, &x) || !rt_read_number(b, &y)) return false;
    if (!x.whole && !y.whole) return x.real == y.real;
    return (x.whole || rt_real_is_integer(x.real, &x.integer)) &&
           (y.whole || rt_real_is_integer(y.real, &y.integer)) && x.integer == y.integer;
}

static uint64_t shifted_left(uint64_t bits, rt_integer by) {
    if (by <= -64 || by >= 64) return 0;
    return by >= 0 ? bits << by : bits >> -by;
}

/* Division rounds down, so a remainder has the divisor's sign. */
static uint64_t divided(rt_machine *m, int operation, rt_integer x, rt_integer y) {
    rt_check(m, y != 0);
    if (y == -1) return operation == RT_MOD ? 0 : -(uint64_t)x;
    const bool rounded_up = x % y != 0 && (x < 0) != (y < 0);
    return (uint64_t)(operation == RT_MOD ? x % y + (rounded_up ? y : 0) : x / y - rounded_up);
}

static uint64_t on_integers(rt_machine *m, int operation, rt_integer a, rt_integer b) {
    const uint64_t x = (uint64_t)a, y = (uint64_t)b;
    switch (operation) {
    case RT_ADD:
        return x + y;
    case RT_SUB:
        return x - y;
    case RT_MUL:
        return x * y;
    case RT_BAND:
        return x & y;
    case RT_BOR:
        return x | y;
    case RT_BXOR:
        return x ^ y;
    case RT_SHL:
        return shifted_left(x, b);
    case RT_SHR:
        return shifted_left(x, (rt_integer)-y);
    case RT_UNM:
        return -x;
    case RT_BNOT:
        return ~x;
    default:
        return divided(m, operation, a, b);
    }
}

static double on_reals(int operation, double x, double y) {
    switch (operation) {
    case RT_ADD:
        return x + y;
    case RT_SUB:
        return x - y;
    case RT_MUL:
        return x * y;
    case RT_DIV:
        return x / y;
    case RT_IDIV:
        return floor(x / y);
    case RT_POW:
        return y == 2 ? x * x : pow(x, y);
    case RT_UNM:
        return -x;
    default: {
        const double rest = fmod(x, y);
        return (rest > 0 && y < 0) || (rest < 0 && y > 0) ? rest + y : rest;
    }
    }
}

static bool is_exact_as_real(rt_number number) {
    return !number.whole || (number.integer > -EXACT_LIMIT && number.integer < EXACT_LIMIT);
}

rt_value rt_operate_slowly(rt_vm *vm, rt_value a, rt_value b, int line_and_operation) {
    rt_machine *m = rt_machine_of(vm);
    const int operation = line_and_operation % RT_OPERATIONS;
    vm->line = line_and_operation / RT_OPERATIONS;
    if (operation >= RT_LT && rt_is_text(a) && rt_is_text(b))
        return rt_boolean(rt_compare_texts(m, a, b) < (operation == RT_LE));
    rt_number x, y;
    if (!rt_read_number(a, &x) || !rt_read_number(b, &y))
        return rt_bridge_operate(m, operation, a, b);
    const bool whole = x.whole && y.whole;
    if (operation >= RT_LT) {
        if (whole)
            return rt_boolean(operation == RT_LT ? x.integer < y.integer : x.integer <= y.integer);
        if (!is_exact_as_real(x) || !is_exact_as_real(y))
            return rt_bridge_operate(m, operation, a, b);
        return rt_boolean(operation == RT_LT ? x.real < y.real : x.real <= y.real);
    }
    if (operation >= RT_BAND && operation != RT_UNM)
        return rt_integer_value(m, (rt_integer)on_integers(m, operation, rt_check_integer(m, a),
                                                           rt_check_integer(m, b)));
    if (whole && operation != RT_DIV && operation != RT_POW)
        return rt_integer_value(m, (rt_integer)on_integers(m, operation, x.integer, y.integer));
    return rt_real_value(m, on_reals(operation, x.real, y.real));
}

/* A loop counts in integers if its start and its step are such, whatever its limit is. */
void rt_prepare_loop(rt_vm *vm) {
    rt_machine *m = rt_machine_of(vm);
    rt_value *values = vm->arguments;
    const rt_number start = check_number(m, values[0]), limit = check_number(m, values[1]),
                    step = check_number(m, values[2]);
    rt_check(m, step.real != 0);
    if (isnan(start.real) || isnan(limit.real) || isnan(step.real))
        rt_give_up(m, "a loop counts with NaN");
    if (!start.whole || !step.whole) {
        values[0] = rt_real_value(m, start.real);
        values[1] = rt_real_value(m, limit.real);
        values[2] = rt_real_value(m, step.real);
        return;
    }
    /* From such a start, time runs out long before a loop gets to the farthest limit. */
    const double far = 0x1p32, farthest = 0x1p59;
    if (fabs(start.real) > far || fabs(step.real) > far)
        rt_give_up(m, "a loop counts with huge numbers");
    const double last = step.real > 0 ? floor(limit.real) : ceil(limit.real);
    values[1] = RT_INT(CLAMP(last, -farthest, farthest));
}
