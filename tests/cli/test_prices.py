"""prices, on a game whose every effect and worth is known exactly."""
import csv
import io
import pathlib

import h5py
import pytest
from designs import cut_short

# Seat 1 wins if a d40 is at most 20 plus its strength less its rival's. A coin is 2 strength, so a
# thing of strength s changes the win share by s/40, and is worth s/2 coins.
MARKET = """
local purse = parameter("purse", 6, { low = 0, high = 9, help = "the most that a seat can pay" })
game { seats = 2, currency = "coins", hidden = false }
metric("margin", { per_seat = true, help = "strength less the rival's" })
local strength = { 0, 0 }
local wares = { { "sword", 7, 2 }, { "cape", 2, 3 }, { "boots", 4, 2 }, { "pebble", 0, 0 },
                { "curse", -5, 0 }, { "crown", 15, 0 } }
for _, ware in ipairs(wares) do
  local counts, prices = thing(ware[1], { cost = ware[3] })
  for seat = 1, 2 do
    assert(prices[seat] <= purse, "the purse is too small")
    assert(counts[seat] <= 1, "one is enough")
    strength[seat] = strength[seat] + counts[seat] * ware[2] - 2 * prices[seat]
  end
end
function play()
  local die, lead = roll(40), strength[1] - strength[2]
  if die <= 8 then own(1, "pebble") end
  if die > 38 then own(1, "pebble") own(2, "pebble") end
  record("margin", 1, lead)
  record("margin", 2, -lead)
  return die <= 20 + lead and 1 or 2
end
"""
STRENGTH = {"sword": 7, "cape": 2, "boots": 4, "pebble": 0, "curse": -5, "crown": 15}


@pytest.fixture
def market(playout):
    pathlib.Path("market.lua").write_text(MARKET)
    return "prices market.lua --seed 1"


def by_name(answer):
    return {thing["name"]: thing for thing in answer["things"]}


