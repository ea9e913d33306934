/* A formula is a number that follows from one game's variables: `points.1-points.2`. It has no
 * value in a game that did not record one of them, or where it divides by 0. */
#ifndef ANALYSIS_QUANTITIES_FORMULA_H
#define ANALYSIS_QUANTITIES_FORMULA_H

#include "analysis/quantities/variable.h"

#define PO_ENDS_WORD " \t<>=!()&|"
#define PO_OPERATORS "+-*/"

enum { PO_MOST_NESTING = 64, PO_MOST_OPERANDS = 64 };

typedef struct po_formula po_formula;

/* A place in a text that holds formulas. */
typedef struct {
    const po_schema *schema;
    const GArray *variables;
    const char *at;
    bool has_arithmetic; /* otherwise + - * and / are letters like any other */
    int depth;
    po_error *error;
} po_formula_reader;

/* These skip blanks, and then go past the sign or whole word if it comes next. */
bool po_take_sign(po_formula_reader *reader, const char *sign);
bool po_take_word(po_formula_reader *reader, const char *word);
po_status po_refuse_expected(const po_formula_reader *reader, const char *what);
/* Call it at each opening bracket, and lower `depth` at the closing one. */
po_status po_go_deeper(po_formula_reader *reader);

/* Reads as much as makes one formula. If it is compared with `other`, and that is a metric with
 * labels, it may be one of them. The formula does not refer to the schema afterwards. */
po_status po_formula_read(po_formula_reader *reader, const po_formula *other, po_formula **formula);
void po_formula_free(po_formula *formula);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_formula, po_formula_free)

/* Writes a number for each game; NaN where it has none. */
void po_formula_evaluate(const po_formula *formula, po_finished_games games, double *numbers);

/* All its values are multiples of this, or where it divides by a variable, are rounded to one. */
double po_formula_unit(const po_formula *formula);
bool po_formula_reads(const po_formula *formula, int outcome);
bool po_formula_is_constant(const po_formula *formula);

#endif
