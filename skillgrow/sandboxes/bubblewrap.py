"""Linux namespaces through bubblewrap: this machine's programs, and none of its data."""

import os
import platform
import re
import shutil
import site
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import HarnessError
from skillgrow.limits import MB
from skillgrow.records import Command, Completed
from skillgrow.sandboxes.environment import clean_environment, local_environment, scratch_folder
from skillgrow.sandboxes.local import run_local
from skillgrow.sandboxes.mounts import Mount, access_to, plan_mounts, readable_paths
from skillgrow.wording import phrase

_ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL")
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
# The rest of /etc may hold secrets.
_ETC = ("alternatives", "fonts", "group", "hosts", "ld.so.cache", "localtime", "os-release", "passwd")
_ETC_NETWORK = (
    *("ca-certificates", "nsswitch.conf", "pki/ca-trust", "pki/tls/certs", "resolv.conf"),
    *("ssl/cert.pem", "ssl/certs", "ssl/openssl.cnf"),
)
_PRIVATE = {"tmp": "/tmp", "shm": "/dev/shm"}
_APPARMOR_REFUSAL = re.compile(r"[ug]id map: Permission denied|RTM_NEW(ADDR|LINK): Operation not permitted")
_APPARMOR_HINT = phrase(
    "On Ubuntu 24.04 and later, AppArmor forbids this. Give bwrap an AppArmor profile that allows userns or, "
    "on a throwaway machine, run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0"
)
_NAMESPACE_HINT = phrase("It needs user namespaces. Where they are forbidden, use the docker sandbox.")


@dataclass(frozen=True)
class BubblewrapSandbox:
    config: SandboxConfig

    @property
    def isolates(self) -> bool:
        return True

    def run(self, command: Command) -> Completed:
        with scratch_folder() as scratch, tempfile.TemporaryFile() as status:
            wrapped = self._prepare(command, scratch, "--json-status-fd", str(status.fileno()))
            completed = run_local(self.config, wrapped, scratch, pass_fds=[status.fileno()])
            status.seek(0)
            started = b"exit-code" in status.read()
        if not started and completed.limit is None:
            said = completed.stderr.strip() or phrase("it was killed")
            raise HarnessError(
                phrase("bubblewrap could not run the command: {said}", said=said),
                hint=_APPARMOR_HINT if _APPARMOR_REFUSAL.search(said) else _NAMESPACE_HINT,
            )
        return completed

    @contextmanager
    def wrap(self, command: Command) -> Iterator[Command]:
        with scratch_folder() as scratch:
            yield self._prepare(command, scratch)

    def _prepare(self, command: Command, scratch: Path, *options: str) -> Command:
        bwrap, prlimit = _tool("bwrap", "bubblewrap"), _tool("prlimit", "util-linux")
        shown = [prlimit, *self._system(), *_python(), *readable_paths(self.config, command)]
        mounts = plan_mounts(self.config, {path.resolve() for path in shown}, command.workdir.resolve())
        env = local_environment() | clean_environment(self.config, command, _PRIVATE["tmp"])
        shown.append(_find_program(command, env["PATH"], mounts))
        argv = [str(bwrap), *_ISOLATION, *options, *(["--share-net"] if self.config.network else [])]
        argv += self._file_system(scratch, mounts, [*shown, command.workdir])
        # Secrets travel in the environment, where `ps` does not show them. What steers the
        # loader must not reach bwrap itself, which starts outside the sandbox.
        for name in [name for name in env if name.startswith("LD_")]:
            argv += ["--setenv", name, env.pop(name)]
        argv += ["--chdir", str(command.workdir), "--", str(prlimit), *self._backstops(), "--", *command.argv]
        return command.model_copy(update={"argv": tuple(argv), "env": env})

    def _system(self) -> list[Path]:
        names = [*_SYSTEM, *(f"/etc/{name}" for name in _ETC + (_ETC_NETWORK if self.config.network else ()))]
        if self.config.devices:
            names.append("/sys")  # Drivers find their devices there.
        return [path for path in map(Path, names) if path.exists()]

    def _file_system(self, scratch: Path, mounts: Sequence[Mount], shown: Sequence[Path]) -> list[str]:
        argv = ["--proc", "/proc", "--dev", "/dev"]
        for name, inside in _PRIVATE.items():
            (scratch / name).mkdir()
            argv += ["--bind", str(scratch / name), inside]
        for device in self.config.devices:
            argv += ["--dev-bind", device, device]
        sealed = ["/dev", "/"]
        for path, access in mounts:
            if access != "none":
                argv += ["--bind" if access == "write" else "--ro-bind", str(path), str(path)]
            elif path.is_dir():
                argv += ["--tmpfs", str(path)]
                sealed.append(str(path))
            else:
                argv += ["--ro-bind", os.devnull, str(path)]
        for link in {link for path in shown for link in _links_to(path)}:
            if access_to(link, mounts) == "none":
                argv += ["--symlink", str(link.readlink()), str(link)]
        return argv + [word for path in sealed for word in ("--remount-ro", path)]

    def _backstops(self) -> list[str]:
        """The kernel's limits, for what is too fast for the watch. They sit above the watch's own."""
        limits = ["--core=0", f"--fsize={(self.config.disk_mb + 1) * MB}"]
        kernel = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))
        if kernel >= (5, 14):  # Older ones count all of the user's processes, outside the sandbox too.
            limits.append(f"--nproc={2 * self.config.processes}")
        return limits


def _tool(name: str, package: str) -> Path:
    if found := shutil.which(name):
        return Path(found)
    raise HarnessError(
        phrase("the bubblewrap sandbox needs {name}, which is not on PATH.", name=name),
        hint=phrase(
            "Install the {package} package (Linux only), or choose the docker sandbox.", package=package
        ),
    )


def _python() -> list[Path]:
    """The running interpreter and its packages. Of an editable SkillGrow only the package is shown."""
    paths = [Path(sys.executable), Path(__file__).parents[1]]
    for prefix in {Path(sys.prefix), Path(sys.base_prefix)} - {Path("/")}:
        # The parts are named too, for an environment whose prefix is the hidden project itself.
        paths += [prefix, *(prefix / part for part in ("bin", "lib", "lib64", "pyvenv.cfg"))]
    if site.ENABLE_USER_SITE:
        paths.append(Path(site.getusersitepackages()))
    return [path for path in paths if path.exists()]


def _find_program(command: Command, search_path: str, mounts: Sequence[Mount]) -> Path:
    """The path by which the program is found inside. A missing one must not be blamed on the skill."""
    program = command.argv[0]
    folders = [command.workdir] if "/" in program else map(Path, search_path.split(os.pathsep))
    installed = [folder / program for folder in folders if shutil.which(folder / program)]
    for path in installed:
        if access_to(path.resolve(), mounts) != "none":
            return path
    if installed:
        raise HarnessError(
            phrase(
                "cannot start {program}: {path} is outside the sandbox.",
                program=program,
                path=installed[0].resolve(),
            ),
            hint=phrase("Add the folder that it is installed in to `readable` in the skill's sandbox table."),
        )
    raise HarnessError(
        phrase("cannot start {program}: no such program.", program=program),
        hint=phrase("Check that it is on PATH."),
    )


def _links_to(path: Path) -> Iterator[Path]:
    """Every symbolic link that is crossed on the way to an existing path."""
    for step in (*path.parents, path):
        if step.is_symlink():
            link = step.parent.resolve() / step.name
            yield link
            yield from _links_to(link.parent / link.readlink())
