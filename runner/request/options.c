#include "runner/request/request.h"

#include "analysis/render/numbers.h"
#include "engine/play/scheduler.h"

const po_option po_shared_options[] = {
    {"game", PO_TAKES_PATH, "GAME", "a built-in game, or the path of a .lua or .so file",
     .bare = true, .required = true, .group = PO_OPTIONS_RULES},
    {"set", PO_TAKES_TEXT, "KEY=VALUE",
     "a parameter, a table (dragons=my.csv) or a cell (dragons.Lava.health=9)", .repeats = true,
     .group = PO_OPTIONS_RULES},
    {"payoff", PO_TAKES_TEXT, "METRIC",
     "the per-seat metric that seats play for, or win; default: the game's own, or else win",
     .group = PO_OPTIONS_RULES},
    {"agent", PO_TAKES_TEXT, "[SEAT=]AGENT",
     "who plays that seat, or every seat not named, as NAME:KEY=VALUE,KEY=VALUE; default: the "
     "game's best fast agent",
     .repeats = true, .group = PO_OPTIONS_SEATS},
    {"grant", PO_TAKES_TEXT, "SEAT=THING[@PRICE]",
     "the seat starts with that thing, free or at a price", .repeats = true,
     .group = PO_OPTIONS_SEATS},
    {"ban", PO_TAKES_TEXT, "SEAT=DECISION:MOVE",
     "the seat may not take that move unless it has no other", .repeats = true,
     .group = PO_OPTIONS_SEATS},
    {"games", PO_TAKES_COUNT, "N",
     "games to play, as 1000000, 1e6 or 1M; default: 1M, 10,000 with Lua, 1,000 with rollout", 1,
     PO_MOST_GAMES, .group = PO_OPTIONS_GAMES},
    {"confidence", PO_TAKES_NUMBER, "P", "of the intervals; default: 95%", 0.5, 0.999999,
     .group = PO_OPTIONS_GAMES},
    {"where", PO_TAKES_TEXT, "CONDITION",
     "count only the games that fit, as in 'win.1 and rounds<3'", .group = PO_OPTIONS_GAMES},
    {"only", PO_TAKES_NOTHING, NULL,
     "count only the wins and the metrics that other options name, which is faster",
     .group = PO_OPTIONS_ONLY},
    {"seed", PO_TAKES_COUNT, "S", "64 bits that fix all dice; default: fresh, printed and stored",
     .group = PO_OPTIONS_SEED},
    {"shard", PO_TAKES_TEXT, "K/N", "play the K-th of N parts, for merge; needs --seed and --games",
     .group = PO_OPTIONS_SHARD},
    {"threads", PO_TAKES_COUNT, "N", "default: all allowed cores", 1, PO_MAX_THREADS, .local = true,
     .group = PO_OPTIONS_MACHINE},
    {"isa", PO_TAKES_TEXT, "avx512|avx2|sse2|neon|scalar",
     "the instruction set; default: the best available", .local = true,
     .group = PO_OPTIONS_MACHINE},
    {"compile", PO_TAKES_TEXT, "auto|always|never",
     "play scripts as native code: once the C compiler is done, from the first game, or not at "
     "all; default: auto",
     .local = true, .group = PO_OPTIONS_MACHINE},
    {"out", PO_TAKES_PATH, "FILE.h5", "save the result, and checkpoints on the way", .local = true,
     .group = PO_OPTIONS_SAVING},
    {"report", PO_TAKES_PATH, "FILE.html", "write the result as one self-contained page",
     .local = true, .group = PO_OPTIONS_SAVING},
    {"title", PO_TAKES_TEXT, "TEXT", "the heading of the result", .group = PO_OPTIONS_SAVING},
    {"force", PO_TAKES_NOTHING, NULL, "replace existing files", .local = true,
     .group = PO_OPTIONS_SAVING},
    {"checkpoint", PO_TAKES_NUMBER, "SECONDS", "between checkpoints; default: 30", 0, 1e9,
     .local = true, .group = PO_OPTIONS_SAVING},
    {"json", PO_TAKES_NOTHING, NULL, "print JSON", .local = true, .group = PO_OPTIONS_PRINTING},
    {"csv", PO_TAKES_NOTHING, NULL, "print the main table as CSV", .local = true,
     .group = PO_OPTIONS_PRINTING},
    {"sheet", PO_TAKES_TEXT, "NAME", "print that table as CSV", .local = true,
     .group = PO_OPTIONS_PRINTING},
    {"all", PO_TAKES_NOTHING, NULL, "print the detailed tables too, and every row", .local = true,
     .group = PO_OPTIONS_PRINTING},
    {"quiet", PO_TAKES_NOTHING, NULL,
     "no progress and no summary; errors, JSON and CSV still appear", .local = true,
     .group = PO_OPTIONS_PRINTING},
    {0},
};

po_status po_option_check(const po_option *option, const char *value, po_error *error) {
    uint64_t count = 0;
    double number = 0;
    if (option->kind == PO_TAKES_COUNT && option->high == 0 && !po_parse_count(value, &count))
        return PO_REFUSE(error,
                         "--%s must be a whole number from 0 to 18446744073709551615, not '%s'",
                         option->name, value);
    if (option->kind == PO_TAKES_COUNT && option->high != 0 &&
        (!po_parse_count(value, &count) || count < (uint64_t)option->low ||
         count > (uint64_t)option->high))
        return PO_REFUSE(error, "--%s must be a whole number from %s to %s, not '%s'", option->name,
                         po_say_integer((int64_t)option->low).text,
                         po_say_integer((int64_t)option->high).text, value);
    if (option->kind == PO_TAKES_NUMBER &&
        (!po_parse_number(value, &number) || number < option->low || number > option->high))
        return PO_REFUSE(error, "--%s must be a number from %.15g to %.15g, not '%s'%s",
                         option->name, option->low, option->high, value,
                         option->high <= 1 && number / 100 >= option->low &&
                                 number / 100 <= option->high && number > option->high
                             ? "; write a percentage with its %"
                             : "");
    if (option->kind != PO_TAKES_NOTHING && !*value)
        return PO_REFUSE(error, "%s%s is empty", option->bare ? "" : "--",
                         option->bare ? option->value : option->name);
    return PO_OK;
}
