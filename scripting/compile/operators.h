/* The second part of runtime.h: the quick paths of the operators. */
#ifndef SCRIPTING_COMPILE_OPERATORS_H
#define SCRIPTING_COMPILE_OPERATORS_H

#ifndef SCRIPTING_COMPILE_VALUES_H
#include "scripting/compile/values.h"
#endif

/* A real fits in a word if it is 0, not finite, or from about 1e-19 to 1e19. In just those the
 * second to the fourth bit of the exponent are 0 once 1 is added to its fifth, so these three can
 * hold the tag. This is known as self-tagging. */
#define RT_REAL_BIAS ((rt_value)(2 * RT_SMALL_REAL + 1) << 58)
RT_INLINE _Bool rt_real_word(double real, rt_value *value) {
    rt_value bits = 0;
    __builtin_memcpy(&bits, &real, sizeof bits);
    bits += RT_REAL_BIAS;
    *value = bits << 5 | bits >> 59;
    return rt_is_small_real(*value);
}

RT_INLINE double rt_small_real(rt_value value) {
    const rt_value bits = (value >> 5 | value << 59) - RT_REAL_BIAS;
    double real = 0;
    __builtin_memcpy(&real, &bits, sizeof real);
    return real;
}

/* False unless the number is in its word. An integer is rounded, as in Lua's arithmetic. */
RT_INLINE _Bool rt_read_ordinary(rt_value value, double *real) {
    if (value & 1) {
        *real = (double)rt_int(value);
        return 1;
    }
    *real = rt_small_real(value);
    return RT_LIKELY(rt_is_small_real(value));
}

/* False unless the operation is on reals, and quickly done. */
RT_INLINE _Bool rt_operate_on_reals(int operation, rt_value a, rt_value b, rt_value *result) {
    double x = 0, y = 0;
    if (operation > RT_MUL && operation != RT_DIV && operation != RT_UNM && operation < RT_LT)
        return 0;
    if ((operation != RT_DIV && a & b & 1) || !rt_read_ordinary(a, &x) || !rt_read_ordinary(b, &y))
        return 0;
    if (operation >= RT_LT) {
        *result = rt_boolean(operation == RT_LT ? x < y : x <= y);
        return RT_LIKELY(x != y) || __builtin_fabs(x) < 0x1p53; /* or rounding made them equal */
    }
    return RT_LIKELY(rt_real_word(operation == RT_ADD   ? x + y
                                  : operation == RT_SUB ? x - y
                                  : operation == RT_MUL ? x * y
                                  : operation == RT_DIV ? x / y
                                                        : -x,
                                  result));
}

#define RT_ON_REALS(operation)                                                            \
    RT_APART rt_value rt_reals_##operation(rt_vm *vm, rt_value a, rt_value b, int line) { \
        rt_value result = RT_NIL;                                                         \
        return rt_operate_on_reals(operation, a, b, &result)                              \
                   ? result                                                               \
                   : vm->host.operate(vm, a, b, line * RT_OPERATIONS + (operation));      \
    }
RT_ON_REALS(RT_ADD)
RT_ON_REALS(RT_SUB)
RT_ON_REALS(RT_MUL)
RT_ON_REALS(RT_DIV)
RT_ON_REALS(RT_UNM)
RT_ON_REALS(RT_LT)
RT_ON_REALS(RT_LE)

/* A game raises the same few numbers to the same few powers. */
RT_APART rt_value rt_power(rt_vm *vm, rt_value a, rt_value b, int line) {
    double x = 0, y = 0;
    rt_value square = RT_NIL;
    if (!rt_read_ordinary(a, &x) || !rt_read_ordinary(b, &y))
        return vm->host.operate(vm, a, b, line * RT_OPERATIONS + RT_POW);
    if (y == 2 && rt_real_word(x * x, &square)) return square;
    return rt_recall_of(vm, vm->host.power, 2, a, b, RT_NIL, line);
}

/* By a positive number. Lua rounds down, and C towards 0. */
RT_INLINE rt_integer rt_divide_down(int operation, rt_integer x, rt_integer y) {
    const rt_integer rest = x % y;
    return operation == RT_MOD ? rest + (rest < 0 ? y : 0) : x / y - (rest < 0);
}

/* False if the result is no integer of 62 bits, or is not quickly had. */
RT_INLINE _Bool rt_operate_quickly(int operation, rt_value a, rt_value b, rt_integer *z) {
    const rt_integer x = (rt_integer)a, y = (rt_integer)b;
    switch (operation) {
    case RT_ADD:
        return !__builtin_add_overflow(x, y - 1, z);
    case RT_SUB:
        return !__builtin_sub_overflow(x, y - 1, z);
    case RT_MUL:
        if (__builtin_mul_overflow(x >> 2, y - 1, z)) return 0;
        ++*z;
        return 1;
    case RT_UNM:
        return !__builtin_sub_overflow(2, x, z);
    case RT_MOD:
    case RT_IDIV:
        if (y <= 1) return 0;
        *z = __builtin_constant_p(y) && !(y >> 2 & ((y >> 2) - 1))
                 ? (operation == RT_MOD ? x >> 2 & ((y >> 2) - 1) : x >> __builtin_ctzll(b - 1))
                 : rt_divide_down(operation, x >> 2, y >> 2);
        *z = *z * 4 + 1;
        return 1;
    case RT_SHL:
    case RT_SHR:
        if (b >= RT_INT(61) || (operation == RT_SHR ? x < 0 : a >> (63 - (b >> 2)) != 0)) return 0;
        *z = (rt_integer)RT_INT(operation == RT_SHR ? a >> 2 >> (b >> 2) : a >> 2 << (b >> 2));
        return 1;
    default:
        *z = operation == RT_BAND   ? x & y
             : operation == RT_BOR  ? x | y
             : operation == RT_BXOR ? (x ^ y) + 1
                                    : x ^ ~3;
        return operation >= RT_BAND;
    }
}

