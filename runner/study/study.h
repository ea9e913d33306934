/* Reading study files: their YAML, the paths in them, and the forms that a value may take. */
#ifndef RUNNER_STUDY_STUDY_H
#define RUNNER_STUDY_STUDY_H

#include "runner/request/setup.h"

typedef enum { PO_YAML_EMPTY, PO_YAML_TEXT, PO_YAML_LIST, PO_YAML_MAP } po_yaml_node_kind;

/* A YAML or JSON file is a tree of these. Every scalar stays text, so that the option that takes it
 * decides what `no` or `1e6` means. */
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

/* A script or a plug-in. */
bool po_names_code(const char *text);

/* A study's paths start at its own folder, and a request's at the present one. These turn the first
 * kind into the second. Each result is to g_free. */
char *po_rebase_path(const char *folder, const char *path);
/* [PREFIX=]NAME[:KEY=VALUE...], with the agents and tables that its parameters name. */
char *po_rebase_agent(const char *folder, const char *agent);
/* A parameter's value, which is left alone unless it ends like a file or holds an agent that does.
 */
char *po_rebase_value(const char *folder, const char *value);

typedef struct {
    const char *folder;
    const po_game *game; /* NULL if it cannot be loaded, which the experiment will report */
    po_request *request;
    po_error *error;
} po_study_reader;

/* Adds what the node gives for that option to the request. */
po_status po_study_add(const po_study_reader *in, const po_option *option,
                       const po_yaml_node *node);

#endif
