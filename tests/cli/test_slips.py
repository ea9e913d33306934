"""A script's likely slip is named with its line, and sums do not drift."""
import pathlib

import pytest

EITHER_WAY = pytest.mark.parametrize("how", ["--compile never", "--compile always"])


def script(text):
    pathlib.Path("game.lua").write_text(text)
    return "game.lua"


def means(answer):
    return {name: value["mean"] for name, value in answer["values"].items()}


@EITHER_WAY
@pytest.mark.parametrize("games", ["--games 20", "--exact"])
def test_a_counter_rounds_its_sum(playout, how, games):
    game = script("""counter("gold", { step = 0.1 }) counter("time", { step = 0.01 })
        counter("debt", { step = 5, per_seat = true })
        function play()
          for i = 1, 20 do add("gold", 0.25) add("debt", 1, -1) add("debt", 2, 2) end
          for i = 1, 300 do add("time", 1 / 300) end
          add("debt", 2, 2)
          return roll(2)
        end""")
    found = means(playout.json(f"run {game} {games} {how}"))
    assert [found[name] for name in ("gold", "time", "debt.1", "debt.2")] == pytest.approx(
        [5, 1, -20, 40])


@EITHER_WAY
@pytest.mark.parametrize("position", ["", "position(i)"])
def test_games_that_differ_only_in_a_remainder_stay_apart(playout, how, position):
    game = script(f"""counter("gold", {{ step = 0.1 }})
        function play()
          for i = 1, 4 do {position} if chance(0.5) then add("gold", 0.04) end end
        end""")
    rounded = (4 * 0 + 6 * 0.1 + 4 * 0.1 + 1 * 0.2) / 16  # of 0.04, 0.08, 0.12 and 0.16
    assert means(playout.json(f"run {game} --exact {how}"))["gold"] == pytest.approx(rounded)


@pytest.mark.parametrize("call", [
    "return best{ 1, nan }", "chance(nan)", "roll(nan)", "pick({ 1, 2 }, { 1, nan })",
    "add('n', nan)", "record('m', nan)", "end_round{ 1, nan }", "finish(nan)", "finish{ nan }",
    "range(1, nan)", "math.random(nan)"])
def test_nan_is_an_error(playout, call):
    game = script("game{ round = 'turn' } counter('n', { step = 0.1 }) metric('m')\n"
                  f"function play() local nan = 0 / 0\n{call}\nend")
    playout.refuses(f"run {game} --games 1", "game.lua:3:", status=1)


def test_nan_is_an_error_in_compiled_code(playout):
    game = script("function play()\nreturn best{ 1, (roll(2) - 1) / (roll(1) - 1) }\nend")
    playout.refuses(f"run {game} --games 50 --compile always", "game.lua:2:", "NaN", status=1)
