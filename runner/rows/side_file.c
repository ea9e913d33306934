#include "runner/rows/side_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "playout rows v1"

typedef struct {
    char magic[sizeof MAGIC];
    uint64_t identity;
} file_head;

static po_status cannot_write(const po_side_file *file, po_error *error) {
    return PO_FAIL(error, "cannot write %s: %s", file->path, g_strerror(errno));
}

static po_status refuse_damaged(const po_side_file *file, po_error *error) {
    return PO_REFUSE(error, "%s, which holds the per-game rows so far, is truncated or damaged",
                     file->path);
}

static bool read_at(const po_side_file *file, uint64_t offset, void *bytes, size_t size) {
    return pread(file->descriptor, bytes, size, (off_t)offset) == (ssize_t)size;
}

static bool write_at(const po_side_file *file, uint64_t offset, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(file->descriptor, (const char *)bytes + done, size - done,
                                 (off_t)(offset + done));
        if (written <= 0) return false;
        done += (size_t)written;
    }
    return true;
}

static po_status read_block(const po_side_file *file, uint64_t offset, uint64_t end, GBytes **block,
                            po_error *error) {
    po_block_head head;
    if (offset + sizeof head > end || !read_at(file, offset, &head, sizeof head) ||
        head.size > end - offset - sizeof head)
        return refuse_damaged(file, error);
    size_t size = sizeof head + head.size;
    g_autofree void *bytes = g_try_malloc(size);
    if (!bytes || !read_at(file, offset, bytes, size)) return refuse_damaged(file, error);
    g_autoptr(GBytes) read = g_bytes_new_take(g_steal_pointer(&bytes), size);
    if (!po_block_is_intact(read)) return refuse_damaged(file, error);
    *block = g_steal_pointer(&read);
    return PO_OK;
}

static void note_block(po_side_file *file, GBytes *block) {
    const po_block_head *head = po_head_of(block);
    GArray *stretches = file->stretches;
    if (stretches->len == 0 ||
        g_array_index(stretches, po_stretch, stretches->len - 1).to != head->from)
        g_array_append_vals(stretches, &(po_stretch){head->from, 0, file->length}, 1);
    g_array_index(stretches, po_stretch, stretches->len - 1).to = head->to;
    file->length += g_bytes_get_size(block);
    file->games += head->to - head->from;
    file->rows += head->rows;
}

static po_status begin(po_side_file *file, uint64_t identity, po_error *error) {
    char magic[sizeof MAGIC];
    ssize_t size = pread(file->descriptor, magic, sizeof magic, 0);
    struct stat info; /* Through a link, these may be the rows of another result. */
    const bool is_linked =
        lstat(file->path, &info) != 0 || !S_ISREG(info.st_mode) || info.st_nlink > 1;
    if (size > 0 && (is_linked || memcmp(magic, MAGIC, (size_t)size) != 0))
        return PO_REFUSE(error, "%s is in the way: --raw needs that name while it plays",
                         file->path);
    if (ftruncate(file->descriptor, 0) == 0 &&
        write_at(file, 0, &(file_head){MAGIC, identity}, sizeof(file_head)))
        return PO_OK;
    po_status status = cannot_write(file, error);
    unlink(file->path);
    return status;
}

static po_status check(po_side_file *file, uint64_t identity, uint64_t length, po_error *error) {
    file_head head;
    struct stat info;
    if (!read_at(file, 0, &head, sizeof head) || memcmp(head.magic, MAGIC, sizeof MAGIC) != 0)
        return refuse_damaged(file, error);
    if (head.identity != identity)
        return PO_REFUSE(error, "%s holds the per-game rows of another run", file->path);
    if (fstat(file->descriptor, &info) != 0 || (uint64_t)info.st_size < length)
        return refuse_damaged(file, error);
    while (file->length < length) {
        g_autoptr(GBytes) block = NULL;
        PO_TRY(read_block(file, file->length, length, &block, error));
        note_block(file, block);
    }
    return PO_OK;
}

