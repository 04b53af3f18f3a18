"""Coverage-guided fuzzing of one reader. Anything that it raises but `InputError` is a finding.

uv run --with atheris python tests/benchmarks/fuzz.py READER FOLDER [SECONDS]

SECONDS are of CPU. FOLDER keeps the corpus from run to run, and an input for each finding. An input
that takes 5 s is a finding too, and a run ends at once if the process takes 2 GB.
"""

import io
import itertools
import os
import re
import signal
import sys
import time
import traceback
import warnings
import zipfile
from pathlib import Path
from random import Random

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.inputs import FIXTURES, KINDS
from touchline.engine.errors import InputError
from touchline.engine.formats.brain_file import read_brain

# Only the readers are instrumented, since doing so to the whole engine takes longer than a run.
_TRACED = ("formats", "scenes", "planning.english", "planning.lexicon", "pad_mappings", "plays")
_TOKEN = re.compile(rb'"[^"\n]*"|\[[^][]*\]|[\w.+-]+')
_ODD = b'0 -1 1e308 -1e308 1e-320 nan inf 99999999999999999999999 true null "" "$" "@" [] [[]] {}'
_PATIENCE = 5  # s of CPU
_BREAK = b"\n--member--\n"


def read_members(path):
    """A brain from a manifest and arrays laid end to end, since mutations break a ZIP's CRCs."""
    manifest, *arrays = path.read_bytes().split(_BREAK)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("manifest.json", manifest)
        for number, content in enumerate(arrays):
            archive.writestr(f"{number}.npy", content)
    read_brain(path)


def targets():
    brain = (FIXTURES / "coverage-zone-v1.brain").read_bytes()
    with zipfile.ZipFile(io.BytesIO(brain)) as archive:
        members = _BREAK.join(map(archive.read, archive.namelist()[:2]))
    texts = {name: (kind.sample.encode(), kind.read) for name, kind in KINDS.items()}
    return texts | {"brain": (brain, read_brain), "brain-members": (members, read_members)}


def mutate(content, most, seed):
    """Half of the time a whole token is replaced, which gets past the syntax to what it means."""
    random, tokens = Random(seed), list(_TOKEN.finditer(content))
    if not tokens or random.random() < 0.5:
        return atheris.Mutate(content, most)
    old = random.choice(tokens)
    new = random.choice([random.choice(_ODD.split()), random.choice(tokens)[0]])
    return (content[: old.start()] + new + content[old.end() :])[:most]


def instrument():
    for name, module in list(sys.modules.items()):
        if name.startswith("touchline") and any(part in name for part in _TRACED):
            for value in vars(module).values():
                if getattr(value, "__module__", None) == name:
                    for member in vars(value).values() if isinstance(value, type) else [value]:
                        if hasattr(member, "__code__") and member.__module__ == name:
                            atheris.instrument_func(member)


def main(reader, folder, seconds="120"):
    sample, read = targets()[reader]
    corpus, trial = Path(folder, reader, "corpus"), Path(folder, reader, "trial")
    corpus.mkdir(parents=True, exist_ok=True)
    (corpus / "sample").write_bytes(sample)
    trial.write_bytes(sample)
    read(trial)  # which must succeed, and imports what it needs
    seen, runs = set(), itertools.count(1)

    def attempt(content):
        run = next(runs)
        if time.process_time() > deadline:
            print(f"{reader}: {len(seen)} findings in {run} runs and {seconds} s", flush=True)
            os._exit(bool(seen))  # libFuzzer has no other way out
        trial.write_bytes(content)
        signal.setitimer(signal.ITIMER_PROF, _PATIENCE)
        try:
            read(trial)
        except InputError:
            pass
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            if (site := (frame.filename, frame.lineno)) not in seen:
                seen.add(site)
                (kept := trial.with_name(f"finding-{len(seen)}")).write_bytes(content)
                print(f"FINDING {kept}\n{traceback.format_exc(-4)}", flush=True)

    def give_up(*_):
        raise RuntimeWarning(f"it took over {_PATIENCE} s")

    instrument()
    signal.signal(signal.SIGPROF, give_up)
    deadline = time.process_time() + float(seconds)
    warnings.simplefilter("error")  # an overflow in numpy would reach the user's terminal
    options = ["-rss_limit_mb=2000", "-seed=1"]
    options += [f"-artifact_prefix={trial.parent}/", f"-max_len={2 * len(sample) + 500}"]
    atheris.Setup([sys.argv[0], str(corpus), *options], attempt, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
