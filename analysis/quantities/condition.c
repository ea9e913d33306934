#include "analysis/quantities/condition.h"

#include "engine/values/spelling.h"
#include <string.h>

typedef enum { COMPARE, NOT = '!', AND = '&', OR = '|' } operation;

typedef struct {
    operation operation;
    const po_formula *left, *right; /* the second is NULL for 0 */
    int accepted;                   /* PO_LESS, PO_EQUAL and PO_GREATER */
} step;

struct po_condition {
    GArray *steps; /* in postfix order */
    GPtrArray *formulas;
    int outcome_count;
};

typedef struct {
    po_formula_reader in;
    po_condition *condition;
} parser;

static po_status take_operand(parser *p, const po_formula *other, const po_formula **result) {
    po_formula *formula = NULL;
    PO_TRY(po_formula_read(&p->in, other, &formula));
    g_ptr_array_add(p->condition->formulas, formula);
    *result = formula;
    return PO_OK;
}

static int take_relation(po_formula_reader *in) {
    static const struct {
        const char *sign;
        int accepted;
    } relations[] = {{"<=", PO_LESS | PO_EQUAL},
                     {">=", PO_GREATER | PO_EQUAL},
                     {"!=", PO_LESS | PO_GREATER},
                     {"<>", PO_LESS | PO_GREATER},
                     {"==", PO_EQUAL},
                     {"=", PO_EQUAL},
                     {"<", PO_LESS},
                     {">", PO_GREATER}};
    for (int i = 0; i < PO_COUNT(relations); i++)
        if (po_take_sign(in, relations[i].sign)) return relations[i].accepted;
    return 0;
}

static po_status emit(parser *p, step next) {
    if (g_array_append_val(p->condition->steps, next)->len <= 3 * PO_MOST_COMPARISONS) return PO_OK;
    return PO_REFUSE(p->in.error, "it has more than %d comparisons", PO_MOST_COMPARISONS);
}

/* A variable alone holds if it is not 0, and 2<rounds<5 is two comparisons. */
static po_status parse_comparison(parser *p) {
    step next = {COMPARE};
    PO_TRY(take_operand(p, NULL, &next.left));
    next.accepted = take_relation(&p->in);
    if (!next.accepted && po_formula_is_constant(next.left))
        return po_refuse_expected(&p->in, "a comparison such as < or =");
    if (!next.accepted)
        return emit(p, (step){COMPARE, next.left, .accepted = PO_LESS | PO_GREATER});
    for (bool chained = false; next.accepted; chained = true) {
        PO_TRY(take_operand(p, next.left, &next.right));
        PO_TRY(emit(p, next));
        if (chained) PO_TRY(emit(p, (step){AND}));
        next = (step){COMPARE, next.right, .accepted = take_relation(&p->in)};
    }
    return PO_OK;
}

/* A bracket may open a condition, or only a formula, as in (a+b)/2>3. */
static bool starts_formula(po_formula_reader ahead) {
    g_autoptr(po_formula) formula = NULL;
    return ahead.has_arithmetic && po_formula_read(&ahead, NULL, &formula) == PO_OK;
}

static po_status parse_alternatives(parser *p);

static po_status parse_factor(parser *p) {
    bool negated = po_take_word(&p->in, "not") || po_take_sign(&p->in, "!");
    if (!negated && (starts_formula(p->in) || !po_take_sign(&p->in, "(")))
        return parse_comparison(p);
    PO_TRY(po_go_deeper(&p->in));
    PO_TRY(negated ? parse_factor(p) : parse_alternatives(p));
    p->in.depth--;
    if (negated) return emit(p, (step){NOT});
    return po_take_sign(&p->in, ")") ? PO_OK : po_refuse_expected(&p->in, "a closing bracket");
}

static po_status parse_requirements(parser *p) {
    PO_TRY(parse_factor(p));
    while (po_take_word(&p->in, "and") || po_take_sign(&p->in, "&&")) {
        PO_TRY(parse_factor(p));
        PO_TRY(emit(p, (step){AND}));
    }
    return PO_OK;
}

