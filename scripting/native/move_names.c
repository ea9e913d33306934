/* The names of the moves that a compiled game has listed. */
#include "scripting/native/play.h"

#include "scripting/host.h"

const char *po_native_name_move(const po_batch *batch, int place, po_spare_name *spare) {
    const po_lua_match *match = batch->worker;
    if (match->held_by != PO_LUA_NATIVE) return po_lua_name_move(batch, place, spare);
    if (!match->question.moves) return NULL;
    const rt_game *g = match->native.game;
    rt_value move = rt_table_at(g->moves)->items[place];
    if (rt_is_table(move))
        move = rt_table_get(rt_table_at(move), rt_text_word("name", strlen("name")));
    rt_number number;
    if (rt_is_text(move)) {
        rt_text_view text;
        rt_view_text(&g->machine, move, &text);
        if (text.bytes != (const char *)&text.held) return text.bytes;
        (void)snprintf(spare->text, sizeof spare->text, "%s", text.bytes);
    } else if (rt_read_number(move, &number) && number.whole) {
        (void)snprintf(spare->text, sizeof spare->text, "%lld", (long long)number.integer);
    } else {
        return NULL;
    }
    return spare->text;
}
