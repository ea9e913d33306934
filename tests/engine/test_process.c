/* Running other programs, whatever the caller does with SIGCHLD. */
#include "engine/process.h"
#include "tests/support/assertions.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

static void reap_all(int number) {
    (void)number;
    int saved = errno;
    while (waitpid(-1, NULL, WNOHANG) > 0) continue;
    errno = saved;
}

static void expect_failure(const char *const *arguments, const char *message) {
    po_error error;
    assert_int_equal(po_process_run(&(po_process){"it", arguments}, &error), PO_FAILED);
    assert_string_equal(error.message, message);
}

static void output_and_status_survive_any_handling_of_children(void **state) {
    (void)state;
    const struct sigaction ways[] = {{.sa_handler = SIG_IGN},
                                     {.sa_handler = reap_all},
                                     {.sa_handler = SIG_DFL, .sa_flags = SA_NOCLDWAIT},
                                     {.sa_handler = SIG_DFL}};
    g_autofree char *input = g_strnfill(1 << 20, 'x'); /* more than a pipe holds */
    for (int i = 0; i < PO_COUNT(ways); i++) {
        sigaction(SIGCHLD, &ways[i], NULL);
        g_autoptr(GString) output = g_string_new(NULL);
        po_error error;
        po_process cat = {"cat", (const char *[]){"cat", NULL}, input, output};
        assert_ok(po_process_run(&cat, &error), error);
        assert_true(g_str_equal(output->str, input));
        expect_failure((const char *[]){"false", NULL}, "it failed with status 1");
        expect_failure((const char *[]){"sh", "-c", "kill $$", NULL}, "it failed: Terminated");
        expect_failure((const char *[]){"./absent", NULL},
                       "cannot run ./absent: No such file or directory");
        struct sigaction after;
        sigaction(SIGCHLD, NULL, &after);
        assert_true(after.sa_handler == ways[i].sa_handler);
    }
}

static void arguments_stay_text_and_complaints_are_kept(void **state) {
    (void)state;
    g_autoptr(GString) complaints = g_string_new(NULL);
    const char *arguments[] = {"sh", "-c", "echo first >&2; echo \"$0\" >&2; exit 3", "$a *", NULL};
    po_error error;
    assert_int_equal(
        po_process_run(&(po_process){"it", arguments, .complaints = complaints}, &error),
        PO_FAILED);
    assert_string_equal(complaints->str, "first\n$a *\n");
    assert_string_equal(error.message, "it failed: $a *");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(output_and_status_survive_any_handling_of_children),
        cmocka_unit_test(arguments_stay_text_and_complaints_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