static po_status parse_alternatives(parser *p) {
    PO_TRY(parse_requirements(p));
    while (po_take_word(&p->in, "or") || po_take_sign(&p->in, "||")) {
        PO_TRY(parse_requirements(p));
        PO_TRY(emit(p, (step){OR}));
    }
    return PO_OK;
}

static po_status parse_whole(po_formula_reader in, po_condition **condition) {
    g_autoptr(po_condition) made = g_new(po_condition, 1);
    *made = (po_condition){g_array_new(false, false, sizeof(step)),
                           g_ptr_array_new_with_free_func((GDestroyNotify)po_formula_free),
                           in.schema->outcome_count};
    parser p = {in, made};
    PO_TRY(parse_alternatives(&p));
    if (*p.in.at) return po_refuse_expected(&p.in, "'and' or 'or'");
    *condition = g_steal_pointer(&made);
    return PO_OK;
}

/* Names and labels may hold signs, so a reading without arithmetic comes first. */
po_status po_condition_parse(const po_schema *schema, const char *text, po_condition **condition,
                             po_error *error) {
    g_autoptr(GArray) variables = po_variables_of(schema);
    po_error cause = {""};
    po_formula_reader in = {schema, variables, text, .error = &cause};
    if (parse_whole(in, condition) == PO_OK) return PO_OK;
    in.has_arithmetic = true;
    if (parse_whole(in, condition) == PO_OK) return PO_OK;
    return PO_REFUSE(error, "in the condition '%.200s': %s", text, cause.message);
}

void po_condition_free(po_condition *condition) {
    if (!condition) return;
    g_array_unref(condition->steps);
    g_ptr_array_unref(condition->formulas);
    g_free(condition);
}

static void compare(const step *comparison, po_finished_games source, bool *holds) {
    double left[PO_MAX_LANES], right[PO_MAX_LANES];
    po_formula_evaluate(comparison->left, source, left);
    if (comparison->right)
        po_formula_evaluate(comparison->right, source, right);
    else
        memset(right, 0, (size_t)source.count * sizeof *right);
    po_finished_kernels(source)->compare(left, comparison->accepted, right, source.count, holds);
}

/* Evaluates the expression whose last step is `last`, and returns its first. */
static const step *evaluate(const step *last, po_finished_games source, bool *holds) {
    if (last->operation == COMPARE) {
        compare(last, source, holds);
        return last;
    }
    const step *first = evaluate(last - 1, source, holds);
    bool other[PO_MAX_LANES];
    if (last->operation != NOT) first = evaluate(first - 1, source, other);
    po_finished_kernels(source)->connect(holds, (char)last->operation, other, source.count);
    return first;
}

static const step *last_step(const po_condition *condition) {
    return &g_array_index(condition->steps, step, condition->steps->len - 1);
}

void po_condition_test(const po_condition *condition, po_finished_games games, bool *fits) {
    evaluate(last_step(condition), games, fits);
}

bool po_condition_holds(const po_condition *condition, const int32_t *outcome_values) {
    bool holds = false;
    evaluate(last_step(condition), (po_finished_games){NULL, outcome_values, 1}, &holds);
    return holds;
}

int po_condition_sole_outcome(const po_condition *condition) {
    int sole = -1;
    for (int outcome = 0; outcome < condition->outcome_count; outcome++) {
        if (!po_condition_reads(condition, outcome)) continue;
        if (sole >= 0) return -1;
        sole = outcome;
    }
    return sole < 0 ? PO_OUTCOME_WINNERS : sole;
}

bool po_condition_reads(const po_condition *condition, int outcome) {
    for (unsigned i = 0; i < condition->formulas->len; i++)
        if (po_formula_reads(condition->formulas->pdata[i], outcome)) return true;
    return false;
}
