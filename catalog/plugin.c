#include "catalog/plugin.h"

#include "catalog/sized.h"
#include "engine/isa.h"
#include <dlfcn.h>
#include <glib.h>
#include <link.h>
#include <playout/module.h>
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

/* Before any of its code runs, refuses all but a whole plug-in of this interface version that
 * equals the copy in `files`. */
static po_status inspect_file(const char *path, const po_file_source *files, po_error *error) {
    g_autofree char *bytes = NULL;
    size_t size = 0;
    PO_TRY(po_read_file(path, &bytes, &size, error));
    PO_TRY(check_is_whole(path, bytes, size, error));
    PO_TRY(check_version(path, bytes, size, error));
    return check_is_unchanged(path, bytes, size, files, error);
}

/* Plug-ins call back into the program or into libplayout. That may have been opened privately, as
 * Python does, and then has to be made visible first. */
static void offer_own_symbols(void) {
    void *handle = dlopen("libplayout.so.0", RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
    if (handle) dlclose(handle);
}

static po_status open_file(po_plugin *plugin, const char *path, po_error *error) {
    /* Without a slash the loader would search the system's libraries. */
    g_autofree char *local = g_strconcat(path[0] == '/' ? "" : "./", path, NULL);
    offer_own_symbols();
    plugin->handle = dlopen(local, RTLD_NOW | RTLD_LOCAL);
    if (plugin->handle) return PO_OK;
    const char *cause = dlerror();
    if (strstr(cause, "undefined symbol: po_plugin_")) cause = "none of its sources has PO_MODULE";
    return PO_REFUSE(error, "cannot load %s: %s", path, cause);
}

static po_status adopt_game(po_plugin *plugin, po_module *module, po_error *error) {
    po_game *game = po_pool_take(&plugin->copies, sizeof *game);
    PO_TRY(po_copy_sized(game, sizeof *game, module->game, "po_game", error));
    const char *missing = !game->name                 ? "name"
                          : !game->configure          ? "configure"
                          : !game->advance            ? "advance"
                          : game->ask && !game->legal ? "legal"
                                                      : NULL;
    if (missing) return PO_REFUSE(error, "its game lacks .%s", missing);
    if (!game->help) game->help = "";
    module->game = game;
    return PO_OK;
}

static int count_agents(const po_module *module) {
    int count = 0;
    while (module->agents && module->agents[count]) count++;
    return count;
}

static po_status adopt_agents(po_plugin *plugin, po_module *module, po_error *error) {
    const int count = count_agents(module);
    const po_agent **agents = po_pool_take(&plugin->copies, ((size_t)count + 1) * sizeof(void *));
    for (int number = 0; number < count; number++) {
        po_agent *agent = po_pool_take(&plugin->copies, sizeof *agent);
        PO_TRY(po_copy_sized(agent, sizeof *agent, module->agents[number], "po_agent", error));
        if (!agent->name || !agent->decide)
            return PO_REFUSE(error, "its agent number %d lacks .%s", number + 1,
                             agent->name ? "decide" : "name");
        if (!agent->help) agent->help = "";
        agents[number] = agent;
    }
    module->agents = agents;
    return PO_OK;
}

static po_status adopt_builds(po_plugin *plugin, po_error *error) {
    const po_builds *const *entry = dlsym(plugin->handle, "po_plugin_builds");
    if (!entry || !(*entry)->by_isa[PO_ISA_SCALAR]) return PO_REFUSE(error, "it has no module");
    for (int isa = 0; isa < PO_ISA_COUNT; isa++) {
        if (!(*entry)->by_isa[isa]) continue;
        po_module *module = po_pool_take(&plugin->copies, sizeof *module);
        PO_TRY(po_copy_sized(module, sizeof *module, (*entry)->by_isa[isa], "po_module", error));
        if (module->game) PO_TRY(adopt_game(plugin, module, error));
        PO_TRY(adopt_agents(plugin, module, error));
        plugin->builds.by_isa[isa] = module;
        if (count_agents(module) != count_agents(plugin->builds.by_isa[PO_ISA_SCALAR]))
            return PO_REFUSE(error, "its agents differ between instruction sets");
    }
    return PO_OK;
}

po_status po_plugin_load(const char *path, const po_file_source *files, po_plugin **plugin,
                         po_error *error) {
    PO_TRY(inspect_file(path, files, error));
    po_plugin *made = *plugin = g_new0(po_plugin, 1);
    po_status status = open_file(made, path, error);
    if (status == PO_OK) {
        status = adopt_builds(made, error);
        if (status != PO_OK) po_error_set(error, "cannot use %s: %s", path, error->message);
    }
    if (status != PO_OK) g_clear_pointer(plugin, po_plugin_free);
    return status;
}

void po_plugin_free(po_plugin *plugin) {
    if (!plugin) return;
    if (plugin->handle) dlclose(plugin->handle);
    po_pool_free(&plugin->copies);
    g_free(plugin);
}
