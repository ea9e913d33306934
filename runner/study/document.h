/* A YAML or JSON file as a tree whose nodes know their lines. Every scalar stays text, so that the
 * option that takes it decides what `no` or `1e6` means. */
#ifndef RUNNER_STUDY_DOCUMENT_H
#define RUNNER_STUDY_DOCUMENT_H

#include <glib.h>
#include <playout/status.h>

typedef enum { PO_YAML_EMPTY, PO_YAML_TEXT, PO_YAML_LIST, PO_YAML_MAP } po_yaml_node_kind;

typedef struct po_yaml_node {
    po_yaml_node_kind kind;
    const char *path; /* of its file */
    int line;         /* of its key, if it has one */
    char *key;        /* NULL outside a map */
    char *text;
    GArray *items; /* of po_yaml_node; empty unless it is a list or a map */
} po_yaml_node;

/* `bytes` is followed by a NUL. The document must not outlive `path`. */
po_status po_document_read(const char *path, const char *bytes, size_t size,
                           po_yaml_node **document, po_error *error);
void po_yaml_node_free(po_yaml_node *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(po_yaml_node, po_yaml_node_free)

/* NULL if the map has no such key. */
const po_yaml_node *po_yaml_node_find(const po_yaml_node *map, const char *key);

/* Puts the node's file and line before the message, which may quote `error->message`. */
void po_error_at(const po_yaml_node *node, po_error *error, const char *format, ...)
    PO_PRINTF(3, 4);
#define PO_REFUSE_AT(...) (po_error_at(__VA_ARGS__), (po_status)PO_BAD_INPUT)

#endif
