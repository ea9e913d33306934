/* cmocka, and the assertions that it lacks. */
#ifndef TESTS_SUPPORT_ASSERTIONS_H
#define TESTS_SUPPORT_ASSERTIONS_H

#include <math.h>
#include <playout/status.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Unlike cmocka's own failures, this one tells the static analyzer that the test ends here. */
#define require(condition, ...)    \
    do {                           \
        if (!(condition)) {        \
            fail_msg(__VA_ARGS__); \
            abort();               \
        }                          \
    } while (0)

#define assert_ok(call, error) require((call) == PO_OK, "%s", (error).message)

#define assert_near(value, expected, tolerance)                                                    \
    do {                                                                                           \
        double near_value = (value), near_expected = (expected);                                   \
        require(fabs(near_value - near_expected) <= (tolerance), "%.12g is not %.12g", near_value, \
                near_expected);                                                                    \
    } while (0)

#define assert_contains(text, part) require(strstr(text, part), "'%s' lacks '%s'", text, part)

#endif
