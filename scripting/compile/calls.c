/* The C for instructions that pass lists of values: calls, returns, `...` and constructors. */
#include "scripting/compile/emitter.h"

/* Values in the registers from `first` on, and if it is open, rt_vm's results after them. */
typedef struct {
    int first, count;
    bool open;
} value_list;

/* `count` is the instruction's own, and below 0 if the list ends with the results before it. */
static value_list list_from(const po_emitter *e, int first, int count) {
    if (count >= 0) return (value_list){first, count, false};
    const int before = e->i[-1].a - first;
    return (value_list){first, before + MAX(e->open_results, 0), e->open_results < 0};
}

static void emit_arguments(const po_emitter *e, value_list list, int from) {
    for (int n = list.open ? 0 : from; n < list.count; n++)
        po_emit(e, "vm->arguments[%d] = %s;", n, REG(list.first + n));
    if (list.open)
        po_emit(e, "rt_pass_results(vm, %d, %d);", list.count, e->i->line);
    else
        po_emit(e, "vm->given = %d;", list.count);
}

/* Notes where this call stands, and below register `end` all that its future depends on. */
static void emit_frame(const po_emitter *e, int end) {
    if (!e->live) return;
    po_emit(e, "frame.pc = %d; vm->frame = &frame;", e->pc);
    for (int reg = 0, count = 0; !e->program->names_position && reg < end; reg++)
        if (po_has_register(&e->live[e->pc + 1], reg))
            po_emit(e, "live[%d] = %s%d;", count++,
                    po_needs_cell(po_local_at(e->function, e->pc, reg)) ? "(rt_value)c" : "r", reg);
}

/* The first instruction that does something, or a jump back. */
static const po_instruction *first_step(const po_function *function) {
    for (int pc = 0;;) {
        const po_instruction *i = &function->code[pc];
        if (i->op == OP_JMP ? i->b <= pc : i->op < OP_BURN) return i;
        pc = i->op == OP_JMP ? i->b : pc + 1;
    }
}

/* For `return a.name < b.name` or `return a < b`, either way round. */
static void emit_sort_by_key(const po_emitter *e, int list, const po_function *comparison) {
    const po_instruction *i = first_step(comparison);
    const bool has_name = i[0].op == OP_GETFIELD && i[1].op == OP_GETFIELD && i[0].c == i[1].c &&
                          i[0].a == 2 && i[1].a == 3;
    const po_instruction *test = has_name ? i + 2 : i;
    const int end = (int)(test - comparison->code) + 4, base = has_name ? 2 : 0;
    if (comparison->parameters != 2 || end >= comparison->size || test->op != OP_LT || !test->k ||
        test->a + test->b != 2 * base + 1 || MIN(test->a, test->b) != base ||
        (has_name && i[0].b + i[1].b != 1) || test[1].b != end - 1 || test[2].op != OP_LFALSESKIP ||
        test[3].op != OP_LOADTRUE || test[4].op != OP_RETURN || test[4].a != test[3].a ||
        test[4].b != 2)
        return;
    const po_constant *name = has_name ? &comparison->constants[i->c] : NULL;
    po_emit(e, "if (!rt_sort_by(vm, r%d, %d, %s, %d, %d))", list,
            name ? po_name_place(e->program->fields, name) : -1,
            po_word_operand(name ? rt_text_word(name->text, name->size) : RT_NIL).text,
            has_name ? i[test->a - 2].b : test->a, e->i->line);
}

