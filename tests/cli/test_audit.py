"""The audit of games with one planted flaw each, and of their sound twins."""
import html
import pathlib
import re
import shlex

import pytest

from designs import GAMES, covers, cut_short

REGATTA = f"audit {GAMES / 'regatta.lua'} --seed 1 --threads 1 --compile always"
SMALL = ("audit dragonslayer --set mode=fight --set players=2 --set knave=false --set dice=4/6 "
         "--seed 1 --games 300")

# Seat 1 wins `chance` times in 1,000. A third seat never wins.
COIN = """
local players = parameter("table", 2, {{ low = 2, high = {most} }})
game {{ seats = players }}
function play()
  if players == 3 then return roll(2) end
  return roll(1000) <= {chance} and 1 or 2
end
"""

# Each seat picks low or high, and adds a die.
PICK = """
game {{ seats = 2, hidden = false }}
decision("pick", {{ moves = {{ "low", "high" }} }})
function play()
  local totals = {{}}
  for seat = 1, 2 do
    position(seat, totals)
    totals[seat] = (ask(seat, "pick", {{}}) == "high" and 2 or 0) + roll(4)
  end
  return best(totals)
end
agent("timid", "always low", function() return function() return "low" end end)
agent("bold", "goes for it", function() return function() return "{bold}" end end)
"""

# Rock, paper, scissors, in which three of the five moves are rock.
HANDS = """
local hands = { rock = 0, stone = 0, pebble = 0, paper = 1, scissors = 2 }
game { seats = 2 }
decision("hand", { moves = { "rock", "stone", "pebble", "paper", "scissors" } })
function play()
  local lead = (hands[ask(1, "hand", {})] - hands[ask(2, "hand", {})]) % 3
  return lead == 0 and { 1, 2 } or lead
end
agent("rock", "always rock", function() return function() return "rock" end end)
agent("paper", "always paper", function() return function() return "paper" end end)
"""

# Work earns coins, a crown takes four, and the most crowns win. Nothing has a help text.
CROWNS = """
local die_sides = parameter("die_sides", 3, { low = 2, high = 6 })
game { seats = 2 }
decision("day_job", { moves = { "farm", "fish", "Crown" } })
function play()
  local coins, crowns = { 0, 0 }, { 0, 0 }
  for _ = 1, 6 do
    for seat = 1, 2 do
      local moves = { "farm", "fish", coins[seat] >= 4 and "Crown" or nil }
      if ask(seat, "day_job", {}, moves) == "Crown" then
        coins[seat], crowns[seat] = coins[seat] - 4, crowns[seat] + 1
      else
        coins[seat] = coins[seat] + roll(die_sides)
      end
    end
  end
  return best(crowns)
end
agent("eager_heir", "", function()
  return function(_, _, moves) return moves[3] or moves[1] end
end)
"""

# Alone against a die: a win takes the right guess, and then one chance in `odds`.
GUESS = """
game {{ seats = 1, hidden = false }}
decision("guess", {{ moves = {{ "a", "b", "c", "d" }} }})
function play()
  local is_right = ask(1, "guess", {{}}) == "a" or {forgiving}
  return is_right and roll({odds}) == 1 and 1 or nil
end
"""

# Too large to solve. Only the agent can work out the password, but it hedges in half of its games.
HABIT = """
game { seats = 1 }
decision("password", "say it")
decision("bet", { moves = { "hedge", "raise", "fold" } })
function play()
  local riddle = roll(30000)
  if ask(1, "password", { riddle = riddle }, range(0, 96)) ~= riddle % 97 then return false end
  return ask(1, "bet", {}) ~= "hedge"
end
agent("keeper", "", function()
  return function(decision, see, moves)
    if decision == "password" then return see.riddle % 97 end
    return chance(0.5) and moves[1] or "raise"
  end
end)
"""

CREW = """
local crew = parameter("crew_size", 2, { low = 2, high = 3, assumed = true })
game { seats = crew, contest = "together", hidden = false }
decision("effort", "how hard to pull")
function play() return ask(1, "effort", {}, range(1, 40)) >= roll(80) end
"""


def alarms(answer):
    return {alarm["kind"]: alarm["about"] for alarm in answer["alarms"]}


def write(name, text):
    pathlib.Path(name).write_text(text)
    return name


