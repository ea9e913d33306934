/* The report: one HTML file that needs nothing else. */
#include "analysis/render/page/page.h"
#include "analysis/render/display.h"
#include "analysis/render/plot/plot.h"

extern const char po_page_report_css[], po_page_report_js[];

/* Each plot is drawn for both widths, since a shrunken one cannot be read on a phone. */
enum { WIDE_PLOT = 760, NARROW_PLOT = 330 };

typedef struct {
    const po_record *record;
    GString *body, *contents;
    po_error *error; /* if it has a message, why pictures are missing */
    po_status status;
    unsigned drawn;
} report;

static void begin_section(const report *r, const char *id, const char *heading) {
    g_string_append_printf(r->contents, "<a href=\"#%s\">%s</a>", id, heading);
    g_string_append_printf(r->body, "<section id=\"%s\"><h2>%s</h2>\n", id, heading);
}

static void append_facts(GString *page, const po_record *record, po_fact_kind kind,
                         const char *style) {
    if (!po_has_facts(record, kind)) return;
    g_string_append_printf(page, "<dl class=\"%s\">\n", style);
    PO_FOR_ITEMS (po_fact, fact, record->facts) {
        if (fact->kind != kind) continue;
        po_page_text(page, "<div><dt>", fact->label, "</dt>");
        po_page_text(page, "<dd>", fact->value, "</dd></div>\n");
    }
    g_string_append(page, "</dl>\n");
}

static const char *const tone_classes[] = {[PO_TONE_NEUTRAL] = "",
                                           [PO_TONE_GOOD] = " class=\"good\"",
                                           [PO_TONE_WARNING] = " class=\"warning\""};

/* The first finding that shows the same picture, or NULL if this one has none. Each picture gets a
 * card, to which its findings link. */
static const po_finding *card_of(const po_record *record, const po_finding *finding) {
    if (!finding->headline || !po_record_find_figure(record, finding->figure)) return NULL;
    PO_FOR_ITEMS (po_finding, first, record->findings)
        if (first->headline && g_strcmp0(first->figure, finding->figure) == 0) return first;
    return NULL;
}

static long number_of(const po_record *record, const po_finding *finding) {
    return finding - (const po_finding *)(void *)record->findings->data + 1;
}

static void append_findings(const report *r) {
    if (r->record->findings->len == 0) return;
    begin_section(r, "findings", "Findings");
    g_string_append(r->body, "<ul class=\"card findings\">\n");
    PO_FOR_ITEMS (po_finding, finding, r->record->findings) {
        const po_finding *card = card_of(r->record, finding);
        g_string_append_printf(r->body, "<li%s>", tone_classes[finding->tone]);
        if (card) {
            g_string_append_printf(r->body, "<a href=\"#finding%ld\">", number_of(r->record, card));
            po_page_text(r->body, "", finding->headline, "</a> ");
        } else if (finding->headline) {
            po_page_text(r->body, "<strong>", finding->headline, "</strong> ");
        }
        po_page_text(r->body, "", finding->text, "</li>\n");
    }
    g_string_append(r->body, "</ul></section>\n");
}

/* After one failure no more are tried. */
static void append_figure(report *r, const po_figure *figure, const char *opening) {
    if (*r->error->message) return;
    g_autoptr(GString) card = g_string_new(opening);
    g_autofree char *wide = g_strdup_printf("wide%u-", r->drawn);
    g_autofree char *narrow = g_strdup_printf("narrow%u-", r->drawn++);
    po_page_text(card, "<figcaption><h3>", figure->title, "</h3>");
    if (figure->caption) po_page_text(card, "<p class=\"note\">", figure->caption, "</p>");
    g_string_append(card, "</figcaption>\n<div class=\"wide\">");
    r->status = po_plot_for_page(figure, WIDE_PLOT, wide, card, r->error);
    g_string_append(card, "</div><div class=\"narrow\">");
    if (r->status == PO_OK)
        r->status = po_plot_for_page(figure, NARROW_PLOT, narrow, card, r->error);
    if (r->status == PO_OK) g_string_append_printf(r->body, "%s</div></figure>\n", card->str);
}

static void append_missing_notice(const report *r) {
    if (*r->error->message)
        po_page_text(r->body, "<p class=\"notice\">Pictures are missing: ", r->error->message,
                     ".</p>");
}

static void append_card(report *r, const po_finding *first) {
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) commands = g_string_new(NULL);
    g_string_append_printf(
        r->body, "<article class=\"card evidence\" id=\"finding%ld\"><ul class=\"findings\">",
        number_of(r->record, first));
    PO_FOR_ITEMS (po_finding, finding, r->record->findings) {
        if (card_of(r->record, finding) != first) continue;
        g_string_append_printf(r->body, "<li%s>", tone_classes[finding->tone]);
        po_page_text(r->body, "<strong>", finding->headline, "</strong></li>");
        if (finding->command && g_hash_table_add(shown, (void *)finding->command))
            po_page_text(commands,
                         commands->len ? "<div><dt>Or</dt><dd>" : "<div><dt>Look deeper</dt><dd>",
                         finding->command, "</dd></div>");
    }
    g_string_append(r->body, "</ul>\n");
    append_figure(r, po_record_find_figure(r->record, first->figure), "<figure>");
    if (commands->len)
        g_string_append_printf(r->body, "<dl class=\"commands\">%s</dl>", commands->str);
    g_string_append(r->body, "</article>\n");
}