/* A comparison that is known, and cannot stop the game, is put into a sort of its own. */
static void emit_quick_sort(const po_emitter *e, value_list arguments) {
    if (arguments.open) return;
    po_emit(e, "v = RT_NIL;");
    if (arguments.count == 1)
        po_emit(e, "if (!rt_sort_by(vm, r%d, -1, RT_NIL, 0, %d))", arguments.first, e->i->line);
    if (arguments.count != 2) return;
    const po_known fact = po_known_at(e->routine, e->pc, arguments.first + 1);
    if (fact.kind != PO_A_FUNCTION) return;
    const po_routine *comparison = &e->program->routines[fact.number];
    emit_sort_by_key(e, arguments.first, comparison->function);
    if (po_is_small_leaf(comparison) && !comparison->may_stop && !e->program->has_objects)
        po_emit(e, "if (!rt_sort_few(vm, r%d, r%d, f%d, %d))", arguments.first, arguments.first + 1,
                fact.number, e->i->line);
}

static void emit_quick_call(const po_emitter *e, int number, value_list arguments) {
    const rt_builtin *builtin = &rt_builtins[number];
    po_emit(e, "v = %s(vm, %d,", builtin->quick, number);
    if (builtin->traits & RT_COUNTS) po_emit(e, "%d,", arguments.count);
    for (int n = 0; n < builtin->quick_arguments; n++)
        po_emit(e, "%s,", n < arguments.count ? REG(arguments.first + n) : "RT_NIL");
    po_emit(e, "%d); }", e->i->line);
}

/* This and emit_script_call leave the first result in `v`, and return how many there are, or -1. */
static int emit_builtin_call(const po_emitter *e, int number, value_list arguments) {
    const rt_builtin *builtin = &rt_builtins[number];
    if (builtin->traits & RT_NARRATES) {
        po_emit(e, "v = RT_NIL;");
        return 0;
    }
    if (number == rt_builtin_number("assert") && e->i->op == OP_CALL && e->i->c == 1 &&
        arguments.count) {
        po_emit(e, "rt_require(vm, rt_truth(%s), RT_AN_ERROR, %d);", REG(arguments.first),
                e->i->line);
        return 0;
    }
    if (number == rt_builtin_number("table.sort")) emit_quick_sort(e, arguments);
    if (builtin->traits & RT_ONLY_FOR_SEARCHES)
        po_emit(e, "v = RT_NIL; if (vm->scope != vm->quick_scope)");
    po_emit(e, "{");
    if (builtin->traits & RT_MAY_STOP) emit_frame(e, e->i->a);
    /* A live state has the call's arguments, which a quick path keeps to itself. */
    const bool is_keyed = e->live && builtin->traits & RT_MAY_STOP && po_has_live_state(e->program);
    /* The types of its arguments are known only if their number is. */
    const unsigned assumed = RT_OF_A_TABLE | (e->program->has_reals ? 0 : RT_OF_INTEGERS);
    const bool lacks_types = builtin->traits & assumed && e->i->b < 2;
    for (int n = 0; lacks_types && builtin->quick && !arguments.open && n < arguments.count; n++)
        if (n == 0 || builtin->traits & RT_OF_INTEGERS)
            po_emit(e, "rt_as(vm, %s, %d, %d);", REG(arguments.first + n),
                    builtin->traits & RT_OF_INTEGERS ? RT_AN_INTEGER : RT_A_TABLE, e->i->line);
    if (builtin->quick && !is_keyed && !arguments.open && (arguments.count || !lacks_types) &&
        (arguments.count == builtin->quick_arguments ||
         (builtin->traits & (RT_PADS | RT_COUNTS) && arguments.count < builtin->quick_arguments))) {
        emit_quick_call(e, number, arguments);
    } else {
        emit_arguments(e, arguments, 0);
        po_emit(e,
                builtin->traits & RT_REMEMBERED
                    ? "vm->line = %d; v = vm->host.remember(vm, vm->builtin[%d]); }"
                    : "vm->line = %d; v = vm->builtin[%d](vm); }",
                e->i->line, number);
    }
    return builtin->results;
}

static void emit_passing(const po_emitter *e, value_list arguments) {
    po_emit(e, "(vm, made");
    for (int n = 0; n < RT_PASSED_DIRECTLY; n++)
        if (arguments.open)
            po_emit(e, ", vm->arguments[%d]", n);
        else
            po_emit(e, ", %s", n < arguments.count ? REG(arguments.first + n) : "RT_NIL");
    po_emit(e, ");");
}

