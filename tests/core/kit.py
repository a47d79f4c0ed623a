"""A tiny skill that knows the words listed in its SKILL.md, and what is needed to evolve it."""

from pathlib import Path

from skillgrow import Case, evolve

HEADER = "---\nname: words\ndescription: Knows some words.\n---\nKnown words:\n"
WORDS = ("alpha", "beta", "gamma")

SCRIPT = """\
import pathlib, sys
word = sys.stdin.read().split()[0]
print("yes" if word in (pathlib.Path(sys.argv[1]) / "SKILL.md").read_text() else "no")
"""
PROPOSER = """\
import json, sys
words = {e["input"].split()[0] for d in json.load(sys.stdin)["diagnoses"] for e in d["details"]["examples"]}
edits = [{"op": "append", "path": "SKILL.md", "text": word} for word in sorted(words)]
print(json.dumps([{"reason": "Learn " + edit["text"], "edits": [edit]} for edit in edits]))
"""
FUNCTIONS = """\
def run(skill, task):
    print("chatter")
    return "yes" if task.input.split(" #")[0] in (skill / "SKILL.md").read_text() else "no"

def propose(skill, diagnoses):
    words = {example["input"].split(" #")[0] for d in diagnoses for example in d.details["examples"]}
    edits = [{"op": "append", "path": "SKILL.md", "text": word} for word in sorted(words)]
    return [{"reason": "Learn " + edit["text"], "edits": [edit]} for edit in edits]
"""


def make_skill(root, text=HEADER):
    folder = Path(root) / "skills" / "words"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "SKILL.md").write_text(text)
    return folder


def make_project(root, cases=9):
    """A project that the command line can evolve."""
    folder = make_skill(root)
    (root / "parts.py").write_text(FUNCTIONS)
    (root / "skillgrow.toml").write_text(
        '[skills.words]\nrunner = { function = "parts.py:run", deterministic = true }\n'
        'proposer = { function = "parts.py:propose" }\n'
    )
    (root / "replay_cases" / "words").mkdir(parents=True)
    lines = (f"- {{id: c{n}, input: '{WORDS[n % 3]} #{n}', expected: 'yes'}}\n" for n in range(cases))
    (root / "replay_cases" / "words" / "cases.yaml").write_text("".join(lines))
    return folder


def word_cases(number=12):
    return [Case(id=f"c{n}", input=f"{WORDS[n % 3]} #{n}", expected="yes") for n in range(number)]


def word_of(task):
    """Cases differ by a number, since copies of one input count as one case."""
    return task.input.split(" #")[0]


def knows(skill, task):
    return "yes" if word_of(task) in (skill / "SKILL.md").read_text() else "no"


def append(text, path="SKILL.md"):
    return {"reason": f"Add {text}", "edits": [{"op": "append", "path": path, "text": text}]}


def offering(*texts):
    return lambda skill, diagnoses: [append(text) for text in texts]


def evolve_words(root, cases=None, runner=knows, proposer=None, **options):
    folder = Path(root) / "skills" / "words"
    if not folder.exists():
        make_skill(root)
    proposer = proposer or offering(*WORDS)
    return evolve(folder, cases or word_cases(), runner=runner, proposer=proposer, root=root, **options)


def files_of(folder):
    """Every entry with its mode and content, read without the code under test."""
    return {
        path.relative_to(folder).as_posix(): (
            path.lstat().st_mode,
            str(path.readlink()) if path.is_symlink() else path.read_bytes() if path.is_file() else None,
        )
        for path in [folder, *folder.rglob("*")]
    }
