"""The pieces of random programs.

A name tells its type, and is always declared at the top, so any statement may use it, shadow it or
capture it. `$KIND` stands for a random piece of that kind, and `#N` for a number that no other
piece has. A piece that begins with marks is used only where all of them are allowed:

    R  it has reals                            G  only the rules may do it
    W  it changes a table                      H  only with hidden = true
    F  it calls f, which may call g            K  it calls g, which calls neither
    E  it is likely to be an error             O  it has metatables, which change the code
    B  it is beyond simple code
"""
import re
import textwrap


def lines(text: str) -> list[str]:
    """A line that is indented further continues the one above."""
    return re.sub(r"\n +", " ", textwrap.dedent(text)).strip().splitlines()


NAMES = {
    "i": ["a", "b", "c"], "s": ["s", "u"], "l": ["l", "m"], "d": ["d", "e"], "x": ["x", "y"],
    "p": ["p"], "v": ["v", "w"],
}

# What is left when a piece may grow no deeper.
LEAVES = {
    "int": ["$i", "$i", "$i", "$small", "$constant", "roll(6)"],
    "small": ["0", "1", "2", "3", "4"],
    "constant": ["7", "127", "128", "129", "255", "256", "1000", "65535", "65536", "70001", "(-1)",
                 "(-128)", "(-65537)", "B: math.maxinteger", "B: 2305843009213693951",
                 "B: (-2305843009213693952)", "B: 9007199254740993", "B: math.mininteger"],
    "real": ["$x", "$x", "0.5", "2.0", "(-0.0)", "0.1", "(-7.25)", "1e15", "1e-40", "1e300",
             "math.pi"],
    "text": ["$s", "$s", "$key", '""', '"12"', '"Ace of Cups"', r'"a\0b"', r'"\xff\"\n"', '"é"'],
    "key": ['"hp"', '"gold"', '"a"', '"seven77"', '"eight888"', '"strength"', '"seat"', '"n"',
            '"a_name_of_more_than_forty_letters_and_digits"'],
    "field": ["hp", "gold", "a", "strength", "seat", "n",
              "a_name_of_more_than_forty_letters_and_digits"],
    "bool": ["p", "true", "false"],
    "list": ["$l", "$l", "$l", "{3, 1, 2}", "{}"],
    "dict": ["$d", "$d", "$d", "{hp = 3, gold = 1}", "{}"],
    "any": ["$v", "$int", "$text", "$l", "$d", "nil", "false", "R: $real"],
    "statement": ["note($any)", "$i = $int % 1009"],
    "compare": ["<", "<=", ">", ">=", "==", "~="],
    "dice": ['"4d6kh3"', '"d6!"', '"2d20kl1 - d4"', '"d8+1"'],
    "object": ["Vec.new($i)", "Sub.new($small)", "origin"],
    "seat": ["1", "2", "3", "roll(3)"],
    "pattern": ['"%a+"', '"%d"', '"."', '"(.)(.)"', '"()a"', '"^%u"', '"[^e]*"', '"%s"'],
    "view": ["{a = a, s = s, l = l, m = m, d = d, e = e, v = v, cards = cards, f = f, seat2 = 2}",
             "{a = $int, s = $text, l = l, m = l, d = d, e = cards[1], v = {f, l}, cards = cards}"],
    **NAMES,
}

