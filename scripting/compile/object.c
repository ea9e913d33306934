#include "scripting/compile/object.h"

#include <dlfcn.h>
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

struct po_object {
    int descriptor; /* stays open, since the loader knows the object by its number */
    void *handle;
};

static po_status load(po_object *object, GBytes *bytes, const char *name, void **symbol,
                      po_error *error) {
    size_t size = 0;
    const void *data = g_bytes_get_data(bytes, &size);
    if (object->descriptor < 0 || write(object->descriptor, data, size) != (ssize_t)size)
        return PO_FAIL(error, "cannot load its code: %s", g_strerror(errno));
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", object->descriptor);
    object->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    *symbol = object->handle ? dlsym(object->handle, name) : NULL;
    return *symbol ? PO_OK : PO_FAIL(error, "cannot load its code: %s", dlerror());
}

po_status po_object_open(GBytes *bytes, const char *name, po_object **object, void **symbol,
                         po_error *error) {
    *object = g_new0(po_object, 1);
    (*object)->descriptor = memfd_create("playout-script", MFD_CLOEXEC);
    po_status status = load(*object, bytes, name, symbol, error);
    if (status != PO_OK) g_clear_pointer(object, po_object_close);
    return status;
}

void po_object_close(po_object *object) {
    if (!object) return;
    if (object->handle) dlclose(object->handle);
    if (object->descriptor >= 0) close(object->descriptor);
    g_free(object);
}
