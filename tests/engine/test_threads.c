/* Quotas, read from imitated control groups, and threads that the system refuses. */
#include "engine/play/threads.h"
#include "tests/support/assertions.h"

#include <glib.h>
#include <glib/gstdio.h>
#include <limits.h>
#include <pthread.h>

#define QUOTA(...) quota_with((const char *[]){"proc/self/cgroup", __VA_ARGS__, NULL})

/* Paths and contents alternate. */
static int quota_with(const char *const *files) {
    g_autofree char *root = g_dir_make_tmp(NULL, NULL);
    for (const char *const *file = files; *file; file += 2) {
        g_autofree char *path = g_build_filename(root, file[0], NULL);
        g_autofree char *folder = g_path_get_dirname(path);
        g_mkdir_with_parents(folder, 0700);
        assert_true(g_file_set_contents(path, file[1], -1, NULL));
    }
    int cores = po_quota_in_cores(root);
    for (const char *const *file = files; *file; file += 2) {
        g_autofree char *path = g_build_filename(root, file[0], NULL);
        while (strlen(path) >= strlen(root) && g_remove(path) == 0) *strrchr(path, '/') = '\0';
    }
    return cores;
}

static void the_tightest_quota_of_a_group_and_its_parents_holds(void **state) {
    (void)state;
    assert_int_equal(QUOTA("0::/\n", "sys/fs/cgroup/cpu.max", "150000 100000\n"), 2);
    assert_int_equal(QUOTA("0::/\n", "sys/fs/cgroup/cpu.max", "max 100000\n"), INT_MAX);
    assert_int_equal(
        QUOTA("0::/a.slice/b:c\n", "sys/fs/cgroup/a.slice/b:c/cpu.max", "1000 100000\n"), 1);
    assert_int_equal(QUOTA("0::/a/b/c\n", "sys/fs/cgroup/a/b/c/cpu.max", "800000 100000\n",
                           "sys/fs/cgroup/a/b/cpu.max", "max 100000\n", "sys/fs/cgroup/a/cpu.max",
                           "150000 50000\n", "sys/fs/cgroup/other/cpu.max", "1000 100000\n"),
                     3);
}

static void version_1_is_read_too(void **state) {
    (void)state;
    const char *listed = "5:cpuset:/b\n4:cpu,cpuacct:/a/c\n1:name=systemd:/\n0::/\n";
    assert_int_equal(QUOTA(listed, "sys/fs/cgroup/cpu/a/c/cpu.cfs_quota_us", "-1\n",
                           "sys/fs/cgroup/cpu/a/cpu.cfs_quota_us", "400000\n",
                           "sys/fs/cgroup/cpu/a/cpu.cfs_period_us", "100000\n",
                           "sys/fs/cgroup/cpu/b/cpu.cfs_quota_us", "100000\n",
                           "sys/fs/cgroup/cpu/b/cpu.cfs_period_us", "100000\n"),
                     4);
    /* A container sees its own group at the top, under the host's name for it. */
    assert_int_equal(QUOTA(listed, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "250000\n",
                           "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"),
                     3);
}

static void what_cannot_be_understood_is_no_quota(void **state) {
    (void)state;
    assert_int_equal(po_quota_in_cores("/nonexistent"), INT_MAX);
    assert_int_equal(QUOTA("nonsense\n\n::\n"), INT_MAX);
    assert_int_equal(QUOTA("0::/\n", "sys/fs/cgroup/cpu.max", "5 0\n"), INT_MAX);
    assert_int_equal(QUOTA("0::/\n", "sys/fs/cgroup/cpu.max", "99999999999999999999 1\n"), INT_MAX);
}

static void count_call(void *calls, int thread) {
    ((int *)calls)[thread]++;
}

static void each_thread_is_called_once(void **state) {
    (void)state;
    int calls[5] = {0};
    po_threads_run(4, count_call, calls);
    assert_memory_equal(calls, ((int[]){1, 1, 1, 1, 0}), sizeof calls);
}

static void the_caller_works_alone_if_no_thread_can_start(void **state) {
    (void)state;
    pthread_attr_t usual, huge;
    pthread_getattr_default_np(&usual);
    pthread_attr_init(&huge);
    pthread_attr_setstacksize(&huge, (size_t)1 << 60);
    pthread_setattr_default_np(&huge);
    int calls[3] = {0};
    po_threads_run(3, count_call, calls);
    pthread_setattr_default_np(&usual);
    pthread_attr_destroy(&usual);
    pthread_attr_destroy(&huge);
    assert_memory_equal(calls, ((int[]){1, 0, 0}), sizeof calls);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_quota_of_a_group_and_its_parents_holds),
        cmocka_unit_test(version_1_is_read_too),
        cmocka_unit_test(what_cannot_be_understood_is_no_quota),
        cmocka_unit_test(each_thread_is_called_once),
        cmocka_unit_test(the_caller_works_alone_if_no_thread_can_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
