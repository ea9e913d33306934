/* What can be told from a plug-in's file, before any of its code runs. */
#include "catalog/plugin.h"

#include <glib.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

/* PlayoutPlugin.cmake writes these words into every plug-in, followed by the version. */
static const char MARK[] = "playout plug-in of interface version ";

#if defined(__x86_64__)
enum { MACHINE = EM_X86_64 };
#elif defined(__aarch64__)
enum { MACHINE = EM_AARCH64 };
#else
enum { MACHINE = EM_NONE };
#endif

/* The dynamic loader would map a truncated file, and die on touching the missing part. */
static po_status check_is_whole(const char *path, const char *bytes, size_t size, po_error *error) {
    ElfW(Ehdr) header;
    if (size < sizeof header || memcmp(bytes, ELFMAG, SELFMAG) != 0)
        return PO_REFUSE(error, "%s is not a playout plug-in, nor any shared library", path);
    memcpy(&header, bytes, sizeof header);
    if (MACHINE != EM_NONE && header.e_machine != MACHINE)
        return PO_REFUSE(error, "%s was built for another kind of processor; build it here", path);
    bool whole = header.e_phoff <= size && header.e_shoff <= size &&
                 header.e_phnum * sizeof(ElfW(Phdr)) <= size - header.e_phoff &&
                 header.e_shnum * sizeof(ElfW(Shdr)) <= size - header.e_shoff;
    for (size_t i = 0; whole && i < header.e_phnum; i++) {
        ElfW(Phdr) segment;
        memcpy(&segment, bytes + header.e_phoff + i * sizeof segment, sizeof segment);
        whole = segment.p_offset <= size && segment.p_filesz <= size - segment.p_offset;
    }
    return whole ? PO_OK : PO_REFUSE(error, "%s is truncated; build or copy it again", path);
}

static po_status check_version(const char *path, const char *bytes, size_t size, po_error *error) {
    const char *mark = memmem(bytes, size, MARK, strlen(MARK));
    long version = mark ? strtol(mark + strlen(MARK), NULL, 10) : 0;
    if (version == 0)
        return PO_REFUSE(error,
                         "%s is not a playout plug-in; CMake's playout_add_plugin builds those, "
                         "and 'playout new game NAME --lang c' shows how",
                         path);
    if (version != PO_INTERFACE_VERSION)
        return PO_REFUSE(error,
                         "%s was built for interface version %ld, but this playout has version %d; "
                         "build it again against these headers",
                         path, version, PO_INTERFACE_VERSION);
    return PO_OK;
}

static po_status check_is_unchanged(const char *path, const char *bytes, size_t size,
                                    const po_file_source *files, po_error *error) {
    const char *copy = NULL;
    size_t copy_size = 0;
    if (!files) return PO_OK;
    PO_TRY(files->read(files->context, path, &copy, &copy_size, error));
    if (size == copy_size && memcmp(bytes, copy, size) == 0) return PO_OK;
    return PO_REFUSE(error,
                     "%s has changed since this experiment began, so its games cannot be repeated; "
                     "put the earlier build back, or start afresh",
                     path);
}

po_status po_plugin_inspect(const char *path, const po_file_source *files, po_error *error) {
    g_autofree char *bytes = NULL;
    size_t size = 0;
    PO_TRY(po_read_file(path, &bytes, &size, error));
    PO_TRY(check_is_whole(path, bytes, size, error));
    PO_TRY(check_version(path, bytes, size, error));
    return check_is_unchanged(path, bytes, size, files, error);
}