def test_a_small_game_is_solved_and_the_review_is_stored_and_resumed(playout):
    answer = playout.json(f"{SMALL} --out whole.h5")
    assert answer["agent"] == "optimal" and answer["false_alarm_rate"] == 0.05
    ratings = [rung["rating"]["mean"] for rung in answer["ladder"]]
    assert ratings == sorted(ratings)
    assert {"random", "cover", "optimal"} <= {rung["agent"] for rung in answer["ladder"]}
    assert [table["players"] for table in answer["seats"]] == [2, 3]
    shown = " ".join(playout("show whole.h5").stdout.split())
    assert "Alarms" in shown and "playout solve dragonslayer --set mode=fight" in shown
    assert all(finding in shown for finding in answer["findings"])

    cut_short(playout, SMALL)
    resumed = playout.json("resume cut.h5")
    assert (resumed["digest"], resumed["findings"]) == (answer["digest"], answer["findings"])
    playout.refuses(f"{SMALL} --agent cover", "playout audit GAME AGENT")
    playout.refuses(f"{SMALL} covr", "cover")


@pytest.mark.plain_build
@pytest.mark.parametrize("flaw, games, expected", [
    ("edge", 400, {"seats": "2"}),
    ("dead", 2000, {"dead": "Anchor"}),
    ("snowball", 400, {"leader": None}),
    ("luck", 400, {"luck": None}),
    ("stall", 400, {"stall": None}),
    ("none", 2000, {}),
])
def test_each_planted_flaw_raises_its_alarm_and_no_other(playout, flaw, games, expected):
    assert alarms(playout.json(f"{REGATTA} --set flaw={flaw} --games {games}")) == expected


@pytest.mark.plain_build
def test_a_dominant_card_comes_first_with_its_note_picture_and_command(playout):
    answer = playout.json(f"{REGATTA} --set flaw=dominant --games 400 --report page.html")
    first = answer["alarms"][0]
    assert (first["kind"], first["about"]) == ("dominant", "Engine")
    assert "<b>loud</b> but fast" in answer["findings"][0]
    page = pathlib.Path("page.html").read_text(encoding="utf-8")
    card = page.split('id="finding1"')[1].split("</article>")[0]
    assert "<b>loud" not in page and "&lt;b&gt;loud" in card and "<svg" in card
    assert "--move move:Engine" in card
    deeper = playout.json(shlex.join(shlex.split(first["command"])[1:]) + " --games 200 --seed 2")
    assert [move["verdict"] for move in deeper["moves"]] == ["must-have"]


@pytest.mark.plain_build
def test_a_game_too_large_to_solve_gets_a_learned_player(playout):
    rules = (GAMES / "regatta.lua").read_text().replace("hidden = false, ", "")
    line = f"audit {write('secret.lua', rules)} --set flaw=dominant --seed 1 --games 400"
    answer = playout.json(f"{line} --save best.policy")
    assert answer["agent"] == "best.policy" and alarms(answer)["dominant"] == "Engine"
    playout("run secret.lua --set flaw=dominant --agent best.policy --games 10")


@pytest.mark.plain_build
def test_a_dominant_strategy_is_an_alarm(playout):
    def found(bold):
        write("pick.lua", PICK.format(bold=bold))
        return playout.json("audit pick.lua --seed 1 --games 2000")

    answer = found("high")
    assert alarms(answer)["strategy"] == "bold"
    assert any("“bold” dominates. How it plays: goes for it." in finding
               for finding in answer["findings"])
    assert "strategy" not in alarms(found("low"))


@pytest.mark.plain_build
def test_a_strategy_with_a_counter_does_not_dominate(playout):
    """Paper beats rock and random, and ties with the equilibrium; but scissors beat it."""
    write("hands.lua", HANDS)
    answer = playout.json("audit hands.lua --seed 1 --games 4000")
    rungs = {rung["agent"]: rung for rung in answer["ladder"]}
    assert rungs["paper"]["against_random"]["low"] > 0.55
    assert "strategy" not in alarms(answer)


@pytest.mark.plain_build
def test_the_usual_move_does_not_dominate_if_the_other_is_needed_too(playout):
    pig = playout.root / "examples" / "pig.lua"
    answer = playout.json(f"audit {pig} --seed 1 --games 200")
    moves = {move["move"]: move for move in answer["moves"]}
    assert moves["roll"]["rate"]["low"] > 0.75
    assert moves["roll"]["verdict"] == moves["hold"]["verdict"] == "must-have"
    assert "dominant" not in alarms(answer)


@pytest.mark.plain_build
def test_a_seat_edge_at_another_player_count_is_found(playout):
    answer = playout.json(f"audit {write('coin.lua', COIN.format(most=3, chance=500))} --seed 1")
    assert [table["verdict"] for table in answer["seats"]] == ["fair", "unfair"]
    assert covers(answer["seats"][1]["gap"], 0.5)
    assert alarms(answer) == {"luck": None, "seats": "3"}


