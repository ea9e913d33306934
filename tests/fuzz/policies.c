/* Policy files. A checksum would turn nearly every input away, so each is also sealed anew. */
#include "tests/fuzz/targets.h"

#include "agents/network/network.h"
#include "agents/policy/file.h"
#include "agents/policy/table.h"

enum { CHECKSUM_BYTES = 32 };

static bool read_policy(const void *bytes, size_t size) {
    g_auto(po_policy_file) file = {0};
    po_error error = {""};
    if (!accepted(po_policy_file_read("f.policy", bytes, size, &file, &error), &error))
        return false;
    g_autoptr(GBytes) again = po_policy_file_write(file.kind, file.game, file.body);
    g_autoptr(GBytes) given = g_bytes_new_static(bytes, size);
    g_assert_true(g_bytes_equal(again, given));
    po_move_table *table = NULL;
    const bool is_table =
        accepted(po_move_table_read("f.policy", file.body, &table, &error), &error);
    po_move_table_free(table);
    g_auto(po_network) network = {0};
    return accepted(po_network_read("f.policy", file.body, &network, &error), &error) || is_table;
}

static bool feed_policy(const char *input, size_t size) {
    if (read_policy(input, size)) return true;
    if (size < CHECKSUM_BYTES) return false;
    g_autofree guint8 *sealed = g_memdup2(input, size);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    gsize length = CHECKSUM_BYTES;
    g_checksum_update(checksum, sealed, (gssize)(size - length));
    g_checksum_get_digest(checksum, sealed + size - length, &length);
    return read_policy(sealed, size);
}

static void sow_policies(GPtrArray *seeds) {
    enum { HALF = 1 << 29, WHOLE = 1 << 30 };
    static const uint32_t rows[][6] = {
        {1, 2, 3, 0, HALF, 0}, {1, 2, 3, 2, HALF, 0}, {4, 5, 6, 1, WHOLE, 0}};
    g_autoptr(GBytes) body = g_bytes_new_static(rows, sizeof rows);
    g_ptr_array_add(seeds, po_policy_file_write("table", "kuhn", body));

    g_auto(po_network) network = {po_lexicon_new()};
    po_lexicon_add(network.lexicon, &(po_key_form){7, .scale = 1, .powers = 1});
    network.weights = po_net_rows_new(network.lexicon->row_count);
    g_autoptr(GBytes) weights = po_network_write(network.lexicon, network.weights);
    g_ptr_array_add(seeds, po_policy_file_write("network", "kuhn", weights));
}

const fuzz_target fuzz_policies = {"policies", feed_policy, sow_policies, 2000};