BRANCHES = {
    "int": lines('''
        ($int + $int)
        ($int - $int)
        ($int * $small)
        ($int % 97 * $i)
        B: ($int * $int)
        ($int // ($int % 5 + 1))
        ($int % ($int % 5 + 2))
        B: ($int // -3)
        B: ($int % -4)
        (- $int)
        (~$int)
        ($int & $int)
        ($int | $int)
        ($int ~ $int)
        (1 << $int % 9)
        ($int % 99 << $small)
        ($int % 999 >> $small)
        B: ($int << $int % 140 - 70)
        B: ($int >> $small)
        ($bool and $int or $int)
        #$l
        #$text
        ($text):len()
        #$list
        (($list)[$small] or $int)
        ($l[$int] or 0)
        ($d.$field or $int)
        (($dict)[$key] or 0)
        math.min($int, $int)
        math.max($int, $int)
        math.max($int, table.unpack($list))
        math.abs($int)
        math.floor($int)
        math.fmod($int, 7)
        R: whole($real)
        (tonumber($text) or 0)
        (($text):byte($small) or 0)
        (string.find($text, $pattern) or 0)
        select("#", $values)
        (select(-1, $int, $int))
        sum($int, $int, $int, $int, $int, $int)
        sum(table.unpack($list))
        (pair($int))
        tick()
        (utf8.len($text) or 0)
        rawlen($list)
        (rawget($dict, $key) or 0)
        require("helper").twice($int % 99)
        O: ($object).n
        O: ($object):plus($int % 99)
        O: ($object)($int % 99, $values)
        O: #$object
        F: f($int, $int)
        K: (g($int))
        (function(a, ...) return $int + select("#", ...) end)($int, $values)
        cards[roll(3)].power
        (cards[$small + 1] or {cost = 9}).cost
        ({4, 5, {6}})[roll(2)]
        ({hp = 2, gold = 3})[pick{"hp", "gold"}]
        roll($int % 20 + 1)
        roll("2d6+1")
        roll($dice)
        roll(100000)
        math.random(10)
        math.random(-3, $small)
        (pick{$int, $int, 3})
        (pick({1, 2, 3}, {$small, 1, 2}))
        W: (#$l > 9 and 0 or table.remove($l) or 1)
        W: (#l > 0 and draw(l) or 0)
        G: (ask($seat, "number", $view, range(1, 200)))
        G: select(2, ask($seat, "number", $view, {5, $int, 5, "x"}))
    '''),
    "real": lines('''
        ($real + $number)
        ($number - $real)
        ($real * $number)
        ($number / $number)
        ($real // $number)
        ($number % $real)
        ($number ^ $small)
        (2 ^ $number)
        (- $real)
        ($int + 0.0)
        B: ("1.5" + $int)
        math.sqrt($number)
        math.abs($real)
        math.exp($number)
        math.log($number)
        math.log($number, 2)
        math.sin($number)
        math.atan($number, $number)
        math.fmod($real, $real)
        math.min($real, $number)
        math.max($number, $real, $real)
        select(2, math.modf($real))
        math.random()
        math.huge
    '''),
    "number": ["$int", "R: $real"],
    "text": lines('''
        ($text .. $text)
        ($int .. $text)
        ($text .. ":" .. $int .. $key)
        R: ($text .. whole($real) / 4)
        ($text):sub($int % 9 - 4)
        string.sub($text, $small, $int % 9 - 4)
        ($text):upper()
        ($text):lower():reverse()
        ($text):rep($small, "-")
        string.char(97 + $int % 26)
        ("%d/%5s"):format($int, $key)
        string.format("%s %q", $list, $text)
        R: ("%.3f"):format(whole($real) / 7)
        tostring($int)
        tostring($dict)
        type($any)
        utf8.char(200 + $int % 9000)
        O: ($text .. $object .. $int)
        O: tostring($object)
        (math.type($any) or "no")
        table.concat($list)
        table.concat($list, ", ")
        table.concat({$text, $int, $text}, $key, 2)
        (short($text):match($pattern) or "") .. ""
        (short($text):gsub($pattern, "%0%0"))
        (short($text):gsub("%a", {a = $text, e = false}))
        (short($text):gsub("(.)(.?)", function(s, u) return $text end, 2))
        (short($text):gsub("(.)(.)(.)", function(s, u, v) return v .. u .. s end))
        cards[roll(3)].name
        ($bool and $text or $text)
        G: ask($seat, "named", $view)
        G: ask($seat, "named", $view, {"pass", $bool and "raise" or {name = "fold"}})
    '''),
    "bool": lines('''
        ($int $compare $int)
        ($int $compare $constant)
        ($small $compare $int)
        R: ($number $compare $number)
        R: ($number $compare 2.0)
        B: ($text < $text)
        B: ($text >= $text)
        ($any == $any)
        ($any ~= $key)
        ($l == $list)
        (not $any)
        ($bool and $bool)
        ($bool or $bool)
        (not ($bool and not $bool or $bool))
        ($d[$key] == nil)
        (roll(2) == 1)
        R: chance(0.3)
        math.ult($int, $int)
        (next($dict) == nil)
        O: ($object $compare $object)
        O: ($small < $object)
        O: rawequal($object, $object)
    '''),
    "list": lines('''
        {$int, $int}
        {$int, pair($int)}
        {pair($int), (pair($int))}
        {$int, table.unpack($l, 1, math.min(#l, #m, 3))}
        {[2] = $int, [1] = $int}
        {[1] = $int, $int, $int}
        {($text):byte(1, 3)}
        range($small, $int % 8)
        copy($list)
        roll_pool("3d6")
        best($list)
        ($bool and $list or $list)
        H: shuffle(copy($list))
        list_of($int, $int, $int, $int, $int)
    '''),
    "dict": lines('''
        {$field = $int, $field = $int}
        {[$key] = $int, hp = $int}
        {[$text] = $int}
        {$int, [$int] = $int, [$bool] = $int, $field = $int}
        B: {[$int % 9 / 2] = $int, $int}
        copy($dict)
        O: setmetatable(copy($dict), {__index = {hp = 5, gold = $int}})
        O: setmetatable({}, {__index = function(_, k) note(k); return tick() end})
        O: setmetatable({}, {__newindex = function(t, k, v) note(k); rawset(t, k, v) end})
        ($bool and $dict or $dict)
    '''),
    "object": lines('''
        Vec.new($int % 99)
        ($object + $object)
        ($object - $small)
        ($i * $object)
        (- $object)
        ($object << 2)
        copy($object)
        math.max($object, $object)
    '''),
    "any": lines('''
        O: $object
        $int
        $text
        $bool
        $list
        $dict
        R: $real
        ($any or $any)
        ($any and $any)
        {$any, {$any}}
        $d[$any or 0]
        cards[roll(3)]
        cards[roll(3)].tag
        (function() return $values end)()
        E: ($any + $any)
        E: ($any).hp
        E: ($any)()
        E: ($any .. $any)
        E: ($any < $any)
        E: #$any
        E: assert($any, "it is false")
        E: no_such_name
        E: cards[1].no_such_column
    '''),
    "values": ["$any", "$any, $any", "$any, nil, $any, $any, $any", "pair($int)", "nothing()",
               "$any, table.unpack($list)", "pick{$text, $int}", "($text):find('a')"],
    "block": ["$statement", "$statement\n$statement", "$statement\n$statement\n$statement"],
    "statement": lines('''
        note($values)
        note($int)
        note($text)
        R: note($real)
        $i = $int % 1009
        B: $i = $int
        $s = short($text)
        R: $x = $real
        $l = $list
        $d = $dict
        p = $bool
        $v = $any
        $i, $i = $i, $int % 50
        $l, $l, $v = $l, $list
        a, v, w = pair($int % 1009)
        local $i = $int % 1009
        local $i, $s, $v = $int % 1009, short($text)
        local $l, $d = $list, $dict
        local $v, $v
        local $v, $v, $v = $values
        R: local $x = $real
        do local k <const> = $constant; local z <close> = nil; note(k + $int) end
        W: if #l < 12 then l[#l + 1] = $i end
        W: if #m < 12 then table.insert(m, $int % 1009) end
        W: if #l < 12 then table.insert(l, roll(#l + 1), $int % 1009) end
        W: if #m > 0 then note(table.remove(m, roll(#m))) end
        W: if #l > 0 then l[roll(#l)], l[1] = l[1], $i end
        W: if #m > 0 then m[#m] = nil end
        W: table.sort($l)
        W: table.sort($l, function(a, b) note(a, b); return a % 3 > b % 3 end)
        do local t = copy($list); table.sort(t, function(a, b) return $bool end); note(t) end
        do local t = {$text, $text, $text}; table.sort(t); note(t) end
        W: $d.$field = $int % 1009
        W: $d[short($text)] = $int % 1009
        W: $d[$int] = $int % 1009
        W: $d[$key] = nil
        W: d.hp, e[$key], a = a, $i, $int % 1009
        do local t = {hp = 1, {2}}; $block; t.hp = t.hp + $i; t[1][1] = t[1][1] + 1; note(t) end
        do local t = {}; for k = 1, roll(80) do t["k" .. k * $i] = k end; note(t) end
        do local t = {}; for k = roll(90), 1, -1 do t[k] = k end; note(#t, t[$small]) end
        do local t = {[l] = 1, [d] = 2, [sum] = 3}; note(t[$l], t[$d], t[sum]) end
        do local t = table.pack($values); note(t.n, table.unpack(t, 1, t.n)) end
        do local t = {n = $int}; function t:plus(k) return self.n + k end; note(t:plus($int)) end
        if $bool then $block end
        if $any then $block else $block end
        if $bool then $block elseif $bool then $block else $block end
        do $block end
        for $i = 1, $small do $block end
        for $i = $int % 5, 0, -2 do $block; if $bool then break end end
        B: for $x = 0.5, $small, 0.75 do $block end
        R: for $i = $small, 2.5 do $block end
        for _, $i in ipairs(few($list)) do $block end
        for $i, $i in ipairs{5, 7} do $block end
        for k, way in ipairs{{1, 0}, {0, 1}} do $i = (way[1] * k + $int) % 1009; $block end
        for _, way in ipairs{{1}, {2}} do way[1] = way[1] + $i; note(way) end
        for _, way in pairs{east = {1}, west = {2}} do $l = way; $block end
        for $v, $i in pairs(few($dict)) do $block end
        for k, n, z in pairs($dict) do note(k, n, z) end
        W: for k in pairs(d) do note(k); d[$key] = roll(2) == 1 and 1 or nil; d[k] = nil end
        do local each = $bool and pairs or ipairs; for k, n in each($list) do note(k, n) end end
        for $i, $v in up_to($small) do $block end
        for $v, $v in short($text):sub(1, 4):gmatch($pattern) do $block end
        do local k = 0; while k < 3 and $bool do k = k + 1; $block end end
        do local k = 0; repeat k = k + 1; local $i = k; $block until k > 2 or $bool end
        for k = 1, 3 do if $bool then goto next#N end; do $block end; ::next#N:: end
        do local k = 0; ::again#N:: local $i = k; k = k + 1; $block;
          if k < 3 then goto again#N end end
        do for k = 1, 2 do for j = 1, 2 do $block;
          if $bool then goto out#N end end end ::out#N:: end
        do local t = {}; for $i = 1, 3 do $statement; t[#t + 1] = function() $block;
          return a, b, c end end; note(t[1]()); note(t[3]()); note(t[1]()) end
        F: local f = function($i, $i) $f_body end
        F: f = function($i, ...) local $v, $v = ...; $f_body end
        K: local function g($i) $g_body end
        K: g = function($i, $v, _, _, $v, $v) $g_body end
        do local function down(k) if k == 0 then return $int end; $statement;
          return 1 + down(k - 1) end; note(down($small)) end
        do local function loop(k, ...) if k == 0 then return ... end;
          return loop(k - 1, $any, ...) end; note(loop($small)) end
        do local call = pick{math.min, math.max, sum, list_of, select};
          note(call(1, $int, $int)) end
        do local function h(a, l) $block; return a + #l, $any end; note(h($int % 99, $list));
          $i = h($i % 99, $l) % 1009 end
        do local function h(k, j) if $bool then return $any end; return (j or 1) + k end;
          note(h($int), h($int, $int)) end
        do local k, t = $int % 99, $l; local function h() $statement; return k + #t end;
          for _ = 1, 2 do note(h()) end end
        do local k = $i; for _ = 1, 3 do $statement; note(type(k) == "number" and k + 1);
          k = $any end end
        do local k = 1; local function h() k = $any end; note(k + 1); h();
          note(type(k) == "number" and k + 1) end
        E: do local k = 1; for _ = 1, 3 do note(k + 1); k = roll(4) == 1 and $any or 2 end end
        E: do local function h(t) return t.hp end; note(h($d), h($any)) end
        E: do local function h(k) if $bool then return k end end; note(h($int) + 1) end
        for k, n in next, $dict do note(k, n) end
        for k, n in utf8.codes("añ€" .. $int) do note(k, n) end
        O: do local t = {$object, $object, $object}; table.sort(t); note(t) end
        O: do local t = Vec.new(1); $block; t.n = t.n + $i; note(t, getmetatable(t) == Vec) end
        G: note(ask($seat, "order", $view, {budget = $int % 9, troops = {high = {$small, 3}}}))
        say("%s", $any); print($any)
        G: add("total", $int % 100)
        G: add("each", $seat, $bool)
        GR: add("fine", whole($real) % 100 / 8)
        G: record("kind", $bool and "hit" or "miss")
        G: own($seat, "sword")
        G: cast($seat, pick{"wolf", "lamb"} .. "")
        G: end_round{$int % 9, $i % 5, 2}
        G: position($int, $l)
        G: note(ask($seat, "number", $view, {l, d, cards[2], $text}))
        GH: note(ask_all("number", function(k) if $bool then return $view, range(k, 9) end end))
        GH: note(ask_all("named", function(k) return $view end))
        G: if roll(9) == 1 then record("hash", hash);
          finish(pick{1, "wolf", "capped", {2, 3}} or 1) end
        E: if roll(3) == 1 then error($text) end
        E: if roll(3) == 1 then cards[1].power = $int end
        E: for k = 1, $list do break end
        E: $d[$any] = 1
    '''),
    "f_body": ["$block; return $int % 1009", "$block; return sum($int % 1009)",
               "if $bool then return $int % 1009 end; $block; return 1"],
    "g_body": ["$block; return $int % 1009, $values"],
}
