#include "runner/study/study.h"

#include "analysis/record.h"
#include "engine/values/values.h"
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum { MOST_DEPTH = 64 };

typedef struct {
    const char *path, *text;
    yaml_parser_t parser;
    yaml_event_t event;
    po_error *error;
} reader;

void po_error_at(const po_yaml_node *node, po_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    po_error_set(error, "%s, line %d: %s", node->path, node->line, g_strdelimit(cause, "\n", ' '));
}

static void clear_node(void *item) {
    po_yaml_node *node = item;
    g_free(node->key);
    g_free(node->text);
    if (node->items) g_array_unref(node->items);
}

void po_yaml_node_free(po_yaml_node *document) {
    if (document) clear_node(document);
    g_free(document);
}

const po_yaml_node *po_yaml_node_find(const po_yaml_node *map, const char *key) {
    PO_FOR_ITEMS (po_yaml_node, item, map->items)
        if (item->key && strcmp(item->key, key) == 0) return item;
    return NULL;
}

static po_status refuse_here(const reader *in, const char *cause) {
    po_yaml_node place = {.path = in->path, .line = (int)in->event.start_mark.line + 1};
    return PO_REFUSE_AT(&place, in->error, "%s", cause);
}

static const char *advice_at(const char *line) {
    g_autofree char *own = g_strndup(line, strcspn(line, "\r\n"));
    if (memchr(own, '\t', strspn(own, " \t"))) return "; indent with spaces, not tabs";
    return strpbrk(own, ">*%@`") || strstr(own, ": ") != g_strrstr(own, ": ")
               ? "; a value that starts with a sign or holds ': ' needs quotes"
               : "";
}

static po_status refuse_syntax(const reader *in) {
    const yaml_parser_t *parser = &in->parser;
    /* An error in the characters has an offset but no line. */
    const char *at = parser->error == YAML_READER_ERROR
                         ? in->text + MIN(parser->problem_offset, strlen(in->text))
                         : NULL;
    const char *start = in->text;
    po_yaml_node place = {.path = in->path, .line = 1};
    for (const char *c = in->text;
         *c && (at ? c < at : place.line <= (int)parser->problem_mark.line); c++)
        if (*c == '\n' || (*c == '\r' && c[1] != '\n')) place.line++, start = c + 1;
    g_autofree char *context =
        parser->context
            ? g_strdup_printf(" %s from line %zu", parser->context, parser->context_mark.line + 1)
            : g_strdup("");
    return PO_REFUSE_AT(&place, in->error, "this is not valid YAML: %s%s%s",
                        parser->problem ? parser->problem : "out of memory", context,
                        advice_at(start));
}

static po_status advance(reader *in) {
    yaml_event_delete(&in->event);
    return yaml_parser_parse(&in->parser, &in->event) ? PO_OK : refuse_syntax(in);
}

static po_status read_scalar(const reader *in, po_yaml_node *node) {
    const char *text = (const char *)in->event.data.scalar.value;
    if (strlen(text) != in->event.data.scalar.length) return refuse_here(in, "a value holds a NUL");
    if (in->event.data.scalar.tag)
        return refuse_here(in,
                           "tags are not supported; put quotes round a value that starts with !");
    bool empty = in->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                 (!*text || g_str_equal(text, "~") || g_ascii_strcasecmp(text, "null") == 0);
    node->kind = empty ? PO_YAML_EMPTY : PO_YAML_TEXT;
    node->text = g_strstrip(g_strdup(text));
    return PO_OK;
}

static po_status read_key(reader *in, GHashTable *lines, po_yaml_node *item) {
    if (in->event.type != YAML_SCALAR_EVENT) return refuse_here(in, "a key must be plain text");
    PO_TRY(read_scalar(in, item));
    item->key = g_steal_pointer(&item->text);
    if (g_str_equal(item->key, "<<"))
        return refuse_here(in, "merging with << is not supported; write the keys out");
    int earlier = GPOINTER_TO_INT(g_hash_table_lookup(lines, item->key));
    if (earlier)
        return PO_REFUSE_AT(item, in->error, "duplicate key '%s'; it is also on line %d", item->key,
                            earlier);
    g_hash_table_insert(lines, item->key, GINT_TO_POINTER(item->line));
    return advance(in);
}

static po_yaml_node node_here(const reader *in) {
    po_yaml_node node = {.path = in->path,
                         .line = (int)in->event.start_mark.line + 1,
                         .items = g_array_new(false, false, sizeof(po_yaml_node))};
    g_array_set_clear_func(node.items, clear_node);
    return node;
}

