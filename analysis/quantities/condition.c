#include "analysis/quantities/condition.h"

#include "engine/names.h"
#include "engine/values/spelling.h"
#include <math.h>
#include <string.h>

typedef enum { COMPARE, NOT, AND, OR } operation;
enum { LESS = 1, EQUAL = 2, GREATER = 4 };

typedef struct {
    bool is_variable;
    po_variable variable; /* without its name */
    double number;
} operand;

typedef struct {
    operation operation;
    operand left, right;
    int accepted; /* LESS, EQUAL and GREATER */
} step;

struct po_condition {
    GArray *steps; /* in postfix order */
};

typedef struct {
    const po_schema *schema;
    const GArray *variables;
    const char *at;
    int depth;
    GArray *steps;
    po_error *error;
} parser;

static const char *const ENDS_NAME = " \t<>=!()&|";

static void skip_blanks(parser *p) {
    p->at += strspn(p->at, " \t");
}

/* How much of the text is this name, as whole words; 0 if it is not. */
static size_t length_as(const char *text, const char *name) {
    size_t length = strlen(name);
    if (strnlen(text, length) < length || !strchr(ENDS_NAME, text[length])) return 0;
    g_autofree char *start = g_strndup(text, length);
    return po_same_name(start, name) ? length : 0;
}

static bool take_sign(parser *p, const char *sign) {
    skip_blanks(p);
    if (!g_str_has_prefix(p->at, sign)) return false;
    p->at += strlen(sign);
    return true;
}

static bool take_word(parser *p, const char *word) {
    skip_blanks(p);
    size_t length = length_as(p->at, word);
    p->at += length;
    return length > 0;
}

static po_status expected(const parser *p, const char *what) {
    if (!*p->at) return PO_REFUSE(p->error, "%s is missing at the end", what);
    return PO_REFUSE(p->error, "expected %s at '%s'", what, p->at);
}

static bool take_label(parser *p, const operand *other, operand *result) {
    const char *labels = other && other->is_variable
                             ? p->schema->outcomes[other->variable.outcome].metric.labels
                             : NULL;
    g_auto(GStrv) names = g_strsplit(labels ? labels : "", "/", -1);
    size_t longest = 0;
    for (int i = 0; names[i]; i++) {
        size_t length = length_as(p->at, names[i]);
        if (length > longest) longest = length, result->number = i;
    }
    p->at += longest;
    return longest > 0;
}

/* Names from tables may hold spaces and brackets, so the longest known one is taken. */
static po_status take_operand(parser *p, const operand *other, operand *result) {
    skip_blanks(p);
    if (take_label(p, other, result)) return PO_OK;
    size_t longest = 0;
    for (unsigned i = 0; i < p->variables->len; i++) {
        const po_variable *variable = &g_array_index(p->variables, po_variable, i);
        size_t length = length_as(p->at, variable->name);
        if (length > longest) longest = length, *result = (operand){true, *variable, 0};
    }
    result->variable.name = NULL;
    p->at += longest;
    if (longest) return PO_OK;

    g_autofree char *word = g_strndup(p->at, strcspn(p->at, ENDS_NAME));
    if (!*word) return expected(p, "a metric or a number");
    p->at += strlen(word);
    if (!strchr(word, '%') && po_parse_number(word, &result->number)) return PO_OK;
    if (po_same_name(word, "seat_gap")) return PO_REFUSE(p->error, "a single game has no seat_gap");
    po_variable_find(p->variables, word, p->error);
    return PO_BAD_INPUT;
}

static int take_relation(parser *p) {
    static const struct {
        const char *sign;
        int accepted;
    } relations[] = {{"<=", LESS | EQUAL},
                     {">=", GREATER | EQUAL},
                     {"!=", LESS | GREATER},
                     {"<>", LESS | GREATER},
                     {"==", EQUAL},
                     {"=", EQUAL},
                     {"<", LESS},
                     {">", GREATER}};
    for (int i = 0; i < PO_COUNT(relations); i++)
        if (take_sign(p, relations[i].sign)) return relations[i].accepted;
    return 0;
}

static po_status emit(parser *p, step next) {
    g_array_append_val(p->steps, next);
    if (p->steps->len <= 3 * PO_MOST_COMPARISONS) return PO_OK;
    return PO_REFUSE(p->error, "it has more than %d comparisons", PO_MOST_COMPARISONS);
}

/* A variable alone holds if it is not 0, and 2<rounds<5 is two comparisons. */
static po_status parse_comparison(parser *p) {
    step next = {COMPARE};
    PO_TRY(take_operand(p, NULL, &next.left));
    next.accepted = take_relation(p);
    if (!next.accepted && !next.left.is_variable) return expected(p, "a comparison such as < or =");
    if (!next.accepted) return emit(p, (step){COMPARE, next.left, .accepted = LESS | GREATER});
    for (bool chained = false; next.accepted; chained = true) {
        PO_TRY(take_operand(p, &next.left, &next.right));
        PO_TRY(emit(p, next));
        if (chained) PO_TRY(emit(p, (step){AND}));
        next = (step){COMPARE, next.right, .accepted = take_relation(p)};
    }
    return PO_OK;
}

static po_status parse_alternatives(parser *p);

