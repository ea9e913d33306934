/* The summary for a terminal. Findings come last, where the eye rests when the output stops. */
#include "analysis/render/display.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum { NARROWEST = 40, WIDEST = 160, WIDEST_LABEL = 28 };

po_text_style po_text_style_for(int descriptor) {
    po_text_style style = {0};
    if (!isatty(descriptor)) return style;
    const char *no_colour = g_getenv("NO_COLOR");
    style.colour = !(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    struct winsize size;
    if (ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        style.width = CLAMP(size.ws_col, NARROWEST, WIDEST);
    return style;
}

/* Continues the line from column `indent`. In a pipe a sentence stays on one line, for grep. */
static void append_prose(GString *out, po_text_style style, const char *ink, int indent,
                         const char *text) {
    g_autofree char *printable = po_printable(text);
    g_auto(GStrv) lines = po_wrap(printable, style.width ? style.width - indent : G_MAXINT);
    for (char **line = lines; *line; line++) {
        if (line != lines) g_string_append_printf(out, "\n%*s", indent, "");
        po_text_ink(out, style, ink, *line);
    }
    g_string_append_c(out, '\n');
}

static void append_heading(GString *out, po_text_style style, const char *heading) {
    g_string_append_c(out, '\n');
    if (*heading) append_prose(out, style, PO_INK_BOLD, 0, heading);
}

static void append_note(GString *out, po_text_style style, const char *note) {
    g_string_append(out, "  ");
    append_prose(out, style, PO_INK_FAINT, 2, note);
}

static void append_facts(GString *out, const po_record *record, po_text_style style,
                         po_fact_kind kind, const char *heading) {
    if (!po_has_facts(record, kind)) return;
    if (heading) append_heading(out, style, heading);
    int width = 0;
    PO_FOR_ITEMS (po_fact, fact, record->facts)
        if (fact->kind == kind) width = MAX(width, po_display_width(fact->label));
    width = MIN(width, WIDEST_LABEL);
    PO_FOR_ITEMS (po_fact, fact, record->facts) {
        if (fact->kind != kind) continue;
        g_autofree char *label = po_printable(fact->label);
        g_string_append(out, "  ");
        po_text_ink(out, style, PO_INK_FAINT, label);
        g_string_append_printf(out, "%*s  ", MAX(0, width - po_display_width(label)), "");
        const char *ink = kind == PO_FACT_PROVENANCE ? PO_INK_FAINT : NULL;
        append_prose(out, style, ink, width + 4, fact->value);
    }
}

static void append_sheet(GString *out, const po_record *record, const po_sheet *sheet,
                         po_text_style style) {
    append_heading(out, style, sheet->title);
    size_t left_out = po_text_sheet(out, record, sheet, style);
    if (left_out > 0) {
        g_autofree char *hint = g_strdup_printf(
            "… and %s more rows; %s has them all.", po_say_integer((int64_t)left_out).text,
            sheet == record->main_sheet ? "--csv" : "the file from --out");
        append_note(out, style, hint);
    }
    if (sheet->note) append_note(out, style, sheet->note);
}

static void append_findings(GString *out, const po_record *record, po_text_style style) {
    static const struct {
        const char *mark, *ink;
    } tones[] = {
        [PO_TONE_NEUTRAL] = {"  • ", PO_INK_FAINT},
        [PO_TONE_GOOD] = {"  ✓ ", PO_INK_GREEN},
        [PO_TONE_WARNING] = {"  ! ", PO_INK_YELLOW},
    };
    if (record->findings->len > 0) append_heading(out, style, "Findings");
    PO_FOR_ITEMS (po_finding, finding, record->findings) {
        po_text_ink(out, style, tones[finding->tone].ink, tones[finding->tone].mark);
        if (finding->headline) {
            append_prose(out, style, PO_INK_BOLD, 4, finding->headline);
            g_string_append(out, "    ");
        }
        append_prose(out, style, NULL, 4, finding->text);
        if (!finding->command) continue;
        g_string_append(out, "    ");
        /* Unwrapped, so that it can be copied. */
        append_prose(out, (po_text_style){.colour = style.colour}, PO_INK_FAINT, 4,
                     finding->command);
    }
}

char *po_render_text(const po_record *record, po_text_style style) {
    GString *out = g_string_new(NULL);
    append_prose(out, style, PO_INK_BOLD, 0, record->title);
    if (record->partial) append_prose(out, style, PO_INK_YELLOW, 0, PO_PARTIAL_NOTICE);
    append_facts(out, record, style, PO_FACT_SETUP, NULL);
    append_facts(out, record, style, PO_FACT_RULE, "Rules changed");
    for (unsigned i = 0; i < record->sheets->len; i++) {
        const po_sheet *sheet = record->sheets->pdata[i];
        if (sheet->rows > 0 &&
            sheet->visibility <= (style.all ? PO_SHEET_DETAIL : PO_SHEET_SUMMARY))
            append_sheet(out, record, sheet, style);
    }
    if (style.all) append_facts(out, record, style, PO_FACT_ASSUMPTION, "Assumptions");
    append_findings(out, record, style);
    append_facts(out, record, style, PO_FACT_PROVENANCE, "");
    return g_string_free(out, false);
}