static bool needs_count(const po_routine *callee, value_list arguments) {
    return callee->function->variadic || callee->function->parameters > RT_PASSED_DIRECTLY ||
           arguments.open;
}

/* Functions never pass from one script to another, so the number tells which it is; but an object's
 * __call has its number too. */
static void emit_guessed_calls(const po_emitter *e, value_list arguments) {
    int guesses[PO_MOST_GUESSES];
    for (int n = po_guess_callees(e->program, e->function, e->pc, guesses); n-- > 0;) {
        const po_routine *guess = &e->program->routines[guesses[n]];
        if (needs_count(guess, arguments)) continue;
        po_emit(e,
                e->program->has_objects ? "if (made->code == f%d) {" : "if (made->number == %d) {",
                guesses[n]);
        for (int place = 0; place < RT_PASSED_DIRECTLY; place++)
            po_emit(e, "rt_as(vm, %s, %d, %d);",
                    place < arguments.count ? REG(arguments.first + place) : "RT_NIL",
                    po_parameter_type(guess, place), e->i->line);
        po_emit(e, "v = g%d", guesses[n]);
        emit_passing(e, arguments);
        if (guess->results >= 0 && !po_takes_one_result(e->i))
            po_emit(e, "vm->returned = %d;", guess->results);
        po_emit(e, "} else");
    }
}

/* As in `card:sub(1, 1)`. */
static void emit_guessed_string_call(const po_emitter *e, value_list arguments) {
    const po_instruction *fetch = po_last_write(e->function, e->pc, e->i->a);
    const int number = fetch && !e->live ? po_string_method(e->function, fetch) : -1;
    if (number < 0) return;
    po_emit(e, "if (r%d == vm->builtin_value[%d]) {", e->i->a, number);
    const int results = emit_builtin_call(e, number, arguments);
    if (results >= 0) po_emit(e, "vm->returned = %d;", results);
    po_emit(e, "} else");
}

static int emit_script_call(const po_emitter *e, int callee, value_list arguments) {
    const po_known fact = po_known_at(e->routine, e->pc, callee);
    const po_routine *known =
        fact.kind == PO_A_FUNCTION ? &e->program->routines[fact.number] : NULL;
    /* An object's __call puts the object among the arguments. */
    const bool counts_first =
        known ? needs_count(known, arguments) : arguments.open || e->program->has_objects;
    if (counts_first) emit_arguments(e, arguments, 4);
    if (known)
        po_emit(e, "made = rt_closure_at(r%d);", callee);
    else
        po_emit(e, "made = rt_callee(vm, r%d, %d);", callee, e->i->line);
    emit_frame(e, e->i->op == OP_TFORCALL ? callee + 3 : callee);
    /* In Lua, a script's function takes the place of one that returns its results. */
    if (e->live && e->i->op == OP_TAILCALL)
        po_emit(e, "if (made->number >= 0) vm->frame = frame.caller;");
    if (known) {
        po_emit(e, "{ v = %c%d", e->routine->direct[e->pc] ? 'g' : 'f', fact.number);
    } else {
        if (e->i->op != OP_TFORCALL) emit_guessed_calls(e, arguments);
        po_emit(e, "{");
        if (!counts_first) emit_arguments(e, arguments, 4);
        po_emit(e, "vm->line = %d; v = made->code", e->i->line);
    }
    emit_passing(e, arguments);
    po_emit(e, "}");
    return known ? known->results : -1;
}

static void emit_results(const po_emitter *e, int first, int wanted, int known) {
    if (wanted > 0) po_emit(e, "r%d = v;", first);
    for (int n = 1; n < wanted; n++)
        if (known >= 0)
            po_emit(e, n < known ? "r%d = vm->results[%d];" : "r%d = RT_NIL;", first + n, n);
        else
            po_emit(e, "r%d = vm->returned > %d ? vm->results[%d] : RT_NIL;", first + n, n, n);
}