def commands_in(page):
    text = pathlib.Path(page).read_text(encoding="utf-8")
    found = re.findall(r"<dd>(playout [a-z].*?)</dd>", text)
    return [shlex.split(html.unescape(command))[1:] for command in found]


@pytest.mark.plain_build
@pytest.mark.parametrize("is_learned", [False, True])
def test_every_command_of_a_report_runs(playout, is_learned):
    """As it is printed, but for fewer games."""
    rules = (GAMES / "regatta.lua").read_text()
    write("boat's race.lua", rules.replace("hidden = false, ", "") if is_learned else rules)
    flaw = "dominant" if is_learned else "stall --set legs=2"
    playout(f"audit \"boat's race.lua\" --set flaw={flaw} --seed 1 --games 300 --report a.html")
    kept = [path.name for path in pathlib.Path().glob("*.policy")]
    commands = commands_in("a.html")
    assert len(kept) == is_learned and all(name in commands[0] for name in kept)
    assert {words[0] for words in commands} == {
        "run", "moves", "tournament", "sensitivity", "audit",
        *(["exploit"] if is_learned else ["solve", "replay"])}
    for words in commands:
        is_sized = words[0] in ("solve", "replay") or "--games" in words
        playout(shlex.join(words if is_sized else [*words, "--games", "50"]))


@pytest.mark.plain_build
def test_the_move_that_scores_is_the_goal_and_no_alarm(playout):
    answer = playout.json(f"audit {write('crowns.lua', CROWNS)} --seed 1 --games 1000")
    moves = {move["move"]: move for move in answer["moves"]}
    assert moves["Crown"]["verdict"] == "must-have" and moves["Crown"]["rate"]["low"] > 0.75
    assert "Crown" not in alarms(answer).values()
    assert any(text.startswith("Games are won through “Crown”.") for text in answer["findings"])
    assert not re.search(r"\w_\w|\(\)", " ".join(answer["findings"]))


@pytest.mark.plain_build
def test_a_bracket_is_no_runaway_leader(playout):
    answer = playout.json("audit robots --set bracket=double --seed 1 --games 200")
    assert "leader" not in alarms(answer)
    assert any("only because players drop out" in text for text in answer["findings"])


def test_moves_lose_their_underscores_except_in_commands(playout):
    write("boxes.lua", """
game { seats = 1, hidden = false }
decision("box", { moves = { "full_house", "two_pairs", "large_straight" } })
function play() return ask(1, "box", {}) == "full_house" and chance(0.8) end""")
    answer = playout.json("audit boxes.lua --seed 1 --games 2000 --report a.html")
    findings = " ".join(answer["findings"])
    assert "“full house” dominates" in findings and "large straight" in findings
    assert "_" not in findings
    assert any("box:full_house" in command for command in commands_in("a.html"))


@pytest.mark.plain_build
def test_items_go_by_the_games_words(playout):
    text = playout("audit power-auction --set players=2 --set rounds=2 --seed 1 --games 50 --all")
    assert "attack: seat 2" in text.stdout and "cast: Shockwave or Bastion" in text.stdout


@pytest.mark.plain_build
def test_choices_go_by_their_help_and_seats_by_their_roles(playout):
    findings = " ".join(playout.json("audit fantos --seed 1 --games 500")["findings"])
    assert "Which untasked legacies defend is hardly a choice." in findings
    assert "Seat 2 (defender) has an edge." in findings
    assert "seat 2's share of the wins" in findings
    assert not re.search(r"[a-z][._][a-z]", findings)


@pytest.mark.plain_build
@pytest.mark.parametrize("forgiving, odds, headline, expected", [
    ("true", 1, "Even random moves win", {"difficulty"}),
    ("false", 16, "Skill counts.", set()),  # 6.3% against 1.6%, which is within the margin
    ("true", 2, "Luck decides", {"luck"}),
])
def test_sure_or_rare_wins_are_not_called_luck(playout, forgiving, odds, headline, expected):
    write("guess.lua", GUESS.format(forgiving=forgiving, odds=odds))
    answer = playout.json("audit guess.lua --seed 1")
    assert any(text.startswith(headline) for text in answer["findings"])
    assert set(alarms(answer)) & {"luck", "difficulty"} == expected


def card_of(page, headline):
    """The part of a report that has the picture and the command of that finding."""
    cards = pathlib.Path(page).read_text(encoding="utf-8").split('<article class="card evidence"')
    [card] = [card.split("</article>")[0] for card in cards[1:]
              if headline in card.split("</ul>")[0]]
    return card


