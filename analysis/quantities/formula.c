#include "analysis/quantities/formula.h"

#include "engine/names.h"
#include "engine/values/spelling.h"
#include <math.h>
#include <string.h>

/* A quotient is counted in so many parts. Every number up to 12 divides it. */
static const double PARTS = 55440;

typedef struct {
    char operation; /* one of PO_OPERATORS, or 0 for a variable or number */
    bool is_variable;
    po_variable variable; /* without its name */
    double number;
    double unit; /* of which all values are multiples; NaN if there is none, and 0 for 0 */
    bool is_constant;
} step;

struct po_formula {
    GArray *steps; /* in postfix order */
};

static void skip_blanks(po_formula_reader *in) {
    in->at += strspn(in->at, " \t");
}

static const char *name_ends(const po_formula_reader *in) {
    return in->has_arithmetic ? PO_ENDS_WORD PO_OPERATORS : PO_ENDS_WORD;
}

/* How much of the text is this name, as whole words; 0 if it is not. */
static size_t length_as(const char *text, const char *name, const char *ends) {
    size_t length = strlen(name);
    if (strnlen(text, length) < length || !strchr(ends, text[length])) return 0;
    g_autofree char *start = g_strndup(text, length);
    return po_same_name(start, name) ? length : 0;
}

bool po_take_sign(po_formula_reader *reader, const char *sign) {
    skip_blanks(reader);
    if (!g_str_has_prefix(reader->at, sign)) return false;
    reader->at += strlen(sign);
    return true;
}

bool po_take_word(po_formula_reader *reader, const char *word) {
    skip_blanks(reader);
    size_t length = length_as(reader->at, word, PO_ENDS_WORD);
    reader->at += length;
    return length > 0;
}

po_status po_refuse_expected(const po_formula_reader *reader, const char *what) {
    if (!*reader->at) return PO_REFUSE(reader->error, "%s is missing at the end", what);
    return PO_REFUSE(reader->error, "expected %s at '%s'", what, reader->at);
}

po_status po_go_deeper(po_formula_reader *reader) {
    if (++reader->depth <= PO_MOST_NESTING) return PO_OK;
    return PO_REFUSE(reader->error, "it nests more than %d deep", PO_MOST_NESTING);
}

static const step *last_of(const GArray *steps) {
    return &g_array_index(steps, step, steps->len - 1);
}

static void add_number(GArray *steps, double number) {
    g_array_append_vals(steps, &(step){.number = number, .unit = fabs(number), true}, 1);
}

static bool take_label(po_formula_reader *in, const po_formula *other, GArray *steps) {
    const step *metric = other && other->steps->len == 1 ? last_of(other->steps) : NULL;
    const char *labels = metric && metric->is_variable
                             ? in->schema->outcomes[metric->variable.outcome].metric.labels
                             : NULL;
    g_auto(GStrv) names = g_strsplit(labels ? labels : "", "/", -1);
    size_t longest = 0;
    int found = 0;
    for (int i = 0; names[i]; i++) {
        size_t length = length_as(in->at, names[i], PO_ENDS_WORD);
        if (length > longest) longest = length, found = i;
    }
    in->at += longest;
    if (longest) add_number(steps, found);
    return longest > 0;
}

/* A seat's share of the win is far coarser than its score, unless the seats are many. */
static double unit_of(const po_schema *schema, const po_variable *variable) {
    if (variable->kind != PO_VARIABLE_SEAT_WIN) return variable->unit;
    int parts = 1;
    for (int winners = 2; winners <= schema->layout.seats; winners++)
        for (const int before = parts; parts % winners;) parts += before;
    return 1.0 / parts;
}

/* Names from tables may hold spaces, brackets and hyphens, so the longest known one is taken. */
static bool take_variable(po_formula_reader *in, GArray *steps) {
    step found = {.is_variable = true};
    size_t longest = 0;
    for (unsigned i = 0; i < in->variables->len; i++) {
        const po_variable *variable = &g_array_index(in->variables, po_variable, i);
        size_t length = length_as(in->at, variable->name, name_ends(in));
        if (length > longest) longest = length, found.variable = *variable;
    }
    if (!longest) return false;
    in->at += longest;
    found.variable.name = NULL;
    found.unit = unit_of(in->schema, &found.variable);
    g_array_append_val(steps, found);
    return true;
}

static po_status read_number(po_formula_reader *in, GArray *steps) {
    size_t length = strcspn(in->at, name_ends(in));
    if (length > 1 && g_ascii_isdigit(*in->at) && g_ascii_tolower(in->at[length - 1]) == 'e' &&
        (in->at[length] == '-' || in->at[length] == '+'))
        length += 1 + strcspn(in->at + length + 1, name_ends(in));
    g_autofree char *word = g_strndup(in->at, length);
    if (!*word) return po_refuse_expected(in, "a metric or a number");
    in->at += length;
    double number = 0;
    if (!strchr(word, '%') && po_parse_number(word, &number)) {
        add_number(steps, number);
        return PO_OK;
    }
    if (po_same_name(word, "seat_gap"))
        return PO_REFUSE(in->error, "a single game has no seat_gap");
    po_variable_find(in->variables, word, in->error);
    return PO_BAD_INPUT;
}

