#include "analysis/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static po_status refuse_taken(const char *path, po_error *error) {
    return PO_REFUSE(error, "%s already exists; add --force to replace it", path);
}

static po_status cannot_write(const char *path, int cause, po_error *error) {
    return PO_FAIL(error, "cannot write %s: %s", path, g_strerror(cause));
}

/* A link is followed, so that it still leads to the result afterwards. */
static char *target_of(const char *path) {
    char *real = realpath(path, NULL);
    return real ? real : g_strdup(path);
}

static po_status check_target(const char *path, bool replace, po_error *error) {
    if (!*path) return PO_REFUSE(error, "the name of the file to write is empty");
    struct stat info;
    bool exists = stat(path, &info) == 0;
    int cause = errno;
    if (g_str_has_suffix(path, "/") || (exists && S_ISDIR(info.st_mode)))
        return PO_REFUSE(error, "cannot write %s: it is a folder", path);
    if (!exists) return cause == ENOENT ? PO_OK : cannot_write(path, cause, error);
    if (!S_ISREG(info.st_mode))
        return PO_REFUSE(error, "cannot write %s: it is not an ordinary file", path);
    if (!replace) return refuse_taken(path, error);
    return access(path, W_OK) == 0 ? PO_OK : cannot_write(path, errno, error);
}

static po_status open_draft(const char *path, const char *folder, char **draft, int *descriptor,
                            po_error *error) {
    *draft = g_build_filename(folder, ".playout-XXXXXX", NULL);
    *descriptor = g_mkstemp_full(*draft, O_RDWR | O_CLOEXEC, 0666);
    if (*descriptor >= 0) return PO_OK;
    if (errno != ENOENT) return cannot_write(path, errno, error);
    return PO_FAIL(error, "cannot write %s: the folder %s does not exist", path, folder);
}

po_status po_file_check(const char *path, bool replace, po_error *error) {
    g_autofree char *target = target_of(path);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *draft = NULL;
    int descriptor = -1;
    if (check_target(path, replace, error) != PO_OK) return PO_BAD_INPUT;
    if (open_draft(path, folder, &draft, &descriptor, error) != PO_OK) return PO_BAD_INPUT;
    close(descriptor);
    unlink(draft);
    return PO_OK;
}

static int move_into_place(const char *draft, const char *target, bool replace) {
    if (replace) return rename(draft, target);
    if (renameat2(AT_FDCWD, draft, AT_FDCWD, target, RENAME_NOREPLACE) == 0) return 0;
    /* Some network file systems lack the flag. The name was free when writing began. */
    return errno == EINVAL || errno == ENOSYS ? rename(draft, target) : -1;
}

/* The rename must reach the disk too. Where a folder cannot be synced, the file is still whole. */
static void sync_folder(const char *folder) {
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return;
    fsync(descriptor);
    close(descriptor);
}

po_status po_file_fill(const char *path, bool replace, po_file_filler *fill, void *context,
                       po_error *error) {
    g_autofree char *target = target_of(path);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *draft = NULL;
    int descriptor = -1;
    PO_TRY(check_target(path, replace, error));
    PO_TRY(open_draft(path, folder, &draft, &descriptor, error));
    po_status status = fill(draft, context, error);
    if (status != PO_OK) po_error_set(error, "cannot write %s: %s", path, error->message);
    struct stat earlier;
    if (stat(target, &earlier) == 0) fchmod(descriptor, earlier.st_mode & 0777);
    if (status == PO_OK && (fsync(descriptor) != 0 || move_into_place(draft, target, replace) != 0))
        status = errno == EEXIST ? refuse_taken(path, error) : cannot_write(path, errno, error);
    close(descriptor);
    if (status == PO_OK) {
        sync_folder(folder);
    } else {
        unlink(draft);
    }
    return status;
}

typedef struct {
    const void *bytes;
    size_t size;
} contents;

static po_status fill_with_bytes(const char *draft, void *context, po_error *error) {
    const contents *c = context;
    FILE *file = fopen(draft, "wbe");
    if (!file) return PO_FAIL(error, "%s", g_strerror(errno));
    bool is_written = c->size == 0 || fwrite(c->bytes, c->size, 1, file) == 1;
    if (fclose(file) != 0 || !is_written) return PO_FAIL(error, "%s", g_strerror(errno));
    return PO_OK;
}

po_status po_file_write(const char *path, const void *bytes, size_t size, bool replace,
                        po_error *error) {
    return po_file_fill(path, replace, fill_with_bytes, &(contents){bytes, size}, error);
}
