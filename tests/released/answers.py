"""How an answer may differ from the released one."""
import math
import os
import re

# Of these keys only the type is kept: they tell of the machine, or are prose that may improve.
MACHINE = {"seconds", "threads", "isa", "compiled"}
PROSE = {"about", "idea", "meaning", "title"}
# The first release's default agents, where they have changed since.
DEFAULTS = {"dragoneering": "planner", "power-auction": "tactician", "robots": "tactician"}


def with_released_default(line):
    """The command with the agent named that the release took unasked. A later --agent wins."""
    found = re.match(rf"(\w+) ({'|'.join(DEFAULTS)})\S*", line)
    if (not found or found[1] in ("describe", "tournament") or "--against" in line
            or re.match(r"study (robots-builds|dragoneering-mix)", line)):
        return line
    agent = DEFAULTS[found[2]]
    rest = line[found.end():].replace("rollout:", f"rollout:base={agent},")
    return f"{found[0]} --agent {agent}{rest}"


def differences(old, new, is_fixed, path="", key=""):
    """Where `new` lacks something of `old`. It may have more keys."""
    if type(new) is not type(old):
        yield f"{path}: {old!r} became {new!r}"
    elif isinstance(old, dict):
        for name, value in old.items():
            if name in new:
                yield from differences(value, new[name], is_fixed, f"{path}/{name}", name)
            else:
                yield f"{path}/{name} is gone"
    elif isinstance(old, list):
        if len(new) != len(old):
            yield f"{path}: {len(old)} items became {len(new)}"
        for index, (was, now) in enumerate(zip(old, new)):
            yield from differences(was, now, is_fixed, f"{path}/{index}", key)
    elif is_fixed(key) and not same(old, new):
        yield f"{path}: {old!r} became {new!r}"


def same(old, new):
    if isinstance(old, float):  # maths libraries differ in their last digits
        return math.isclose(old, new, rel_tol=1e-9, abs_tol=1e-12)
    return old == new


def by_name(value):
    """A catalog may gain entries, so its lists are matched by name and not by place."""
    if isinstance(value, dict):
        return {key: by_name(item) for key, item in value.items()}
    if isinstance(value, list) and all(isinstance(row, dict) and "name" in row for row in value):
        return {row["name"] + row.get("field", ""): row for row in value}
    return value


def changes(line, old, new):
    if line in ("games", "study") or line.startswith("describe "):
        return differences(by_name(old), by_name(new), lambda key: key not in PROSE)
    if line.startswith("bench ") and "--compare" not in line:
        del old["json"]["results"][len(os.sched_getaffinity(0)):]  # one row for each thread count
        return differences(old, new, lambda key: key in {"status", "workload", "command", "digest"})
    is_exact = "--exact" in line or line.startswith("solve ")
    varying = MACHINE | {"seed"} if is_exact else MACHINE  # an exact answer draws a seed unasked
    if ".lua" in line:  # a script's search may take another way to the same answer
        varying = varying | {"positions", "solved_positions"}
    return differences(old, new, lambda key: key not in varying)