@pytest.mark.plain_build
@pytest.mark.parametrize("rules, headline, label", [
    ('function play() return chance(0.5) and "capped" or roll(2) end', "Some games stall.",
     "cut short"),
    ("function play() if chance(0.5) then return roll(2) end end", "have no winner.", "no winner"),
    ('game { seats = 1, contest = "none" } counter("hits") '
     'function play() add("hits", roll("3d6")) end', "Hits: 10.", "hits"),
])
def test_endings_and_amounts_have_their_pictures(playout, rules, headline, label):
    playout(f"audit {write('game.lua', rules)} --seed 1 --games 2000 --report a.html")
    assert label in card_of("a.html", headline).split("<svg", 1)[1].split("</svg>")[0]


@pytest.mark.plain_build
def test_the_deeper_look_at_the_seats_agrees_with_the_audit(playout):
    """A gap of 2% is within the audit's margin, and beyond that of a plain run."""
    write("coin.lua", COIN.format(most=2, chance=510))
    answer = playout.json("audit coin.lua --seed 1 --games 50k --report a.html")
    assert answer["seats"][0]["verdict"] == "fair"
    [words] = [words for words in commands_in("a.html") if words[0] == "run"]
    assert playout.json(shlex.join(words) + " --games 200k --seed 2")["fairness"] == "fair"
    assert playout.json("run coin.lua --games 200k --seed 2")["fairness"] == "unfair"


@pytest.mark.plain_build
def test_what_is_found_comes_before_what_is_undecided(playout):
    findings = playout.json(f"audit {write('crowns.lua', CROWNS)} --seed 1 --games 300")["findings"]
    starts = [" ".join(text.split()[:3]) for text in findings]
    assert starts.index("Games are won") < starts.index("Whether the seats")


@pytest.mark.plain_build
def test_traps_and_moves_that_nobody_picks_are_named(playout):
    write("habit.lua", HABIT)
    findings = playout.json("audit habit.lua --seed 1 --games 100 --report a.html")["findings"]
    assert card_of("a.html", "is a trap.").count("playout moves") == 1
    assert any(text.startswith("“hedge” is a trap. A seat that may never pick it wins ")
               for text in findings)
    assert any(text.startswith("“fold” was never picked.") for text in findings)


@pytest.mark.plain_build
def test_what_is_not_judged_is_said_and_rules_go_by_plain_names(playout):
    write("crew.lua", CREW)
    answer = playout.json("audit crew.lua --set crew_size=3 --seed 1 --games 200 --report a.html")
    assert any(text.startswith("The moves are not judged.") for text in answer["findings"])
    assert any("These findings are for 3 players." in text for text in answer["findings"])
    other = "audit crew.lua --set crew_size=3 --set crew_size=2"
    assert other.split() in commands_in("a.html")
    assert any("are for 2 players." in text
               for text in playout.json(f"{other} --games 50")["findings"])
    page = pathlib.Path("a.html").read_text(encoding="utf-8")
    assert page.count("<dt>crew size</dt>") == 2 and "<dt>crew_size" not in page


@pytest.mark.plain_build
def test_skill_is_shown_by_whoever_gains_most_from_random_play(playout):
    """In Kuhn poker, always betting takes 3/8 of a chip from it: more than an equilibrium does."""
    kuhn = playout.root / "examples" / "kuhn.lua"
    findings = playout.json(f"audit {kuhn} --seed 1 --games 1000")["findings"]
    assert any(text.startswith("Skill counts") and "“maniac”" in text for text in findings)


def test_a_warning_about_the_rules_comes_before_all_findings(playout):
    write("slip.lua", "local a = { 1, 2 } function play() return #{ pick(a), pick(a) } - 1 end")
    playout("audit slip.lua --seed 1 --games 100 --report a.html")
    first = re.findall(r"<li.*?</li>", pathlib.Path("a.html").read_text(encoding="utf-8"))[0]
    assert "Check this before you trust the rest." in first and "slip.lua" in first


@pytest.mark.plain_build
def test_a_study_and_a_resumed_lesson_give_the_same_review(playout):
    pathlib.Path("box").mkdir()
    write("box/secret.lua", (GAMES / "regatta.lua").read_text().replace("hidden = false, ", ""))
    write("box/review.yaml", "command: audit\ngame: secret.lua\nset: {flaw: dominant}\n"
                             "seed: 1\ngames: 300\nreport: review.html\n")
    whole = playout.json("study box/review.yaml")
    assert whole["agent"] in commands_in("box/review.html")[0]
    pathlib.Path(whole["agent"]).unlink()

    cut_short(playout, "audit box/secret.lua --set flaw=dominant --seed 1 --games 300")
    assert playout.json("show cut.h5")["agent"] is None
    resumed = playout.json("resume cut.h5")
    for key in ("digest", "findings", "alarms", "agent"):
        assert resumed[key] == whole[key]
    assert pathlib.Path(whole["agent"]).exists()