/* From the node's first event to its last. */
static po_status read_node(reader *in, int depth, po_yaml_node *node) {
    if (in->event.type == YAML_SCALAR_EVENT) return read_scalar(in, node);
    if (in->event.type == YAML_ALIAS_EVENT)
        return refuse_here(in, "aliases such as *name are not supported; write the value out");
    if (depth == MOST_DEPTH) return refuse_here(in, "lists and maps are nested too deeply");
    node->kind = in->event.type == YAML_MAPPING_START_EVENT ? PO_YAML_MAP : PO_YAML_LIST;
    g_autoptr(GHashTable) lines = g_hash_table_new(g_str_hash, g_str_equal);
    for (;;) {
        PO_TRY(advance(in));
        if (in->event.type == YAML_MAPPING_END_EVENT || in->event.type == YAML_SEQUENCE_END_EVENT)
            return PO_OK;
        po_yaml_node added = node_here(in);
        g_array_append_val(node->items, added);
        po_yaml_node *item = &g_array_index(node->items, po_yaml_node, node->items->len - 1);
        if (node->kind == PO_YAML_MAP) PO_TRY(read_key(in, lines, item));
        PO_TRY(read_node(in, depth + 1, item));
    }
}

/* Empty documents, as a stray --- makes them, do not count. */
static po_status read_stream(reader *in, po_yaml_node **document) {
    for (;;) {
        PO_TRY(advance(in));
        if (in->event.type == YAML_STREAM_END_EVENT) break;
        if (in->event.type != YAML_DOCUMENT_START_EVENT) continue;
        PO_TRY(advance(in));
        po_yaml_node begun = node_here(in);
        g_autoptr(po_yaml_node) root = g_memdup2(&begun, sizeof begun);
        PO_TRY(read_node(in, 0, root));
        if (root->kind == PO_YAML_EMPTY) continue;
        if (*document)
            return PO_REFUSE_AT(root, in->error,
                                "a second document begins; a file holds one study");
        *document = g_steal_pointer(&root);
    }
    return *document ? PO_OK : PO_REFUSE(in->error, "%s is empty", in->path);
}

/* JSON may escape a character as two UTF-16 halves, which YAML forbids. jansson joins them. */
static gboolean join_halves(const GMatchInfo *match, GString *result, void *unused) {
    (void)unused;
    g_autofree char *escapes = g_match_info_fetch(match, 0);
    g_autofree char *quoted = g_strconcat("\"", escapes, "\"", NULL);
    json_auto_t *character = escapes[1] == 'u' ? json_loads(quoted, JSON_DECODE_ANY, NULL) : NULL;
    g_string_append(result, character ? json_string_value(character) : escapes);
    return false;
}

static char *as_yaml(const char *text) {
    if (text[strspn(text, " \t\r\n")] != '{') return g_strdup(text);
    g_autoptr(GRegex) halves =
        g_regex_new("\\\\\\\\|\\\\u[dD][89abAB][[:xdigit:]]{2}\\\\u[[:xdigit:]]{4}", 0, 0, NULL);
    char *joined = g_regex_replace_eval(halves, text, -1, 0, 0, join_halves, NULL, NULL);
    return joined ? joined : g_strdup(text);
}

po_status po_document_read(const char *path, const char *bytes, size_t size,
                           po_yaml_node **document, po_error *error) {
    if (g_str_has_prefix(bytes, "\x89HDF"))
        return PO_REFUSE(error, "%s is a result, not a study; 'playout show' prints it", path);
    char *decoded = NULL;
    PO_TRY(po_decode_text(path, bytes, size, &decoded, error));
    g_autoptr(GString) spaced = g_string_new(decoded);
    free(decoded);
    g_string_replace(spaced, "\u00A0", " ", 0); /* as text from a web page has them */
    g_autofree char *text = as_yaml(spaced->str);
    reader in = {path, text, .error = error};
    if (!yaml_parser_initialize(&in.parser)) return PO_FAIL(error, "out of memory");
    yaml_parser_set_input_string(&in.parser, (const unsigned char *)text, strlen(text));
    g_autoptr(po_yaml_node) root = NULL;
    po_status status = read_stream(&in, &root);
    yaml_event_delete(&in.event);
    yaml_parser_delete(&in.parser);
    if (status == PO_OK) *document = g_steal_pointer(&root);
    return status;
}
