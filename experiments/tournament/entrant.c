#include "experiments/tournament/tournament.h"

#include "engine/agent_spec.h"
#include <string.h>

static const char PLACEHOLDER[] = "SEAT";

static void clear_entrant(void *item) {
    po_entrant *entrant = item;
    g_free(entrant->name);
    g_free(entrant->agent);
    json_decref(entrant->grants);
    json_decref(entrant->settings);
}

static bool holds_only_text(const po_entrant *entrant) {
    bool text = (!entrant->grants || json_is_array(entrant->grants)) &&
                (!entrant->settings || json_is_object(entrant->settings));
    for (size_t i = 0; i < json_array_size(entrant->grants); i++)
        text &= json_is_string(json_array_get(entrant->grants, i));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(entrant->settings, key, value) text &= json_is_string(value);
    return text;
}

static po_status read_object(const char *text, po_entrant *entrant, po_error *error) {
    json_error_t cause;
    const char *name = NULL, *agent = NULL;
    json_auto_t *object = json_loads(text, JSON_REJECT_DUPLICATES, &cause);
    if (!object ||
        json_unpack_ex(object, &cause, JSON_STRICT, "{s?s s?s s?O s?O}", "name", &name, "agent",
                       &agent, "grant", &entrant->grants, "set", &entrant->settings) != 0)
        return PO_REFUSE(error, "cannot read the entrant %s: %s", text, cause.text);
    entrant->name = g_strdup(name);
    entrant->agent = g_strdup(agent);
    if (holds_only_text(entrant)) return PO_OK;
    return PO_REFUSE(
        error, "in the entrant %s, grant must be a list of texts and set a map of texts", text);
}

static po_status read_entrant(const char *text, po_entrant *entrant, po_error *error) {
    if (*text == '{') return read_object(text, entrant, error);
    const size_t label = po_agent_label_length(text);
    entrant->name = label ? g_strstrip(g_strndup(text, label - 1)) : NULL;
    entrant->agent = g_strdup(text + label);
    return PO_OK;
}

static bool is_taken(const GArray *entrants, const char *name) {
    PO_FOR_ITEMS (po_entrant, other, entrants)
        if (g_strcmp0(other->name, name) == 0) return true;
    return false;
}

/* The same agent may enter twice, as a check on the method. */
static char *unused_name(const GArray *entrants, const po_entrant *entrant) {
    g_autofree char *plain = po_entrant_describe(entrant);
    char *name = g_strdup(plain);
    for (int number = 2; is_taken(entrants, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s #%d", plain, number);
    }
    return name;
}

po_status po_entrants_read(const po_request *request, GArray **entrants, po_error *error) {
    g_autoptr(GArray) all = g_array_new(false, true, sizeof(po_entrant));
    g_array_set_clear_func(all, clear_entrant);
    for (int i = 0; i < po_given(request, "entrants"); i++) {
        g_array_set_size(all, (unsigned)i + 1);
        po_entrant *entrant = &g_array_index(all, po_entrant, i);
        PO_TRY(read_entrant(po_given_item(request, "entrants", i), entrant, error));
        g_autofree char *name = g_steal_pointer(&entrant->name);
        if (name && is_taken(all, name))
            return PO_REFUSE(error, "two entrants are called '%s'", name);
        entrant->name = name && *name ? g_strdup(name) : unused_name(all, entrant);
    }
    *entrants = g_steal_pointer(&all);
    return PO_OK;
}

po_status po_entrant_check(const po_entrant *entrant, const po_schema *schema, po_error *error) {
    const po_layout *layout = &schema->layout;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(entrant->settings, key, value) {
        g_auto(GStrv) keys = g_strsplit(key, "/", -1);
        int count = (int)g_strv_length(keys);
        if (count != 1 && count != layout->seats)
            return PO_REFUSE(error, "entrant %s sets '%s', which is %d keys for %d seats",
                             entrant->name, key, count, layout->seats);
        if (count < layout->seats && po_seats_compete(schema) && !strstr(key, PLACEHOLDER))
            return PO_REFUSE(
                error,
                "entrant %s sets '%s', which would change the game for its rivals too; put "
                "SEAT where the key has the seat's number, or give a key for each seat as a/b",
                entrant->name, key);
    }
    return PO_OK;
}

po_status po_entrant_seat(const po_entrant *entrant, int seat, po_setup *setup, po_error *error) {
    po_setup_seat(setup, seat, entrant->agent);
    g_autofree char *number = g_strdup_printf("%d", seat + 1);
    for (size_t i = 0; i < json_array_size(entrant->grants); i++) {
        g_autofree char *grant =
            g_strconcat(number, "=", json_string_value(json_array_get(entrant->grants, i)), NULL);
        PO_TRY(po_setup_read_grant(setup, grant, error));
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(entrant->settings, key, value) {
        g_auto(GStrv) keys = g_strsplit(key, "/", -1);
        g_autoptr(GString) own = g_string_new(keys[keys[1] ? seat : 0]);
        g_string_replace(own, PLACEHOLDER, number, 0);
        po_setup_set(setup, g_strstrip(own->str), json_string_value(value));
    }
    return PO_OK;
}

char *po_entrant_describe(const po_entrant *entrant) {
    GString *text = g_string_new(entrant->agent ? entrant->agent : "the default agent");
    const char *joint = " with ", *key = NULL;
    for (size_t i = 0; i < json_array_size(entrant->grants); i++, joint = ", ")
        g_string_append_printf(text, "%s%s", joint,
                               json_string_value(json_array_get(entrant->grants, i)));
    json_t *value = NULL;
    json_object_foreach(entrant->settings, key, value) {
        g_string_append_printf(text, "%s%s=%s", joint, key, json_string_value(value));
        joint = ", ";
    }
    return g_string_free(text, false);
}
