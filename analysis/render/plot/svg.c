/* Rewrites gnuplot's SVG, to put users' texts into it safely and to make it small. */
#include "analysis/render/plot/drawing.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    GString *out;
    const po_canvas *canvas;
    const char *title, *id;
    GArray *starts; /* of each open element: where its tag and its content begin in `out` */
    int skipped;    /* how deep within an element that is left out */
    bool is_whole;
} rewriter;

static bool is_kept(const rewriter *r, const char *element, const char *const *attributes) {
    static const char *const drawn[] = {"svg",     "g",        "defs", "use",   "path", "circle",
                                        "polygon", "polyline", "text", "tspan", NULL};
    if (strcmp(element, "rect") != 0) return g_strv_contains(drawn, element);
    /* Without an id it is the background, which a page has itself. */
    return !r->id || g_strv_contains(attributes, "id");
}

static const char *page_colour(const char *value) {
    if (!g_str_has_prefix(value, "rgb(")) return NULL;
    char *next = (char *)value + strlen("rgb");
    unsigned rgb = 0;
    for (int part = 0; part < 3 && *next; part++)
        rgb = rgb << 8 | (unsigned)strtoul(next + 1, &next, 10);
    return po_colour_name(rgb);
}

static void append_attribute(const rewriter *r, const char *element, const char *name,
                             const char *value) {
    bool is_root = strcmp(element, "svg") == 0;
    bool is_reference = g_str_has_suffix(name, "href");
    const char *id = r->id ? r->id : "";
    if (is_reference && *value != '#') return;
    if (strcmp(name, "id") == 0 && !g_str_has_prefix(value, "gpPt")) return;
    if (r->id && (strcmp(name, "font-family") == 0 || (is_root && strcmp(name, "viewBox") != 0)))
        return;
    if (strcmp(name, "font-family") == 0 && g_str_has_suffix(value, ":Bold")) {
        g_string_append(r->out, " font-family=\"sans-serif\" font-weight=\"bold\"");
        return;
    }
    g_autofree char *escaped = g_markup_escape_text(value, -1);
    const char *colour = r->id ? page_colour(value) : NULL;
    if (colour) {
        g_string_append_printf(r->out, " %s=\"var(--%s)\"", name, colour);
    } else if (is_reference) {
        g_string_append_printf(r->out, " %s=\"#%s%s\"", name, id, escaped + 1);
    } else {
        g_string_append_printf(r->out, " %s=\"%s%s\"", name, strcmp(name, "id") == 0 ? id : "",
                               g_strstrip(escaped));
    }
}

static void open_element(GMarkupParseContext *context, const char *element, const char **names,
                         const char **values, void *data, GError **error) {
    (void)context, (void)error;
    rewriter *r = data;
    if (r->skipped > 0 || !is_kept(r, element, names)) {
        r->skipped++;
        return;
    }
    g_array_append_val(r->starts, r->out->len);
    g_string_append_printf(r->out, "<%s", element);
    for (int i = 0; names[i]; i++) append_attribute(r, element, names[i], values[i]);
    if (strcmp(element, "svg") == 0) {
        g_autofree char *title = po_escape_markup(r->title);
        g_string_append_printf(
            r->out, r->id ? " role=\"img\" aria-label=\"%s\">" : " role=\"img\"><title>%s</title>",
            title);
    } else {
        g_string_append_c(r->out, '>');
    }
    g_array_append_val(r->starts, r->out->len);
}

static void close_element(GMarkupParseContext *context, const char *element, void *data,
                          GError **error) {
    (void)context, (void)error;
    rewriter *r = data;
    if (r->skipped > 0) {
        r->skipped--;
        return;
    }
    const size_t *starts = &g_array_index(r->starts, size_t, r->starts->len - 2);
    if (r->out->len > starts[1] || strcmp(element, "svg") == 0) {
        g_string_append_printf(r->out, "</%s>", element);
    } else if (strcmp(element, "g") == 0) {
        g_string_truncate(r->out, starts[0]);
    } else {
        g_string_insert_c(r->out, (gssize)r->out->len - 1, '/');
    }
    g_array_set_size(r->starts, r->starts->len - 2);
    r->is_whole = strcmp(element, "svg") == 0;
}

static void restore_text(GMarkupParseContext *context, const char *text, gsize length, void *data,
                         GError **error) {
    (void)context, (void)error;
    const rewriter *r = data;
    if (r->skipped > 0 || length == 0 || !g_ascii_isdigit(*text)) return;
    g_autofree char *digits = g_strndup(text, length);
    size_t index = strtoul(digits, NULL, 10);
    if (index >= r->canvas->texts->len) return;
    g_autofree char *escaped = po_escape_markup(r->canvas->texts->pdata[index]);
    g_string_append(r->out, escaped);
}

bool po_svg_finish(GString *svg, const po_canvas *canvas, const char *title, const char *id) {
    static const GMarkupParser parser = {open_element, close_element, restore_text};
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(size_t));
    rewriter r = {out, canvas, title, id, starts};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &r, NULL);
    if (!g_markup_parse_context_parse(context, svg->str, (gssize)svg->len, NULL) ||
        !g_markup_parse_context_end_parse(context, NULL) || !r.is_whole)
        return false;
    g_string_printf(svg, "%s\n", out->str);
    return true;
}
