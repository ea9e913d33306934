/* The commands are in a module beside the library, so that a program which only plays loads neither
 * them nor HDF5. */
#include "catalog/sized.h"
#include "engine/c_locale.h"
#include "library/answer.h"
#include "library/guest.h"
#include <dlfcn.h>
#include <glib.h>
#include <stdlib.h>

/* The module stays loaded, since answers point into it. */
static po_status find_entry(po_commands_entry **entry, po_error *error) {
    static const char here = 0;
    Dl_info own;
    g_autofree char *library = dladdr(&here, &own) ? realpath(own.dli_fname, NULL) : NULL;
    if (!library) return PO_FAIL(error, "libplayout cannot find its own file");
    g_autofree char *folder = g_path_get_dirname(library);
    g_autofree char *path = g_build_filename(folder, "libplayout-commands.so", NULL);
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    *entry = module ? (po_commands_entry *)dlsym(module, "po_commands_run") : NULL;
    return *entry ? PO_OK : PO_FAIL(error, "cannot load the commands: %s", dlerror());
}

po_status po_command_run(const po_call *call, po_answer **answer, po_error *error) {
    PO_IN_C_LOCALE;
    *answer = NULL;
    po_call own;
    PO_TRY(po_copy_sized(&own, sizeof own, call, "po_call", error));
    if (!own.words || !own.words[0]) return PO_REFUSE(error, "a call needs a command");
    g_autoptr(GPtrArray) guests = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; own.agents && own.agents[i]; i++) {
        po_agent *guest = NULL;
        PO_TRY(po_guest_create(own.agents[i], &guest, error));
        g_ptr_array_add(guests, guest);
    }
    g_ptr_array_add(guests, NULL);
    po_commands_entry *entry = NULL;
    PO_TRY(find_entry(&entry, error));
    return entry(&own, (const po_agent *const *)guests->pdata, answer, error);
}

void po_answer_free(po_answer *answer) {
    if (answer) answer->free(answer);
}

int po_answer_status(const po_answer *answer) {
    return answer->status;
}

po_status po_answer_render(const po_answer *answer, const char *form, char **text,
                           po_error *error) {
    PO_IN_C_LOCALE;
    *text = NULL;
    return answer->render(answer, form, text, error);
}
