/* An entry is named by its key. It holds the object, and then a checksum of both. */
#include "scripting/compile/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_BYTES = 64 << 20, HASH_LENGTH = 64 };

static char *path_of(const char *name) {
    return g_build_filename(g_get_user_cache_dir(), "playout", name, NULL);
}

static bool is_private(const struct stat *file) {
    return file->st_uid == geteuid() && !(file->st_mode & (S_IWGRP | S_IWOTH));
}

static po_status check_folder(const char *folder, po_error *error) {
    struct stat found;
    if (stat(folder, &found) == 0 && !is_private(&found))
        return PO_FAIL(error, "others can write to the cache %s", folder);
    return PO_OK;
}

static char *checksum_of(const char *key, const void *object, size_t size) {
    return g_compute_hmac_for_data(G_CHECKSUM_SHA256, (const guchar *)key, strlen(key), object,
                                   size);
}

static po_status read_entry(int descriptor, const char *key, const char *folder, GBytes **object,
                            po_error *error) {
    struct stat file;
    if (fstat(descriptor, &file) != 0 || !is_private(&file))
        return PO_FAIL(error, "others could write to a file in the cache %s", folder);
    if (file.st_size > HASH_LENGTH && file.st_size <= MOST_BYTES) {
        const size_t size = (size_t)file.st_size - HASH_LENGTH;
        g_autofree char *bytes = g_malloc0(size + HASH_LENGTH);
        const bool is_whole = read(descriptor, bytes, size + HASH_LENGTH) == file.st_size;
        g_autofree char *checksum = checksum_of(key, bytes, size);
        if (is_whole && memcmp(checksum, bytes + size, HASH_LENGTH) == 0) {
            futimens(descriptor, NULL);
            *object = g_bytes_new_take(g_steal_pointer(&bytes), size);
            return PO_OK;
        }
    }
    return PO_FAIL(error, "a file in the cache %s was damaged", folder);
}

po_status po_cache_fetch(const char *key, GBytes **object, po_error *error) {
    g_autofree char *folder = path_of(NULL), *path = path_of(key);
    PO_TRY(check_folder(folder, error));
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0) return PO_OK;
    po_status status = read_entry(descriptor, key, folder, object, error);
    close(descriptor);
    return status;
}

typedef struct {
    char *path;
    time_t used;
    off_t size;
} entry;

static int newest_first(const void *a, const void *b) {
    const time_t first = ((const entry *)a)->used, second = ((const entry *)b)->used;
    return (first < second) - (first > second);
}

static void trim(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(entry));
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = path_of(name);
        struct stat file;
        if (strspn(name, "0123456789abcdef") == HASH_LENGTH && lstat(path, &file) == 0)
            g_array_append_vals(entries,
                                &(entry){g_steal_pointer(&path), file.st_mtime, file.st_size}, 1);
    }
    g_array_sort(entries, newest_first);
    off_t total = 0;
    for (unsigned i = 0; i < entries->len; i++) {
        const entry *kept = &g_array_index(entries, entry, i);
        total += kept->size;
        if (total > MOST_BYTES) unlink(kept->path);
        g_free(kept->path);
    }
}

po_status po_cache_store(const char *key, GBytes *object, po_error *error) {
    g_autofree char *folder = path_of(NULL), *path = path_of(key);
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return PO_FAIL(error, "cannot make the cache %s: %s", folder, g_strerror(errno));
    PO_TRY(check_folder(folder, error));
    size_t size = 0;
    const char *bytes = g_bytes_get_data(object, &size);
    g_autofree char *checksum = checksum_of(key, bytes, size);
    g_autoptr(GString) whole = g_string_append(g_string_new_len(bytes, (gssize)size), checksum);
    unlink(path); /* GLib may hand an old file's permissions on to the new one */
    if (!g_file_set_contents_full(
            path, whole->str, (gssize)whole->len,
            G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL))
        return PO_FAIL(error, "cannot write to the cache %s", folder);
    trim(folder);
    return PO_OK;
}
