/* A policy file: a way to play one game, as data. docs/files.md has the format. */
#ifndef AGENTS_POLICY_FILE_H
#define AGENTS_POLICY_FILE_H

#include <glib.h>
#include <playout/status.h>
#include <stdbool.h>

#define PO_POLICY_ENDING ".policy"

typedef struct {
    char *kind;   /* says how to read the body; a new layout of it is a new kind */
    char *game;   /* its name */
    GBytes *body; /* aligned to 8 bytes */
} po_policy_file;

bool po_names_policy(const char *path);
/* The same for an agent as --agent takes it, perhaps with parameters. */
bool po_agent_is_policy(const char *spec);

/* The whole file. */
GBytes *po_policy_file_write(const char *kind, const char *game, GBytes *body);
/* Refuses, by its `path`, anything but a whole policy. Zero `file` first. */
po_status po_policy_file_read(const char *path, const void *bytes, size_t size,
                              po_policy_file *file, po_error *error);
void po_policy_file_release(po_policy_file *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(po_policy_file, po_policy_file_release)

#endif
