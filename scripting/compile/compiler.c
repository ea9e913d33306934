#include "scripting/compile/compiler.h"

#include "scripting/compile/cache.h"
#include "scripting/compile/object.h"
#include "scripting/compile/toolchain.h"
#include <unistd.h>

/* A run that is over sooner starts no compiler. */
enum { PATIENCE_MICROSECONDS = 50000 };
typedef struct {
    _Atomic(rt_code *const *) code;
    atomic_bool is_begun;
    po_unit *unit;
    char *text, *key; /* the C, and its name in the cache */
    po_object *object;
    GThread *thread;
    po_error miss;    /* has a message if the cache had something, but nothing of use */
    po_error failure; /* has a message if there will be no code */
} build;

struct po_unit {
    po_compiler *compiler;
    char *path;
    po_program *program;
    GMutex lock; /* for beginning a build */
    build builds[PO_VARIANTS];
};

struct po_compiler {
    po_compile_mode mode;
    pid_t owner;
    GMutex lock;
    GHashTable *units; /* by their metered texts */
    atomic_bool has_scripts, is_stopping;
    const atomic_bool *interrupt;
    atomic_int builds_awaited; /* begun, and without code */
    GAsyncQueue *stops;        /* wakes the threads that have yet to start the compiler */
    po_usage_log log;
};

static void free_unit(void *data) {
    po_unit *unit = data;
    for (build *b = unit->builds; b < unit->builds + PO_VARIANTS; b++) {
        if (b->thread) g_thread_join(b->thread);
        po_object_close(b->object);
        g_free(b->text);
        g_free(b->key);
    }
    g_mutex_clear(&unit->lock);
    po_program_free(unit->program);
    g_free(unit->path);
    g_free(unit);
}

po_status po_compile_mode_parse(const char *name, po_compile_mode *mode, po_error *error) {
    static const char *const names[] = {"auto", "always", "never"};
    const char *text = name ? name : g_getenv("PLAYOUT_COMPILE");
    for (*mode = PO_COMPILE_AUTO; *mode <= PO_COMPILE_NEVER; ++*mode)
        if (!text || !*text || g_ascii_strcasecmp(text, names[*mode]) == 0) return PO_OK;
    return PO_REFUSE(error, "%s must be auto, always or never, not '%s'",
                     name ? "--compile" : "PLAYOUT_COMPILE", text);
}

po_compiler *po_compiler_new(po_compile_mode mode) {
    po_compiler *compiler = g_new0(po_compiler, 1);
    compiler->mode = mode;
    compiler->owner = getpid();
    g_mutex_init(&compiler->lock);
    compiler->units = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_unit);
    compiler->stops = g_async_queue_new();
    po_usage_log_init(&compiler->log);
    return compiler;
}

void po_compiler_free(po_compiler *compiler) {
    /* A forked process has no threads to wait for. */
    if (!compiler || compiler->owner != getpid()) return;
    compiler->is_stopping = true;
    for (unsigned i = 0; i < PO_VARIANTS * g_hash_table_size(compiler->units); i++)
        g_async_queue_push(compiler->stops, compiler);
    g_hash_table_unref(compiler->units);
    g_async_queue_unref(compiler->stops);
    po_usage_log_release(&compiler->log);
    g_mutex_clear(&compiler->lock);
    g_free(compiler);
}

void po_compiler_heed(po_compiler *compiler, const atomic_bool *interrupt) {
    compiler->interrupt = interrupt;
}

/* A build in the background goes on until the compiler is freed, since nothing waits for it. */
static const atomic_bool *stop_flag(const po_compiler *compiler) {
    return compiler->mode == PO_COMPILE_ALWAYS && compiler->interrupt ? compiler->interrupt
                                                                      : &compiler->is_stopping;
}

po_compile_mode po_compiler_mode(const po_compiler *compiler) {
    return compiler->mode;
}

static po_status load(build *b, GBytes *object, po_error *error) {
    void *code = NULL;
    PO_TRY(po_object_open(object, PO_FUNCTIONS_SYMBOL, &b->object, &code, error));
    b->code = code;
    b->unit->compiler->builds_awaited--;
    return PO_OK;
}

static void note_trouble(const po_unit *unit, const char *effect, const po_error *cause) {
    g_autofree char *trouble = g_strdup_printf("%s %s: %s", unit->path, effect, cause->message);
    po_usage_log_trouble(&unit->compiler->log, trouble);
}

static void note_failure(const build *b) {
    if (!*stop_flag(b->unit->compiler))
        note_trouble(b->unit, "plays slowly, as it cannot be compiled", &b->failure);
}

static void compile(build *b) {
    g_autoptr(GBytes) object = NULL;
    po_error error;
    if (po_toolchain_compile(b->text, stop_flag(b->unit->compiler), &object, &b->failure) !=
            PO_OK ||
        load(b, object, &b->failure) != PO_OK)
        note_failure(b);
    else if (po_cache_store(b->key, object, &error) != PO_OK)
        note_trouble(b->unit, "is compiled anew for every run", &error);
    else if (b->miss.message[0])
        note_trouble(b->unit, "had to be compiled again", &b->miss);
}