static void append_evidence(report *r) {
    bool has_begun = false;
    PO_FOR_ITEMS (po_finding, finding, r->record->findings) {
        if (card_of(r->record, finding) != finding) continue;
        if (!has_begun) begin_section(r, "evidence", "Evidence");
        has_begun = true;
        append_card(r, finding);
    }
    if (!has_begun) return;
    append_missing_notice(r);
    g_string_append(r->body, "</section>\n");
}

/* Those of findings that have no card. */
static void append_other_commands(const report *r) {
    g_autoptr(GString) commands = g_string_new(NULL);
    PO_FOR_ITEMS (po_finding, finding, r->record->findings) {
        if (!finding->headline || !finding->command || card_of(r->record, finding)) continue;
        po_page_text(commands, "<div><dt>", finding->headline, "</dt>");
        po_page_text(commands, "<dd>", finding->command, "</dd></div>\n");
    }
    if (commands->len == 0) return;
    begin_section(r, "deeper", "Look deeper");
    g_string_append_printf(r->body, "<dl class=\"commands\">\n%s</dl></section>\n", commands->str);
}

static bool is_evidence(const po_record *record, const po_figure *figure) {
    PO_FOR_ITEMS (po_finding, finding, record->findings)
        if (finding->headline && g_strcmp0(finding->figure, figure->name) == 0) return true;
    return false;
}

static void append_plots(report *r) {
    bool has_begun = false;
    PO_FOR_ITEMS (po_figure, figure, r->record->figures) {
        if (is_evidence(r->record, figure)) continue;
        if (!has_begun) begin_section(r, "plots", "Plots");
        has_begun = true;
        append_figure(r, figure, "<figure class=\"card\">");
    }
    if (!has_begun) return;
    append_missing_notice(r);
    g_string_append(r->body, "</section>\n");
}

static void append_tables(const report *r, po_visibility visibility, const char *id,
                          const char *heading) {
    bool has_begun = false;
    for (unsigned i = 0; i < r->record->sheets->len; i++) {
        const po_sheet *sheet = r->record->sheets->pdata[i];
        if (sheet->visibility != visibility || sheet->rows == 0) continue;
        if (!has_begun) begin_section(r, id, heading);
        has_begun = true;
        po_page_table(r->body, r->record, sheet);
    }
    if (has_begun) g_string_append(r->body, "</section>\n");
}

static void append_fact_section(const report *r, po_fact_kind kind, const char *id,
                                const char *heading) {
    if (!po_has_facts(r->record, kind)) return;
    begin_section(r, id, heading);
    append_facts(r->body, r->record, kind, kind == PO_FACT_COMMAND ? "commands" : "card facts");
    g_string_append(r->body, "</section>\n");
}

/* The policy lets the page load nothing, and run no script but its own. */
static void append_head(GString *page, const po_record *record) {
    guint8 digest[32];
    gsize size = sizeof digest;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)po_page_report_js, -1);
    g_checksum_get_digest(checksum, digest, &size);
    g_autofree char *hash = g_base64_encode(digest, size);
    g_string_append_printf(
        page,
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
        "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n",
        hash);
    po_page_text(page, "<title>", record->title, "</title>\n");
    g_string_append_printf(page, "<style>\n%s</style></head>\n", po_page_report_css);
}

po_status po_render_html(const po_record *record, char **html, po_error *error) {
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) contents = g_string_new(NULL);
    report r = {record, body, contents, error, PO_OK};
    *error->message = '\0';
    if (record->figures->len > 0 && po_gnuplot_find(error) == PO_OK)
        r.status = po_record_check(record, error);
    append_findings(&r);
    append_evidence(&r);
    append_plots(&r);
    append_tables(&r, PO_SHEET_SUMMARY, "results", "Results");
    append_tables(&r, PO_SHEET_DETAIL, "details", "Details");
    append_fact_section(&r, PO_FACT_RULE, "rules", "Rules changed");
    append_fact_section(&r, PO_FACT_ASSUMPTION, "assumptions", "Assumptions");
    append_other_commands(&r);
    append_fact_section(&r, PO_FACT_COMMAND, "repeat", "Repeat it");

    GString *page = g_string_new(NULL);
    append_head(page, record);
    po_page_text(page, "<body><header><p class=\"kind\">playout ", record->kind, "</p>\n");
    po_page_text(page, "<h1>", record->title, "</h1>\n");
    if (record->partial) g_string_append(page, "<p class=\"notice\">" PO_PARTIAL_NOTICE "</p>\n");
    append_facts(page, record, PO_FACT_SETUP, "setup");
    g_string_append_printf(page, "</header>\n<nav>%s</nav>\n<main>\n%s</main>\n<footer>\n",
                           contents->str, body->str);
    append_facts(page, record, PO_FACT_PROVENANCE, "setup");
    g_string_append_printf(page, "</footer>\n<script>%s</script></body></html>\n",
                           po_page_report_js);
    *html = g_string_free(page, false);
    return r.status;
}