po_status po_side_file_open(const char *path, po_side_mode mode, uint64_t identity, uint64_t length,
                            po_side_file **file, po_error *error) {
    static const int flags[] = {O_RDWR | O_CREAT, O_RDWR, O_RDONLY};
    g_autoptr(po_side_file) made = g_new(po_side_file, 1);
    *made = (po_side_file){g_strdup(path), .length = sizeof(file_head),
                           .stretches = g_array_new(false, false, sizeof(po_stretch))};
    made->descriptor = open(path, flags[mode] | O_CLOEXEC, 0666);
    if (made->descriptor < 0 && mode == PO_SIDE_CREATE) return cannot_write(made, error);
    if (made->descriptor < 0)
        return PO_REFUSE(error, "cannot open %s, which holds the per-game rows so far: %s", path,
                         g_strerror(errno));
    /* Where the file system has no locks, the checksums still tell. */
    if (mode != PO_SIDE_READ && flock(made->descriptor, LOCK_EX | LOCK_NB) != 0 &&
        errno == EWOULDBLOCK)
        return PO_REFUSE(error, "another playout is writing to %s", path);
    PO_TRY(mode == PO_SIDE_CREATE ? begin(made, identity, error)
                                  : check(made, identity, length, error));
    if (mode == PO_SIDE_CONTINUE && ftruncate(made->descriptor, (off_t)made->length) != 0)
        return cannot_write(made, error);
    *file = g_steal_pointer(&made);
    return PO_OK;
}

void po_side_file_close(po_side_file *file) {
    if (!file) return;
    if (file->descriptor >= 0) close(file->descriptor);
    g_array_unref(file->stretches);
    g_free(file->path);
    g_free(file);
}

void po_side_file_remove(const char *path) {
    char magic[sizeof MAGIC];
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return;
    if (read(descriptor, magic, sizeof magic) == sizeof magic &&
        memcmp(magic, MAGIC, sizeof magic) == 0)
        unlink(path);
    close(descriptor);
}

static int rising(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int earlier_block(const void *a, const void *b) {
    return rising(po_head_of(*(GBytes *const *)a)->from, po_head_of(*(GBytes *const *)b)->from);
}

static int earlier_stretch(const void *a, const void *b) {
    return rising(((const po_stretch *)a)->from, ((const po_stretch *)b)->from);
}

po_status po_side_file_append(po_side_file *file, GPtrArray *blocks, po_error *error) {
    g_ptr_array_sort(blocks, earlier_block);
    uint64_t end = file->length;
    for (unsigned i = 0; i < blocks->len; i++) {
        size_t size = g_bytes_get_size(blocks->pdata[i]);
        if (!write_at(file, end, po_head_of(blocks->pdata[i]), size)) {
            po_status status = cannot_write(file, error);
            /* On a full disk this may leave room for a checkpoint. */
            return ftruncate(file->descriptor, (off_t)file->length) == 0 ? status : PO_FAILED;
        }
        end += size;
    }
    for (unsigned i = 0; i < blocks->len; i++) note_block(file, blocks->pdata[i]);
    return PO_OK;
}

po_status po_side_file_sync(const po_side_file *file, po_error *error) {
    return fsync(file->descriptor) == 0 ? PO_OK : cannot_write(file, error);
}

po_status po_side_file_next(po_side_file *file, po_side_cursor *cursor, GBytes **block,
                            po_error *error) {
    if (cursor->stretches_begun == 0) g_array_sort(file->stretches, earlier_stretch);
    const po_stretch *stretches = (const void *)file->stretches->data;
    *block = NULL;
    if (cursor->stretches_begun == 0 || cursor->game == stretches[cursor->stretches_begun - 1].to) {
        if (cursor->stretches_begun == file->stretches->len) return PO_OK;
        const po_stretch *next = &stretches[cursor->stretches_begun++];
        if (next->from < cursor->game) return refuse_damaged(file, error);
        cursor->offset = next->offset;
    }
    PO_TRY(read_block(file, cursor->offset, file->length, block, error));
    cursor->game = po_head_of(*block)->to;
    cursor->offset += g_bytes_get_size(*block);
    return PO_OK;
}
