/* What the compiler needs to know of the runtime: the library's functions, and constants. */
#ifndef SCRIPTING_COMPILE_BUILTINS_H
#define SCRIPTING_COMPILE_BUILTINS_H

#include "scripting/compile/bytecode.h"
#include "scripting/compile/runtime.h"

enum {
    RT_NARRATES = 1,          /* and does nothing else, so compiled code leaves it out */
    RT_ONLY_FOR_SEARCHES = 2, /* needed only while the game's history is kept */
    RT_MAY_STOP = 4,          /* a search may take a key during the call */
    RT_MODULE = 8,
    RT_GIVES_REALS = 16,
    RT_PADS = 32,         /* a missing argument is the same as nil */
    RT_COUNTS = 64,       /* the quick path takes fewer arguments too, after their number */
    RT_READS = 128,       /* it changes no table, unless through a metamethod */
    RT_OF_INTEGERS = 256, /* in simple code it takes and gives only those, unless it meets a real */
    RT_OF_A_TABLE = 512,  /* its first argument must be one, and simple code tests that */
    RT_REMEMBERED = 1024, /* numbers and texts as its arguments decide its results */
    RT_GIVES_INTEGERS = 2048, /* whatever it is given */
};

typedef struct {
    const char *name; /* "roll", "table.insert" */
    int results;      /* how many; -1 if that varies */
    unsigned traits;
    const char *quick; /* in runtime.h, for a call with so many arguments */
    int quick_arguments;
} rt_builtin;

#define RT_RECALLED(traits) RT_REMEMBERED | RT_COUNTS | (traits), "rt_recall", 3

/* For each: its name, its function in native/library.c, and the rest of its rt_builtin. The
 * function takes rt_vm's `arguments`, and returns its first result or nil. Unless it always has no
 * more, it also sets `returned`. */