def covers(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


def test_effects_worths_and_verdicts_match_the_planted_ones(playout, market):
    answer = playout.json(f"{market} --games 500 --margin 0.02 --out prices.h5")
    things = by_name(answer)
    assert list(things) == list(STRENGTH) and answer["currency"] == "coins"
    for name, strength in STRENGTH.items():
        assert covers(things[name]["effect"], strength / 40)
        assert things[name]["effect"]["high"] - things[name]["effect"]["low"] < 0.1
        if name != "crown":
            assert covers(things[name]["worth"], strength / 2)
            assert things[name]["worth"]["high"] - things[name]["worth"]["low"] < 1
    assert things["pebble"]["effect"]["mean"] == things["pebble"]["worth"]["mean"] == 0
    assert things["crown"]["worth"] is None and things["crown"]["worth_above"] == 6
    assert covers(things["cape"]["effect_at_price"], -4 / 40)
    assert [thing["verdict"] for thing in things.values()] == [
        "dominant", "trap", "fair", "negligible", "harmful", "helpful"]

    # In 40 games 8 pebbles are held alone and win, and twice both seats hold one.
    observed = things["pebble"]["observed"]
    assert covers(observed["pick_rate"], 12 / 80) and covers(observed["owners_win"], 10 / 12)
    assert things["sword"]["observed"]["owners_win"] is None

    text = playout("show prices.h5").stdout
    assert "a clear gain at the price: sword (costs 2, worth 3.5" in text
    assert "Still a gain at a price of 6 coins, the most that a seat can pay: crown." in text
    assert text.index("Tested: granted free") < text.index("Observed: who owned what")
    rows = list(csv.DictReader(io.StringIO(playout("show prices.h5 --csv").stdout)))
    assert [row["name"] for row in rows] == sorted(STRENGTH, key=lambda name: -STRENGTH[name])
    with h5py.File("prices.h5") as file:
        assert set(file["tables/distributions"]["scenario"]) == set(range(1 + len(STRENGTH)))
        assert b"--grant 1=cape" in file["tables/scenarios"]["setup"][2]


def test_less_can_be_better_and_the_quantity_picks_the_seat(playout, market):
    answer = playout.json(f"{market} --games 200 --thing SWORD --seat 1 --minimize margin.2")
    (sword,) = answer["things"]
    assert sword["effect"]["mean"] == -7 and sword["worth"]["mean"] == 3.5
    answer = playout.json(f"{market} --games 200 --thing sword --of margin.2")
    assert answer["seat"] == 2 and answer["things"][0]["effect"]["mean"] == 7


def test_a_worth_beyond_the_prices_tried_is_called_so(playout, market):
    line = f"{market} --games 200 --thing curse --max-price 2 --of margin"
    assert playout.json(line)["things"][0]["worth_below"] == -2
    assert "when it comes with 2 coins, the most that was tried: curse" in playout(line).stdout


def test_a_game_that_breaks_at_a_price_limits_the_search_and_says_so(playout, market):
    line = f"{market} --games 100 --thing curse --thing cape --of margin"
    script = pathlib.Path("market.lua")
    script.write_text(MARKET.replace("  if die <= 8", '  assert(math.abs(lead) < 3 or lead % 2 == 0'
                                     ' or math.abs(lead) == 5, "odd lead")\n  if die <= 8'))
    things = by_name(playout.json(line))
    assert "odd lead" in things["curse"]["failed"] and things["curse"]["worth_below"] == 0
    assert things["cape"]["worth"]["mean"] == 1 and "failed" not in things["cape"]
    assert "The game failed at some price of curse" in playout(line).stdout
    playout.refuses(f"{market} --games 100 --thing sword", "odd lead", status=1)


def test_a_worth_at_a_threshold_is_flagged_and_claims_no_fraction(playout, market):
    line = f"{market} --games 100 --thing sword --of 'P(margin>0)'"
    (sword,) = playout.json(line)["things"]
    assert sword["worth_at_cliff"] and sword["worth"]["low"] == 3 and sword["worth"]["high"] is None
    assert "The worth of sword lies where" in playout(line).stdout


def test_a_thing_that_cannot_be_granted_is_reported_and_the_rest_are_priced(playout, market):
    line = f"{market} --games 100 --grant 1=sword --thing sword --thing cape --of margin"
    things = by_name(playout.json(line))
    assert things["sword"]["effect"] is None and "one is enough" in things["sword"]["refused"]
    assert things["cape"]["worth"]["mean"] == 1


def test_a_garnet_is_worth_one_garnet(playout):
    (garnet,) = playout.json("prices dragoneering --thing garnet --seat 3 --games 4000 --seed 1")[
        "things"]
    assert garnet["effect"]["low"] > 0 and covers(garnet["worth"], 1)


def test_without_a_currency_the_effect_is_the_exact_one_and_there_is_no_worth(playout):
    game = "dragonslayer --set mode=fight --set players=2 --set knave=false --agent descending"
    plain, granted = (playout.json(f"run {game} --exact {grant}")["values"]["win.1"]["mean"]
                      for grant in ("", "--grant 1=edge"))
    (edge,) = playout.json(f"prices {game} --seat 1 --games 200k --seed 1")["things"]
    assert edge["worth"] is None and covers(edge["effect"], granted - plain)
    assert edge["effect"]["low"] > 0


def test_refusals(playout, market):
    playout.refuses(f"prices {playout.root}/examples/pig.lua", "nothing that a seat can own")
    playout.refuses(f"{market} --thing swrod", "swrod", "sword")
    playout.refuses(f"{market} --seat 3", "no seat 3")
    playout.refuses(f"{market} --of gold", "gold")
    playout.refuses(f"{market} --shard 1/2", "shard")


def test_an_interrupted_list_resumes_to_the_same_digest(playout):
    line = "prices fantos --games 4000 --seed 5"
    cut_short(playout, line)
    assert playout.json("show cut.h5")["things"][-1]["worth"] is None
    resumed, whole = playout.json("resume cut.h5"), playout.json(f"{line} --threads 2")
    assert (resumed["digest"], resumed["things"]) == (whole["digest"], whole["things"])


def test_it_says_what_rests_on_the_charge(playout):
    def flagged(script, key):
        pathlib.Path("shop.lua").write_text(script.replace('"curse", -5, 0', '"curse", -5, 1'))
        things = playout.json("prices shop.lua --games 3000 --seed 1 --thing sword --thing cape "
                              "--thing curse --thing pebble")["things"]
        return [thing["name"] for thing in things if thing.get(key)]

    # The cape helps when free, so only its price makes it a trap. The curse is one at any price.
    assert flagged(MARKET, "rests_on_charge") == ["sword", "cape"]
    assert flagged(MARKET, "uncharged") == []
    assert flagged(MARKET.replace(" - 2 * prices[seat]", ""), "uncharged") == [
        "sword", "cape", "curse"]
