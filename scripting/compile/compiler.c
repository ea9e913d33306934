#include "scripting/compile/compiler.h"

#include <dlfcn.h>
#include <glib/gstdio.h>

struct po_unit {
    po_program *program;
    GMutex lock;
    struct {
        bool is_tried;
        void *library;
        rt_code *const *code;
    } builds[2]; /* plain and traced */
    po_unit_usage usage;
    int line;
    const char *cause;
};

struct po_compiler {
    GMutex lock;
    GHashTable *units; /* by their metered texts */
};

static void free_unit(void *data) {
    po_unit *unit = data;
    for (int traced = 0; traced < 2; traced++)
        if (unit->builds[traced].library) dlclose(unit->builds[traced].library);
    po_program_free(unit->program);
    g_free(unit);
}

po_compiler *po_compiler_new(void) {
    po_compiler *compiler = g_new0(po_compiler, 1);
    compiler->units = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_unit);
    return compiler;
}

void po_compiler_free(po_compiler *compiler) {
    if (compiler) g_hash_table_unref(compiler->units);
    g_free(compiler);
}

po_unit *po_unit_for(po_compiler *compiler, const char *path, const char *metered) {
    (void)path;
    if (!compiler) return NULL;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&compiler->lock);
    po_unit *unit = g_hash_table_lookup(compiler->units, metered);
    if (unit) return unit;
    unit = g_new0(po_unit, 1);
    unit->program = po_program_of(metered, "=");
    g_hash_table_insert(compiler->units, g_strdup(metered), unit);
    return unit;
}

static void *build(const po_program *program, bool traced) {
    g_autofree char *folder = g_dir_make_tmp("playout-XXXXXX", NULL);
    if (!folder) return NULL;
    g_autofree char *text = po_program_in_c(program, traced),
                    *source = g_build_filename(folder, "script.c", NULL),
                    *output = g_build_filename(folder, "script.so", NULL);
    const char *words[] = {
        "cc", "-O2",  "-w",   "-fPIC", "-shared", "-nostdlib", "-fno-strict-aliasing",
        "-o", output, source, NULL};
    const bool ran = g_file_set_contents(source, text, -1, NULL) &&
                     g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                                  NULL, NULL, NULL);
    void *library = ran ? dlopen(output, RTLD_NOW) : NULL;
    g_remove(source);
    g_remove(output);
    g_rmdir(folder);
    return library;
}

rt_code *const *po_unit_code(po_unit *unit, bool traced) {
    if (!unit || unit->program->obstacle) return NULL;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&unit->lock);
    if (!unit->builds[traced].is_tried) {
        unit->builds[traced].is_tried = true;
        void *library = unit->builds[traced].library = build(unit->program, traced);
        unit->builds[traced].code = library ? dlsym(library, PO_FUNCTIONS_SYMBOL) : NULL;
    }
    return unit->builds[traced].code;
}

void po_unit_hand_in(po_unit *unit, po_unit_usage *usage) {
    if (!unit) return;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&unit->lock);
    unit->usage.compiled += usage->compiled;
    unit->usage.interpreted += usage->interpreted;
    *usage = (po_unit_usage){0};
}

void po_unit_note_hand_back(po_unit *unit, int line, const char *cause) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&unit->lock);
    unit->line = line;
    unit->cause = cause;
}