/* Simple code has tested its operands already, here and wherever it reads or writes a table. */
RT_INLINE _Bool rt_are_integers(rt_value a, rt_value b) {
    return RT_SIMPLE || (RT_LIKELY(a & 1) && RT_LIKELY(b & 1));
}

RT_INLINE rt_value rt_operate_otherwise(rt_vm *vm, int operation, rt_value a, rt_value b,
                                        int line) {
    if (operation == RT_ADD) return rt_reals_RT_ADD(vm, a, b, line);
    if (operation == RT_SUB) return rt_reals_RT_SUB(vm, a, b, line);
    if (operation == RT_MUL) return rt_reals_RT_MUL(vm, a, b, line);
    if (operation == RT_DIV) return rt_reals_RT_DIV(vm, a, b, line);
    if (operation == RT_UNM) return rt_reals_RT_UNM(vm, a, b, line);
    if (operation == RT_LT) return rt_reals_RT_LT(vm, a, b, line);
    if (operation == RT_LE) return rt_reals_RT_LE(vm, a, b, line);
    if (operation == RT_POW) return rt_power(vm, a, b, line);
    return vm->host.operate(vm, a, b, line * RT_OPERATIONS + operation);
}

RT_INLINE rt_value rt_operate(rt_vm *vm, int operation, rt_value a, rt_value b, int line) {
    rt_integer z = 0;
    if (rt_are_integers(a, b) && RT_LIKELY(rt_operate_quickly(operation, a, b, &z)))
        return (rt_value)z | !RT_SIMPLE; /* the bit is set, and the C compiler gains by knowing */
    rt_need_host(vm, line);
    return rt_operate_otherwise(vm, operation, a, b, line);
}

RT_INLINE _Bool rt_less_quickly(int operation, rt_value a, rt_value b) {
    return operation == RT_LT ? (rt_integer)a < (rt_integer)b : (rt_integer)a <= (rt_integer)b;
}

RT_INLINE _Bool rt_less(rt_vm *vm, int operation, rt_value a, rt_value b, int line) {
    return rt_are_integers(a, b) ? rt_less_quickly(operation, a, b)
                                 : rt_operate_otherwise(vm, operation, a, b, line) == RT_TRUE;
}

/* These two are for where a real is expected. Even in simple code they take any value. */
RT_INLINE rt_value rt_operate_real(rt_vm *vm, int operation, rt_value a, rt_value b, int line) {
    rt_integer z = 0;
    rt_value result = RT_NIL;
    if (operation != RT_DIV && a & b & 1) {
        if (RT_LIKELY(rt_operate_quickly(operation, a, b, &z))) return (rt_value)z | 1;
    } else if (rt_operate_on_reals(operation, a, b, &result)) {
        return result;
    }
    return rt_operate_otherwise(vm, operation, a, b, line);
}

RT_INLINE _Bool rt_less_real(rt_vm *vm, int operation, rt_value a, rt_value b, int line) {
    rt_value result = RT_NIL;
    if (a & b & 1) return rt_less_quickly(operation, a, b);
    if (rt_operate_on_reals(operation, a, b, &result)) return result == RT_TRUE;
    return rt_operate_otherwise(vm, operation, a, b, line) == RT_TRUE;
}

/* Only numbers can be equal without being the same word. */
RT_INLINE _Bool rt_equal(rt_vm *vm, rt_value a, rt_value b) {
    return !RT_REALS || RT_LIKELY(!((a | b) & RT_SMALL_REAL)) ? a == b : vm->host.equal(a, b);
}

/* Adds a short text or a small number to a short text. False if the whole is no short text. */
RT_INLINE _Bool rt_extend_text(rt_value *text, rt_value piece) {
    if (piece & 1) {
        if (piece >= RT_INT(100)) return 0;
        const unsigned n = (unsigned)piece >> 2;
        piece = (n < 10 ? '0' + n : '0' + n / 10 + (('0' + n % 10) << 8)) << 8 | RT_TEXT;
    } else if (!rt_is_text(piece) || !(piece & 0xFF00)) {
        return piece == RT_TEXT;
    }
    const int used = (63 ^ __builtin_clzll(*text)) & ~7;
    *text |= (piece ^ RT_TEXT) << used;
    return piece << used >> used == piece;
}

#endif