static void emit_leaving(const po_emitter *e) {
    if (e->live) po_emit(e, "vm->frame = frame.caller;");
}

static int loop_sets(const po_emitter *e, int first) {
    const int sets = po_code_sets(e->program, e->routine, first, e->function->code[first - 1].b);
    return sets == RT_SETS_ITEMS && !e->is_simple ? RT_SETS_ANYTHING : sets;
}

/* Over items, the loop's registers hold nil, the table and the number of items seen. Over
 * pairs they hold the address of the next rt_key, the table and nil; but where no search looks at
 * them, an rt_visit stands for the first. */
static void emit_loop_start(const po_emitter *e, po_loop_kind kind, value_list arguments) {
    const int a = e->i->a, line = e->i->line;
    /* Where the arguments are another call's results, the first of them is in its register. */
    if (!arguments.open && arguments.count == 0) po_emit(e, "r%d = RT_NIL;", a + 1);
    po_emit(e, "r%d = r%d = r%d = RT_NIL;", a, a + 2, a + 3);
    if (!e->is_simple || e->i->b != 2)
        po_emit(e, "rt_require(vm, rt_is_table(r%d), RT_AN_ERROR, %d);", a + 1, line);
    if (kind == PO_OVER_ITEMS) {
        po_emit(e, "r%d = RT_INT(0);", a + 2);
    } else if (!e->live) {
        po_emit(e, "rt_begin_visit(vm, &visit%d, &r%d, %d, %d);", a, a + 1, loop_sets(e, e->pc + 2),
                line);
    } else {
        po_emit(e, "r%d = rt_begin_pairs(vm, &r%d, %d);", a, a + 1, line);
    }
}

void po_emit_call(po_emitter *e) {
    const po_instruction *i = e->i;
    const value_list arguments = list_from(e, i->a + 1, i->b - 1);
    const po_loop_kind loop = po_loop_kind_at(e->routine, e->pc);
    if (loop != PO_OVER_ANYTHING) {
        emit_loop_start(e, loop, arguments);
        return;
    }
    const po_known callee = po_known_at(e->routine, e->pc, i->a);
    const bool is_builtin =
        callee.kind == PO_A_BUILTIN && !(rt_builtins[callee.number].traits & RT_MODULE);
    if (!is_builtin) emit_guessed_string_call(e, arguments);
    po_emit(e, "{");
    const int known = is_builtin ? emit_builtin_call(e, callee.number, arguments)
                                 : emit_script_call(e, i->a, arguments);
    po_emit(e, "}");
    if (i->op == OP_TAILCALL) {
        if (known >= 0) po_emit(e, "vm->returned = %d;", known);
        emit_leaving(e);
        po_emit(e, "return v;");
    } else if (i->c > 0) {
        emit_results(e, i->a, i->c - 1, known);
    } else {
        e->open_results = known <= 1 ? known : -1;
        if (known > 1) po_emit(e, "vm->returned = %d;", known);
        po_emit(e, e->open_results < 0 ? "vm->results[0] = r%d = v;" : "r%d = v;", i->a);
    }
}

void po_emit_return(const po_emitter *e) {
    const value_list list = list_from(e, e->i->a, e->i->b - 1);
    emit_leaving(e);
    if (list.open) {
        emit_arguments(e, list, 0);
        po_emit(e, "return rt_return_values(vm, vm->arguments, vm->given);");
        return;
    }
    for (int n = 1; n < list.count; n++)
        po_emit(e, "vm->results[%d] = %s;", n, REG(list.first + n));
    if (e->routine->results < 0) po_emit(e, "vm->returned = %d;", list.count);
    po_emit(e, "return %s;", list.count ? REG(list.first) : "RT_NIL");
}

