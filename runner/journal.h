/* The log of an experiment's results, which a checkpoint saves and a later run looks up. */
#ifndef RUNNER_JOURNAL_H
#define RUNNER_JOURNAL_H

#include "analysis/record.h"

typedef struct {
    uint64_t from, to;
} po_range;

/* Sorts a GArray of po_range, and joins those that touch. */
void po_ranges_join(GArray *ranges);

/* The counts of games [from, to) of a task; or, with both 0, some other result. */
typedef struct {
    uint64_t key, from, to;
    GArray *words;     /* NULL while it is shelved; po_journal_find brings it back */
    bool used;         /* by this run */
    int source;        /* which call of po_journal_read brought it, from 1 */
    po_extent shelved; /* its head and words, if it ever was */
} po_journal_entry;

typedef struct po_journal po_journal;

po_journal *po_journal_new(void);
void po_journal_free(po_journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_journal, po_journal_free)

/* Takes over `words`. The entry counts as used, and keeps its address. */
po_journal_entry *po_journal_add(po_journal *journal, uint64_t key, uint64_t from, uint64_t to,
                                 GArray *words);

/* Likewise, for a result other than games, in place of the words that the key had. */
void po_journal_replace(po_journal *journal, uint64_t key, GArray *words);

/* The entries of a key, earliest first and longest first among those; NULL if it has none. */
const GPtrArray *po_journal_find(po_journal *journal, uint64_t key);

/* Moves the entries' words out of memory. */
void po_journal_shelve(po_journal *journal);

/* As words: for each entry its key, from, to, length and words. */
void po_journal_write(const po_journal *journal, bool only_used, po_record *record);
po_status po_journal_read(po_journal *journal, const po_record *record, po_error *error);

/* The games that a record's journal has counts of, as a new GArray of joined po_range. */
po_status po_journal_ranges(const po_record *record, GArray **ranges, po_error *error);

/* Whether two sources hold some of the same games, as `*later` begins within `*earlier`. */
bool po_journal_overlaps(po_journal *journal, const po_journal_entry **earlier,
                         const po_journal_entry **later);

/* What happens to games that the journal lacks. */
typedef enum { PO_PLAY_THE_REST, PO_STOP_THERE, PO_LEAVE_GAPS } po_gap_policy;

/* Earlier results of the same experiment to build on; zeroed for a new one. */
typedef struct {
    const po_record *const *records;
    const char *const *paths; /* of their files */
    int count;
    po_gap_policy gap_policy;
    bool replaces_out; /* --out is the file that is being continued */
} po_history;

#endif