static void *compile_later(void *data) {
    build *b = data;
    if (!g_async_queue_timeout_pop(b->unit->compiler->stops, PATIENCE_MICROSECONDS)) compile(b);
    return NULL;
}

static void begin(build *b, unsigned variant) {
    const po_unit *unit = b->unit;
    unit->compiler->builds_awaited++;
    if (unit->program->obstacle) {
        po_error_set(&b->failure, "%s", unit->program->obstacle);
        note_failure(b);
        return;
    }
    b->text = po_program_in_c(unit->program, variant);
    b->key = po_toolchain_key(b->text);
    g_autoptr(GBytes) object = NULL;
    if (po_cache_fetch(b->key, &object, &b->miss) == PO_OK && object &&
        load(b, object, &b->miss) == PO_OK)
        return;
    if (unit->compiler->mode == PO_COMPILE_ALWAYS)
        compile(b);
    else
        b->thread = g_thread_try_new("compiler", compile_later, b, NULL);
}

G_GNUC_NO_INLINE static void begin_once(po_unit *unit, unsigned variant) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&unit->lock);
    build *b = &unit->builds[variant];
    if (!b->is_begun) begin(b, variant);
    b->is_begun = true;
}

rt_code *const *po_unit_code(po_unit *unit, unsigned variant) {
    if (!unit) return NULL;
    if (!unit->builds[variant].is_begun) begin_once(unit, variant);
    return unit->builds[variant].code;
}

static po_unit *find_unit(po_compiler *compiler, const char *path, const char *metered) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&compiler->lock);
    po_unit *unit = g_hash_table_lookup(compiler->units, metered);
    if (unit) return unit;
    unit = g_new0(po_unit, 1);
    unit->compiler = compiler;
    unit->path = g_strdup(path);
    unit->program = po_program_of(metered, "=");
    g_mutex_init(&unit->lock);
    for (int i = 0; i < PO_VARIANTS; i++) unit->builds[i].unit = unit;
    g_hash_table_insert(compiler->units, g_strdup(metered), unit);
    return unit;
}

po_status po_unit_for(po_compiler *compiler, const char *path, const char *metered,
                      unsigned variant, po_unit **unit, po_error *error) {
    *unit = NULL;
    if (compiler) compiler->has_scripts = true;
    if (!compiler || compiler->mode == PO_COMPILE_NEVER) return PO_OK;
    *unit = find_unit(compiler, path, metered);
    if ((*unit)->program->is_general) variant |= PO_GENERAL;
    if (compiler->mode == PO_COMPILE_AUTO || po_unit_code(*unit, variant)) return PO_OK;
    if (*stop_flag(compiler)) return PO_FAIL(error, "interrupted");
    return PO_FAIL(error, "cannot compile %s: %s", path, (*unit)->builds[variant].failure.message);
}

void po_unit_count_interpreted(const po_unit *unit, po_unit_usage *usage, uint64_t count) {
    usage->interpreted += count;
    if (unit && unit->compiler->builds_awaited == 0) usage->handed_back += count;
}

void po_unit_hand_in(po_unit *unit, po_unit_usage *usage) {
    if (unit) po_usage_log_add(&unit->compiler->log, *usage);
    *usage = (po_unit_usage){0};
}

void po_unit_note_hand_back(po_unit *unit, const char *path, int line, const char *cause) {
    if (!unit || !cause) return;
    g_autofree char *place = line > 0 ? g_strdup_printf("%s:%d: %s", path, line, cause)
                                      : g_strdup_printf("%s: %s", path, cause);
    po_usage_log_hand_backs(&unit->compiler->log, place, 1);
}

double po_compiled_share(po_compiler *compiler) {
    return compiler && compiler->has_scripts ? po_usage_log_share(&compiler->log) : -1;
}

/* A build that has failed has said so first. */
static void note_if_unfinished(void *metered, void *data, void *unused) {
    (void)metered, (void)unused;
    const po_unit *unit = data;
    po_error advice;
    po_error_set(&advice, "use --compile always once, and later runs start fast");
    for (const build *b = unit->builds; b < unit->builds + PO_VARIANTS; b++)
        if (b->is_begun && !b->code)
            note_trouble(unit, "was not compiled before the run ended", &advice);
}

char *po_compiler_advice(po_compiler *compiler, bool is_final) {
    if (!compiler) return NULL;
    if (is_final && po_usage_log_share(&compiler->log) == 0)
        g_hash_table_foreach(compiler->units, note_if_unfinished, NULL);
    return po_usage_log_advice(&compiler->log, is_final);
}

GVariant *po_compiler_take_news(po_compiler *compiler) {
    return po_usage_log_take_news(&compiler->log);
}

void po_compiler_add_news(po_compiler *compiler, GVariant *news) {
    po_usage_log_add_news(&compiler->log, news);
}