/* Euclid's algorithm. NaN if both are multiples only of something far smaller. */
static double common_unit(double a, double b) {
    if (isnan(a) || isnan(b)) return NAN;
    const double smaller = fmin(a, b), larger = fmax(a, b);
    while (a > 0 && b > 1e-9 * smaller) {
        const double rest = fabs(remainder(a, b));
        a = b;
        b = rest;
    }
    if (smaller == 0) return larger;
    const double parts = round(smaller / a);
    return parts <= PARTS ? smaller / parts : NAN;
}

/* Joins `left`, which is a copy, with the steps after it. */
static po_status add_operation(po_formula_reader *in, GArray *steps, step left, char operation) {
    const step *right = last_of(steps);
    step joined = {operation, .is_constant = left.is_constant && right->is_constant};
    if (operation == '*')
        joined.unit = left.unit * right->unit;
    else if (operation == '/')
        joined.unit = right->is_constant && right->unit > 0 ? left.unit / right->unit : NAN;
    else
        joined.unit = common_unit(left.unit, right->unit);
    if (joined.is_constant) {
        joined.number = operation == '*'   ? left.number * right->number
                        : operation == '/' ? left.number / right->number
                        : operation == '+' ? left.number + right->number
                                           : left.number - right->number;
        joined.unit = fabs(joined.number);
    }
    if (!isfinite(joined.unit)) joined.unit = NAN;
    g_array_append_val(steps, joined);
    if (steps->len < 2 * PO_MOST_OPERANDS) return PO_OK;
    return PO_REFUSE(in->error, "it has more than %d terms", PO_MOST_OPERANDS);
}

static po_status read_sum(po_formula_reader *in, GArray *steps);

static po_status read_factor(po_formula_reader *in, GArray *steps) {
    skip_blanks(in);
    if (take_variable(in, steps)) return PO_OK;
    if (!in->has_arithmetic || !*in->at || !strchr("(+-", *in->at)) return read_number(in, steps);
    const char sign = *in->at++;
    PO_TRY(po_go_deeper(in));
    if (sign == '(') {
        PO_TRY(read_sum(in, steps));
        if (!po_take_sign(in, ")")) return po_refuse_expected(in, "a closing bracket");
    } else {
        add_number(steps, 0);
        const step zero = *last_of(steps);
        PO_TRY(read_factor(in, steps));
        PO_TRY(add_operation(in, steps, zero, sign));
    }
    in->depth--;
    return PO_OK;
}

static po_status read_chain(po_formula_reader *in, GArray *steps, const char *operations,
                            po_status (*read_part)(po_formula_reader *in, GArray *steps)) {
    PO_TRY(read_part(in, steps));
    for (skip_blanks(in); in->has_arithmetic && *in->at && strchr(operations, *in->at);
         skip_blanks(in)) {
        const char operation = *in->at++;
        const step left = *last_of(steps);
        PO_TRY(read_part(in, steps));
        PO_TRY(add_operation(in, steps, left, operation));
    }
    return PO_OK;
}

static po_status read_product(po_formula_reader *in, GArray *steps) {
    return read_chain(in, steps, "*/", read_factor);
}

static po_status read_sum(po_formula_reader *in, GArray *steps) {
    return read_chain(in, steps, "+-", read_product);
}

po_status po_formula_read(po_formula_reader *reader, const po_formula *other,
                          po_formula **formula) {
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(step));
    skip_blanks(reader);
    if (!take_label(reader, other, steps)) PO_TRY(read_sum(reader, steps));
    *formula = g_new(po_formula, 1);
    (*formula)->steps = g_steal_pointer(&steps);
    return PO_OK;
}

void po_formula_free(po_formula *formula) {
    if (formula) g_array_unref(formula->steps);
    g_free(formula);
}

static void read_values(const step *from, po_finished_games games, double *numbers) {
    int32_t scores[PO_MAX_LANES];
    po_variable_scores(&from->variable, games, scores);
    po_finished_kernels(games)->to_numbers(scores, games.count, from->variable.unit, numbers);
}

/* Evaluates the expression whose last step is `last`, and returns its first. */
static const step *evaluate(const step *last, po_finished_games games, double *numbers) {
    if (last->is_variable) {
        read_values(last, games, numbers);
        return last;
    }
    if (!last->operation) {
        po_finished_kernels(games)->fill(last->number, games.count, numbers);
        return last;
    }
    double right[PO_MAX_LANES];
    const step *first = evaluate(evaluate(last - 1, games, right) - 1, games, numbers);
    po_finished_kernels(games)->combine(numbers, last->operation, right, games.count, last->unit);
    return first;
}

void po_formula_evaluate(const po_formula *formula, po_finished_games games, double *numbers) {
    evaluate(last_of(formula->steps), games, numbers);
}

double po_formula_unit(const po_formula *formula) {
    const double unit = last_of(formula->steps)->unit;
    return unit > 0 ? unit : 1 / PARTS;
}

bool po_formula_reads(const po_formula *formula, int outcome) {
    for (unsigned i = 0; i < formula->steps->len; i++) {
        const step *each = &g_array_index(formula->steps, step, i);
        if (each->is_variable && each->variable.outcome == outcome) return true;
    }
    return false;
}

bool po_formula_is_constant(const po_formula *formula) {
    return last_of(formula->steps)->is_constant;
}
