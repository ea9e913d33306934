/* The result of any experiment. Text, JSON, CSV, HDF5, plots and HTML are all made from this, and
 * none of them knows the experiment.
 *
 * Building cannot fail. All text is copied, and invalid UTF-8 is replaced. */
#ifndef ANALYSIS_RECORD_H
#define ANALYSIS_RECORD_H

#include "analysis/sheet.h"

typedef enum {
    PO_FACT_SETUP,      /* what was played, under the title: Game, Seat 1, Games, Seed */
    PO_FACT_RULE,       /* a rule changed from its default: "health", "16 (default 14)" */
    PO_FACT_ASSUMPTION, /* where the rulebook is silent; in the report only */
    PO_FACT_PROVENANCE, /* small print at the end: Digest, Speed, Version */
    PO_FACT_COMMAND,    /* a command that repeats it; in the report only */
} po_fact_kind;

typedef struct {
    po_fact_kind kind;
    const char *label, *value;
} po_fact;

typedef enum { PO_TONE_NEUTRAL, PO_TONE_GOOD, PO_TONE_WARNING } po_tone;

typedef struct {
    po_tone tone;
    const char *text;
    /* Each may be NULL: a sentence to stand before the text, the name of the figure that shows it,
     * and a command that looks deeper. */
    const char *headline, *figure, *command;
} po_finding;

/* An input that the experiment needs to be repeated: a table or a script. */
typedef struct {
    const char *path;
    char *bytes; /* followed by a NUL that `size` does not count */
    size_t size;
} po_attachment;

/* `x` always says which row it is and `y` how much, however the figure is turned. */
typedef enum {
    PO_FIGURE_BARS,         /* x: labels; y: lengths, with error bars if estimates; series */
    PO_FIGURE_DISTRIBUTION, /* x: values; y: counts, drawn as shares of their sum; series */
    PO_FIGURE_STACKED,      /* x: rounds or labels; y: counts, as shares of each x; series: parts */
    PO_FIGURE_CURVES,       /* x: numbers or labels; y: heights, with bands if estimates; series */
    PO_FIGURE_HEAT_MAP,     /* x: across; series: down; y: the colour, diverging at `reference` */
    PO_FIGURE_TORNADO,      /* x: labels; y: effects, as bars from `reference` (or 0); series */
    PO_FIGURE_FOREST,       /* x: labels; y: estimates, as dots with whiskers; series */
    PO_FIGURE_SCATTER,      /* x, y: numbers or estimates; series; point_label */
} po_figure_kind;

/* A picture of one sheet. Fields left out are unused; x, y, series, point_label and filter_column
 * name columns. Labels and series appear in the order of the rows, so put the largest effect first.
 * Rows with a missing cell are skipped. Axes take their labels and percent signs from the columns.
 */
typedef struct {
    po_figure_kind kind;
    const char *name; /* of its file, without the extension */
    const char *title, *caption;
    const po_sheet *sheet;
    const char *x, *y, *series, *point_label;
    const char *x_label, *y_label;            /* in place of the columns' labels */
    const char *filter_column, *filter_value; /* only rows whose text or integer reads so */
    size_t first_row, row_count;              /* only these rows; a count of 0 means the rest */
    bool has_reference;                       /* a line at this y; in a distribution, at this x */
    double reference;
    const char *reference_label;
} po_figure;

typedef struct {
    const char *kind, *title; /* "run", "Dragonslayer: random against cover" */
    bool partial;             /* stopped early: every renderer says so */
    double confidence;        /* of the intervals; 0.95 until set */

    /* Objects, empty at first, which the record owns. Fill them in place. */
    json_t *answer;  /* what --json prints */
    json_t *request; /* all that is needed to repeat the experiment */

    const po_sheet *main_sheet; /* what --csv prints; the first sheet until set */

    /* The runner's checkpoint: uint64_t words that only it reads. Append to it directly. */
    GArray *journal;
    GArray *shelved_journal; /* of po_extent: more such words, which come first */

    /* Read these freely; add through the functions below. */
    GArray *facts, *findings, *attachments, *figures; /* of po_fact, po_finding and so on */
    GPtrArray *sheets;
    GStringChunk *texts;
} po_record;

/* Runs over a GArray: `PO_FOR_ITEMS(po_fact, fact, record->facts) puts(fact->label);` */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses */
#define PO_FOR_ITEMS(type, item, array)            \
    for (const type *item = (void *)(array)->data; \
         item && item < (const type *)(void *)(array)->data + (array)->len; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

po_record *po_record_create(const char *kind, const char *title_format, ...) PO_PRINTF(2, 3);
void po_record_free(po_record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_record, po_record_free)

void po_record_title(po_record *record, const char *format, ...) PO_PRINTF(2, 3);
void po_record_fact(po_record *record, po_fact_kind kind, const char *label, const char *format,
                    ...) PO_PRINTF(4, 5);
/* One or two plain sentences, with a final stop. render/numbers.h words the numbers. */
void po_record_finding(po_record *record, po_tone tone, const char *format, ...) PO_PRINTF(3, 4);
void po_record_add_finding(po_record *record, po_finding finding);
/* A warning that bears on all findings. It goes last, or first where they have headlines, since
 * those are ranked. */
void po_record_add_caveat(po_record *record, const char *text);
/* Replaces an earlier attachment of the same path. */
void po_record_attach(po_record *record, const char *path, const void *bytes, size_t size);

/* The names of sheets and figures become those of datasets and files: all but letters, digits and
 * "_.-" turns into "_", and a name that is taken gets a suffix. */
po_sheet *po_record_sheet(po_record *record, const char *name, const char *title,
                          po_visibility visibility);
void po_record_figure(po_record *record, const po_figure *figure);

/* Adds a copy of another record's figure, and takes its sheet away from that record, as data. Gives
 * the copy to be changed at once, or NULL if there is no figure of that name. */
po_figure *po_record_take_figure(po_record *record, po_record *from, const char *name);

/* A new figure with these fields of po_figure. */
#define PO_FIGURE(record, ...) po_record_figure(record, &(po_figure){__VA_ARGS__})
/* A new sheet with these po_headings. sheet.h has an example. */
#define PO_SHEET(record, name, title, visibility, ...) \
    po_record_sheet_with(record, name, title, visibility, (const po_heading[]){__VA_ARGS__, {0}})
po_sheet *po_record_sheet_with(po_record *record, const char *name, const char *title,
                               po_visibility visibility, const po_heading *headings);
/* Lists the sheet in the answer: each row put from now on is also an object in the array `key`. */
void po_answer_rows(po_record *record, const char *key, po_sheet *sheet);

/* Adds to the refusal of something that the record lacks, if --only may be the cause. */
po_status po_record_explain_lack(const po_record *record, po_error *error);

/* NULL if there is none. */
po_sheet *po_record_find_sheet(const po_record *record, const char *name);
const po_figure *po_record_find_figure(const po_record *record, const char *name);
const po_attachment *po_record_find_attachment(const po_record *record, const char *path);

/* Checks that each figure names columns of the right types and rows that exist, and that no sheet
 * ends in half a row. Saving, loading and plotting call it. */
po_status po_record_check(const po_record *record, po_error *error);

#endif