static po_status parse_factor(parser *p) {
    bool negated = take_word(p, "not") || take_sign(p, "!");
    if (!negated && !take_sign(p, "(")) return parse_comparison(p);
    if (++p->depth > PO_MOST_NESTING)
        return PO_REFUSE(p->error, "it nests more than %d deep", PO_MOST_NESTING);
    PO_TRY(negated ? parse_factor(p) : parse_alternatives(p));
    p->depth--;
    if (negated) return emit(p, (step){NOT});
    return take_sign(p, ")") ? PO_OK : expected(p, "a closing bracket");
}

static po_status parse_requirements(parser *p) {
    PO_TRY(parse_factor(p));
    while (take_word(p, "and") || take_sign(p, "&&")) {
        PO_TRY(parse_factor(p));
        PO_TRY(emit(p, (step){AND}));
    }
    return PO_OK;
}

static po_status parse_alternatives(parser *p) {
    PO_TRY(parse_requirements(p));
    while (take_word(p, "or") || take_sign(p, "||")) {
        PO_TRY(parse_requirements(p));
        PO_TRY(emit(p, (step){OR}));
    }
    return PO_OK;
}

po_status po_condition_parse(const po_schema *schema, const char *text, po_condition **condition,
                             po_error *error) {
    g_autoptr(GArray) variables = po_variables_of(schema);
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(step));
    parser p = {schema, variables, text, 0, steps, error};
    po_status status = parse_alternatives(&p);
    if (status == PO_OK && *p.at) status = expected(&p, "'and' or 'or'");
    if (status != PO_OK)
        return PO_REFUSE(error, "in the condition '%.200s': %s", text, error->message);
    *condition = g_new(po_condition, 1);
    (*condition)->steps = g_steal_pointer(&steps);
    return PO_OK;
}

void po_condition_free(po_condition *condition) {
    if (condition) g_array_unref(condition->steps);
    g_free(condition);
}

/* Either a block of games, or one game's values. */
typedef struct {
    const po_outcomes *outcomes;
    const int32_t *values;
    int count;
} games;

static void read_operand(const operand *from, games source, double *numbers) {
    int32_t scores[PO_MAX_LANES];
    if (from->is_variable && source.outcomes)
        po_variable_scores(&from->variable, source.outcomes, scores);
    for (int row = 0; row < source.count; row++) {
        if (!from->is_variable) {
            numbers[row] = from->number;
            continue;
        }
        int32_t score = source.outcomes ? scores[row]
                                        : po_variable_score(&from->variable,
                                                            source.values[from->variable.outcome]);
        numbers[row] = score == PO_NOT_RECORDED ? NAN : score * from->variable.unit;
    }
}

/* The tolerance lets three steps of 0.1 equal 0.3. */
static void compare(const step *comparison, games source, bool *holds) {
    double left[PO_MAX_LANES], right[PO_MAX_LANES];
    read_operand(&comparison->left, source, left);
    read_operand(&comparison->right, source, right);
    for (int row = 0; row < source.count; row++) {
        double gap = left[row] - right[row], tolerance = 1e-12 * fabs(right[row]);
        int relation = (gap < -tolerance) * LESS | (fabs(gap) <= tolerance) * EQUAL |
                       (gap > tolerance) * GREATER;
        holds[row] = relation & comparison->accepted;
    }
}

/* Evaluates the expression whose last step is `last`, and returns its first. */
static const step *evaluate(const step *last, games source, bool *holds) {
    if (last->operation == COMPARE) {
        compare(last, source, holds);
        return last;
    }
    const step *first = evaluate(last - 1, source, holds);
    if (last->operation == NOT) {
        for (int row = 0; row < source.count; row++) holds[row] = !holds[row];
        return first;
    }
    bool other[PO_MAX_LANES];
    first = evaluate(first - 1, source, other);
    for (int row = 0; row < source.count; row++)
        holds[row] = last->operation == AND ? holds[row] & other[row] : holds[row] | other[row];
    return first;
}

static const step *last_step(const po_condition *condition) {
    return &g_array_index(condition->steps, step, condition->steps->len - 1);
}

void po_condition_test(const po_condition *condition, const po_outcomes *outcomes, bool *fits) {
    evaluate(last_step(condition), (games){outcomes, NULL, outcomes->count}, fits);
}

bool po_condition_holds(const po_condition *condition, const int32_t *outcome_values) {
    bool holds = false;
    evaluate(last_step(condition), (games){NULL, outcome_values, 1}, &holds);
    return holds;
}

int po_condition_sole_outcome(const po_condition *condition) {
    int sole = -1;
    for (unsigned i = 0; i < 2 * condition->steps->len; i++) {
        const step *comparison = &g_array_index(condition->steps, step, i / 2);
        const operand *side = i % 2 ? &comparison->right : &comparison->left;
        if (!side->is_variable) continue;
        if (sole >= 0 && sole != side->variable.outcome) return -1;
        sole = side->variable.outcome;
    }
    return sole < 0 ? PO_OUTCOME_WINNERS : sole;
}

bool po_condition_reads(const po_condition *condition, int outcome) {
    for (unsigned i = 0; i < condition->steps->len; i++) {
        const step *each = &g_array_index(condition->steps, step, i);
        if ((each->left.is_variable && each->left.variable.outcome == outcome) ||
            (each->right.is_variable && each->right.variable.outcome == outcome))
            return true;
    }
    return false;
}
