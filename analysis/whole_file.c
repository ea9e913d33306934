#include "analysis/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static po_status refuse_taken(const char *path, po_error *error) {
    return PO_REFUSE(error, "%s already exists; add --force to replace it", path);
}

static po_status cannot_write(const char *path, int cause, po_error *error) {
    return PO_FAIL(error, "cannot write %s: %s", path, g_strerror(cause));
}

/* A link is followed, so that it still leads to the result afterwards. */
char *po_file_target(const char *path) {
    char *real = realpath(path, NULL);
    return real ? real : g_strdup(path);
}

static bool is_one_inode(const struct stat *one, const struct stat *other) {
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

static bool exist_as_one(const char *one, const char *other) {
    struct stat first, second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && is_one_inode(&first, &second);
}

bool po_same_file(const char *one, const char *other) {
    g_autofree char *name = g_path_get_basename(one), *other_name = g_path_get_basename(other),
                    *folder = g_path_get_dirname(one), *other_folder = g_path_get_dirname(other);
    return exist_as_one(one, other) ||
           (g_str_equal(name, other_name) && exist_as_one(folder, other_folder));
}

struct po_file_lock {
    char *path;
    int descriptor;
};

/* A file of its own, since each checkpoint gives the target a new inode. */
static char *lock_path_of(const char *path) {
    g_autofree char *target = po_file_target(path), *folder = g_path_get_dirname(target),
                    *name = g_path_get_basename(target),
                    *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    return g_strdup_printf("%s/.playout-%.16s.lock", folder, digest);
}

po_status po_file_lock_take(const char *path, po_file_lock **lock, po_error *error) {
    g_autofree char *own = lock_path_of(path);
    *lock = NULL;
    for (;;) {
        int descriptor = open(own, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (descriptor < 0)
            descriptor = open(own, O_RDONLY | O_NOFOLLOW | O_CLOEXEC); /* another user's */
        if (descriptor < 0) return PO_OK;
        if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            close(descriptor);
            return PO_REFUSE(error, "another playout is writing to %s", path);
        }
        /* Its last holder may have removed it meanwhile. */
        struct stat held, named;
        if (fstat(descriptor, &held) != 0 ||
            (stat(own, &named) == 0 && is_one_inode(&held, &named))) {
            *lock = g_memdup2(&(po_file_lock){g_steal_pointer(&own), descriptor}, sizeof **lock);
            return PO_OK;
        }
        close(descriptor);
    }
}

void po_file_unlock(po_file_lock *lock) {
    if (!lock) return;
    unlink(lock->path);
    close(lock->descriptor);
    g_free(lock->path);
    g_free(lock);
}

static po_status check_target(const char *path, bool replace, po_error *error) {
    if (!*path) return PO_REFUSE(error, "the name of the file to write is empty");
    struct stat info;
    bool exists = stat(path, &info) == 0;
    int cause = errno;
    if (g_str_has_suffix(path, "/") || (exists && S_ISDIR(info.st_mode)))
        return PO_REFUSE(error, "cannot write %s: it is a folder", path);
    if (!exists && cause == ENOENT && g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return PO_REFUSE(error, "cannot write %s: it is a link to a file that does not exist",
                         path);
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
    g_autofree char *target = po_file_target(path);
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
    g_autofree char *target = po_file_target(path);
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