/* clang-format off */
#define RT_BUILTINS(X) \
    X("math", NULL, 0, RT_MODULE) \
    X("string", NULL, 0, RT_MODULE) \
    X("table", NULL, 0, RT_MODULE) \
    X("utf8", NULL, 0, RT_MODULE) \
    X("getmetatable", rt_builtin_getmetatable, 1) \
    X("setmetatable", rt_builtin_setmetatable, 1, 0, "rt_set_metatable", 2) \
    X("rawequal", rt_builtin_rawequal, 1) \
    X("rawget", rt_builtin_rawget, 1) \
    X("rawlen", rt_builtin_rawlen, 1) \
    X("rawset", rt_builtin_rawset, 1) \
    X("next", rt_builtin_next, -1) \
    X("require", loaded_module, 1) \
    X("utf8.codes", rt_builtin_codes, 3) \
    X("assert", assert_truth, -1) \
    X("best", best, 1, RT_GIVES_INTEGERS) \
    X("copy", copy_table, 1) \
    X("error", raise_error, 0) \
    X("ipairs", items_of, -1, RT_READS) \
    X("pairs", pairs_of, 1, RT_READS) \
    X("print", do_nothing, 0, RT_NARRATES) \
    X("range", range, 1, RT_GIVES_INTEGERS) \
    X("say", do_nothing, 0, RT_NARRATES) \
    X("say_all", do_nothing, 0, RT_NARRATES) \
    X("say_to", do_nothing, 0, RT_NARRATES) \
    X("select", select_arguments, -1) \
    X("tonumber", to_number, 1, RT_RECALLED(0)) \
    X("tostring", to_text, 1) \
    X("type", type_name, 1, RT_READS, "rt_type", 1) \
    X("math.abs", absolute, 1, RT_READS | RT_OF_INTEGERS, "rt_abs", 1) \
    X("math.ceil", round_up, 1, RT_READS | RT_GIVES_INTEGERS, "rt_ceil", 1) \
    X("math.exp", math_exp, 1, RT_GIVES_REALS) \
    X("math.floor", round_down, 1, RT_READS | RT_GIVES_INTEGERS, "rt_floor", 1) \
    X("math.log", math_log, 1, RT_GIVES_REALS) \
    X("math.max", maximum, 1, RT_READS | RT_OF_INTEGERS, "rt_max", 2) \
    X("math.min", minimum, 1, RT_READS | RT_OF_INTEGERS, "rt_min", 2) \
    X("math.sqrt", math_sqrt, 1, RT_GIVES_REALS) \
    X("string.format", rt_builtin_format, 1, RT_RECALLED(RT_MAY_STOP)) \
    X("string.gmatch", matches_of, 1) \
    X("string.sub", rt_builtin_sub, 1, RT_RECALLED(RT_READS)) \
    X("table.concat", concatenate, 1) \
    X("table.insert", insert, 0, RT_OF_A_TABLE, "rt_append", 2) \
    X("table.pack", pack, 1) \
    X("table.remove", remove_item, 1, RT_COUNTS | RT_OF_A_TABLE, "rt_remove", 2) \
    X("table.sort", sort, 0, RT_MAY_STOP | RT_OF_A_TABLE) \
    X("table.unpack", unpack, -1) \
    X("roll", rt_builtin_roll, 1, RT_MAY_STOP, "rt_roll", 1) \
    X("roll_pool", rt_builtin_roll_pool, 1, RT_MAY_STOP) \
    X("chance", rt_builtin_chance, 1, RT_MAY_STOP, "rt_chance", 1) \
    X("pick", rt_builtin_pick, 2, RT_MAY_STOP, "rt_pick", 1) \
    X("draw", rt_builtin_draw, 1, RT_MAY_STOP) \
    X("shuffle", rt_builtin_shuffle, 1, RT_MAY_STOP) \
    X("math.random", rt_builtin_random, 1, RT_MAY_STOP) \
    X("ask", rt_builtin_ask, -1, RT_MAY_STOP | RT_PADS, "rt_ask", 4) \
    X("ask_all", rt_builtin_ask_all, 2, RT_MAY_STOP) \
    X("position", rt_builtin_position, 0, RT_MAY_STOP | RT_ONLY_FOR_SEARCHES) \
    X("add", rt_builtin_add, 0, RT_COUNTS, "rt_add", 3) \
    X("record", rt_builtin_record, 0) \
    X("own", rt_builtin_own, 0) \
    X("cast", rt_builtin_cast, 0) \
    X("end_round", rt_builtin_end_round, 0) \
    X("finish", rt_builtin_finish, 0) \
    X("on_redraw", rt_builtin_on_redraw, 0)

/* These are the interpreter's own: a module, a name, and how many results. */
#define RT_BRIDGED_BUILTINS(X) \
    X(math, acos, 1) X(math, asin, 1) X(math, atan, 1) X(math, cos, 1) X(math, deg, 1) \
    X(math, fmod, 1) X(math, modf, -1) X(math, rad, 1) X(math, sin, 1) X(math, tan, 1) \
    X(math, tointeger, 1) X(math, type, 1) X(math, ult, 1) \
    X(string, byte, -1) X(string, char, 1) X(string, find, -1) \
    X(string, gsub, -1) X(string, len, 1) X(string, lower, 1) X(string, match, -1) \
    X(string, rep, 1) X(string, reverse, 1) X(string, upper, 1) \
    X(utf8, char, 1) X(utf8, codepoint, -1) X(utf8, len, -1) X(utf8, offset, 1)
/* clang-format on */

/* It ends with a zeroed one. */
extern const rt_builtin rt_builtins[];
/* -1 for an unknown name. */
int rt_builtin_number(const char *name);

/* A short text is its own bytes, above the tag. A long one is a NUL and then a hash, which no short
 * one can be. */
rt_value rt_text_word(const char *bytes, size_t size);
enum { RT_SHORT_TEXT = 7 };

static inline bool rt_fits_word(rt_integer integer) {
    return rt_int(RT_INT(integer)) == integer;
}

/* False for a number that needs a box: its bits, and then 1 if it is an integer or else 0. */
bool rt_constant_word(const po_constant *constant, rt_value *value);

#endif
