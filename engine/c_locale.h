/* A host program may have set a locale. Lua would then order and spell differently, and so play
 * other games. So each of the library's entries puts its own thread into the C locale. */
#ifndef ENGINE_C_LOCALE_H
#define ENGINE_C_LOCALE_H

#include <locale.h>

static inline void po_restore_locale(const locale_t *outer) {
    uselocale(*outer);
}

/* These last until the end of the block. glibc allocates nothing for the C locale. */
#define PO_IN_LOCALE(locale)                                                          \
    __attribute__((cleanup(po_restore_locale), unused)) const locale_t outer_locale = \
        uselocale(locale)
#define PO_IN_C_LOCALE PO_IN_LOCALE(newlocale(LC_ALL_MASK, "C", NULL))
/* For calls back into the host. */
#define PO_IN_HOSTS_LOCALE PO_IN_LOCALE(LC_GLOBAL_LOCALE)

#endif
