"""Factories for small synthetic inputs."""

import random

import mosaic
from mosaic.corpus import read_files
from mosaic.results.archive.reader import parse_archive
from mosaic.results.archive.writer import build_archive

WORDS = ["he", "she", "her", "it's", "that", "it", "ball", "not", "just"]
WORDS += ["is", "can", "has", "isn't", "go", "goes", "went", "going", "put"]


def generate_utterances(seed):
    """Return random utterances over few words, so that links, shared suffixes and ties abound."""
    rng = random.Random(seed)
    words = [*rng.sample(WORDS, rng.randint(4, len(WORDS))), "he", "go"]
    return [" ".join(rng.choices(words, k=rng.randint(1, 5))) for _ in range(rng.randint(20, 120))]


def format_tier(code, utterance):
    """Return a main tier. `utterance` may have its own terminator, codes and dependent tiers."""
    is_terminated = utterance.partition("\n")[0].endswith((".", "?", "]"))
    return f"*{code}:\t{utterance}" + ("" if is_terminated else " .")


def make_chat(mother, child=(), name="Zed", age="2;00.00", language="eng"):
    """Return the bytes of a CHAT transcript with the utterances of `mother`, then of `child`."""
    tiers = [format_tier("MOT", utterance) for utterance in mother]
    tiers += [format_tier("CHI", utterance) for utterance in child]
    lines = [
        "@UTF8",
        "@Begin",
        f"@Languages:\t{language}",
        f"@Participants:\tCHI {name} Target_Child, MOT Mother",
        f"@ID:\t{language}|made|CHI|{age}||||Target_Child|||",
        f"@ID:\t{language}|made|MOT|||||Mother|||",
        *tiers,
        "@End",
    ]
    return "\n".join(lines).encode() + b"\n"


def make_study(mother, child=(), choices=None, corrections=None, **headers):
    """Return a `Study` of one transcript; `headers` are passed to `make_chat`."""
    corpus = read_files([("zed.cha", make_chat(mother, child, **headers))], name="made")
    return mosaic.Study(corpus.child(), choices, corrections)


def compute_reference_output(study, setting):
    """Return the output of the rule's reference implementation on the input of `study`."""
    rule, ([strictness], [exposure]) = setting.rule, study.results.get_positions(setting)
    values = {
        rule.strictness.key: strictness,
        rule.exposure.key: exposure,
        **setting.get_retraining_values(),
    }
    seed = {"seed": setting.seeds[0]} if rule.is_stochastic else {}
    return rule.speak(study.get_input(setting), **values, **seed)


def generate_setting(rng, rule, **overrides):
    """Return a random setting at which a small input yields output and varied link strengths."""
    strictness_grid = (
        rule.strictness.stops[:4]
        if "threshold" in rule.strictness.key
        else rule.strictness.stops[:30:3]
    )
    exposure_grid = rule.exposure.stops[len(rule.exposure.stops) * 3 // 5 * rule.in_passes :]
    values = {
        rule.strictness.key: rng.choice([*strictness_grid, "off"]),
        rule.exposure.key: rng.choice(exposure_grid),
    }
    return mosaic.Setting.of(rule.name, **values | overrides)


def save_and_reload(study):
    """Return the results of `study` after a round trip through an in-memory archive."""
    (results,) = parse_archive("r.mosaic", build_archive([study])).values()
    return results
