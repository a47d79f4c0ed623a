"""Random sequences of commands and edits, against a model of the folder that is two dictionaries."""

import os
import random
import shutil
import string
import subprocess

import pytest

from skillgrow.errors import InputError
from skillgrow.project.project import Project
from tests.core.kit import HEADER, append, evolve_words, make_skill, word_cases

SEEDS = int(os.environ.get("SKILLGROW_TEST_SEEDS", "2"))
VERSIONED = ("notes.md", "references/a.md", "scripts/deep/b.py")
IGNORED = (".env", "debug.log", "private/key", "references/trace.log", "node_modules/a/b.js")
RULES = "private/\n"


class Model:
    def __init__(self, root, chance):
        self.root, self.chance, self.folder = root, chance, make_skill(root)
        self.files, self.ignored = {"SKILL.md": HEADER}, {}
        self.versions, self.reigns, self.proposals = [], [], []
        self.put(self.files, ".gitignore", RULES)
        self.command(lambda live: live.sync())

    def put(self, files, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)
        files[name] = text

    def record(self):
        """As every command begins: what is on disk is a known version or a new one."""
        if not self.reigns or self.versions[self.reigns[-1]] != self.files:
            if self.files not in self.versions:
                self.versions.append(dict(self.files))
            self.reigns.append(max(n for n, files in enumerate(self.versions) if files == self.files))

    def command(self, act):
        self.record()
        with Project(self.root) as project:
            return act(project.skill("words").live)

    def becomes_live(self, number, act):
        if number is None:
            with pytest.raises(InputError):
                self.command(act)
            return
        assert self.command(act).version == f"v{number + 1}"
        self.reigns.append(number)
        self.files = dict(self.versions[number])

    def edit(self):
        self.put(self.files, self.chance.choice(VERSIONED), f"edit {self.chance.random()}")

    def remove(self):
        name = self.chance.choice([*VERSIONED, *IGNORED, "SKILL.md"])
        (self.folder / name).unlink(missing_ok=True)
        self.files.pop(name, None), self.ignored.pop(name, None)

    def wipe(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        self.files, self.ignored = {}, {}
        self.rollback()

    def use(self):
        self.put(self.ignored, self.chance.choice(IGNORED), f"unversioned {self.chance.random()}")

    def evolve(self):
        if "SKILL.md" not in self.files:
            return self.rollback()
        self.record()
        word = "".join(self.chance.choices(string.ascii_lowercase, k=12))
        name = f"references/{word}.md"
        patch = append(word)
        patch["edits"].append({"op": "create", "path": name, "text": f"{word[::-1]}\n"})
        result = evolve_words(
            self.root,
            word_cases(6),
            runner=lambda skill, task: "yes" if word in (skill / "SKILL.md").read_text() else "no",
            proposer=lambda *_: [patch],
            deterministic=True,
        )
        assert result.report.version == f"v{len(self.versions) + 1}"
        self.proposals.append((len(self.versions), self.reigns[-1]))
        self.versions.append(
            self.files | {"SKILL.md": f"{self.files['SKILL.md']}{word}\n", name: f"{word[::-1]}\n"}
        )
        return None

    def apply(self):
        if self.proposals:
            self.record()
            number, parent = self.chance.choice(self.proposals[-2:])
            wanted = number if parent == self.reigns[-1] else None
            self.becomes_live(wanted, lambda live: live.apply(f"v{number + 1}"))

    def rollback(self):
        self.record()
        earlier = [n for n in self.reigns if n != self.reigns[-1] and "SKILL.md" in self.versions[n]]
        if earlier and self.chance.random() < 0.5:
            number = self.chance.choice(earlier)
            self.becomes_live(number, lambda live: live.rollback(f"v{number + 1}"))
        else:
            self.becomes_live(earlier[-1] if earlier else None, lambda live: live.rollback())

    def gc(self):
        with Project(self.root) as project:
            project.store.collect_garbage()

    def on_disk(self):
        paths = filter(os.path.isfile, self.folder.rglob("*"))
        return {path.relative_to(self.folder).as_posix(): path.read_text() for path in paths}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_folder_follows_the_model(tmp_path, seed):
    if seed % 2:
        subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    chance = random.Random(seed)
    model = Model(tmp_path, chance)
    weights = {"edit": 3, "remove": 2, "wipe": 1, "use": 4, "evolve": 3, "apply": 5, "rollback": 4, "gc": 1}
    steps = chance.choices(list(weights), list(weights.values()), k=30)
    for number, step in enumerate(steps):
        getattr(model, step)()
        assert model.on_disk() == model.files | model.ignored, steps[: number + 1]
    model.command(lambda live: live.sync())
    trees = model.command(lambda live: [live.versions.tree(version) for version in live.versions.all()])
    assert [{path: tree.text(path) for path in tree.files} for tree in trees] == model.versions