void po_emit_varargs(po_emitter *e) {
    e->open_results = -1;
    if (e->i->c == 0) po_emit(e, "r%d = rt_return_values(vm, more + 1, (int)*more);", e->i->a);
    for (int n = 0; n < e->i->c - 1; n++)
        po_emit(e, "%s = *more > %d ? more[%d] : RT_NIL;", REG(e->i->a + n), n, n + 1);
}

void po_emit_list(const po_emitter *e) {
    const po_instruction *i = e->i;
    const value_list list = list_from(e, i->a + 1, i->b ? i->b : -1);
    if (i->b == 0) { /* the table may have no room for these yet */
        po_emit(e, "if (%d || %d >= rt_capacity(rt_table_at(r%d))) {", list.open || !list.count,
                i->c + list.count, i->a);
        const bool only_results = list.open && !list.count;
        if (!only_results) emit_arguments(e, list, 0);
        po_emit(e, "vm->line = %d; vm->host.fill_list(vm, r%d, %d, %s); } else", i->line, i->a,
                i->c, only_results ? "vm->results, vm->returned" : "vm->arguments, vm->given");
    }
    po_emit(e, "{ rt_value *items = rt_table_at(r%d)->items;", i->a);
    for (int n = 1; n <= list.count; n++) po_emit(e, "items[%d] = r%d;", i->c + n, i->a + n);
    po_emit(e, "rt_end_list(vm, r%d, %d, %d, 1", i->a, i->c, i->c + list.count);
    for (int n = 1; n <= list.count; n++) po_emit(e, "&& rt_is_plain(r%d)", i->a + n);
    po_emit(e, "); }");
}

void po_emit_concatenation(const po_emitter *e) {
    po_emit(e, "v = RT_TEXT; if (1");
    for (int n = 0; n < e->i->b; n++) po_emit(e, "&& rt_extend_text(&v, %s)", REG(e->i->a + n));
    po_emit(e, ") { rt_spend(vm, %d * RT_STEP_COST, %d); } else {", e->i->b, e->i->line);
    if (e->i->b <= 3) {
        po_emit(e, "v = rt_recall_of(vm, vm->host.concatenate, %d, r%d, r%d, %s, %d);", e->i->b,
                e->i->a, e->i->a + 1, e->i->b == 3 ? REG(e->i->a + 2) : "RT_NIL", e->i->line);
    } else {
        emit_arguments(e, list_from(e, e->i->a, e->i->b), 0);
        po_emit(e, "vm->line = %d; v = vm->host.remember(vm, vm->host.concatenate);", e->i->line);
    }
    po_emit(e, "} r%d = v;", e->i->a);
}

void po_emit_iteration(const po_emitter *e) {
    const int a = e->i->a, line = e->i->line;
    const po_loop_kind kind = po_loop_kind_at(e->routine, e->pc);
    if (kind == PO_OVER_ANYTHING) {
        emit_results(e, a + 4, e->i->c, emit_script_call(e, a, (value_list){a + 1, 2}));
        return;
    }
    const int type = po_result_type(e->routine, e->pc);
    if (kind == PO_OVER_ITEMS) {
        if (!po_emit_literal_item(e))
            po_emit(e,
                    "r%d = rt_next_item(vm, r%d, r%d, &v, %d, %d) ? rt_next_index(&r%d) : RT_NIL;",
                    a + 4, a + 1, a + 2, type, line, a + 2);
    } else if (e->live) {
        po_emit(e, "if (r%d = rt_next_pair(vm, &r%d, r%d, &v, %d)) rt_as(vm, v, %d, %d);", a + 4, a,
                a + 1, line, type, line);
    } else {
        po_emit(e, "r%d = rt_visit_next(vm, &visit%d, r%d, &v, %d, %d, %d);", a + 4, a, a + 1,
                loop_sets(e, e->i[1].b), type, line);
    }
    for (int n = 1; n < e->i->c; n++) po_emit(e, "r%d = %s;", a + 4 + n, n == 1 ? "v" : "RT_NIL");
}
