"""Claude Code."""

from skillgrow.records import Trajectory
from skillgrow.runners.agent_cli.launch import Launch
from skillgrow.runners.agent_cli.preset import Ending, Placed, Preset, SkillMention, events
from skillgrow.skill import Skill

_HEADLESS = ("--print", "--output-format", "stream-json", "--verbose", "--no-session-persistence")
_WITH_TOOLS = ("--permission-mode", "acceptEdits", "--allowedTools", "Bash,Read,Skill,WebFetch,WebSearch")
# Tools off is not enough: it would still read CLAUDE.md, run hooks and inline each @path of the prompt.
_AS_A_MODEL = (
    *("--tools", "", "--disable-slash-commands", "--strict-mcp-config", "--safe-mode"),
    *("--system-prompt", "Do what the request asks, in one reply."),
)


class ClaudeCodePreset(Preset):
    program = "claude"
    skills_folder = ".claude/skills"

    def run(self, launch: Launch, prompt: str) -> Ending:
        options = [*_HEADLESS, *(_WITH_TOOLS if launch.has_tools else _AS_A_MODEL)]
        if launch.model and launch.model.name:
            options += ["--model", launch.model.name]
        completed = launch.run(*options, *launch.config.arguments, stdin=prompt, env=_environment(launch))
        results = [event for event in events(completed.stdout) if event.get("type") == "result"]
        if not results:
            return Ending(completed, completed.stdout)
        result = results[-1]
        text = str(result.get("result") or "")
        cached = sum(used.get("cacheReadInputTokens", 0) for used in result.get("modelUsage", {}).values())
        if result.get("is_error") or result.get("subtype") != "success":
            error = text or f"{result.get('subtype')} {result.get('errors') or ''}"
            return Ending(completed, completed.stdout, error=error, cached_tokens=cached)
        return Ending(completed, completed.stdout, answer=text, cached_tokens=cached)

    def mention(self, placed: Placed) -> SkillMention:
        if placed.skill.user_invocable:
            return SkillMention(f"/{placed.name} ", loads=True)
        return SkillMention(f"Load the skill {placed.name} with the Skill tool, and follow it.\n\n")

    def folder_name(self, skill: Skill) -> str:
        """It knows a skill by its folder, and skips a folder with a space in its name."""
        return "-".join(skill.name.split())

    def found(self, launch: Launch, placed: Placed, trajectory: Trajectory) -> bool:
        """Its list holds only the skills that have a slash command."""
        return placed.name in trajectory.skills or not placed.skill.user_invocable


def _environment(launch: Launch) -> dict[str, str]:
    env = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    if not launch.has_tools:
        env["CLAUDE_CODE_DISABLE_ATTACHMENTS"] = "1"
    if model := launch.model:
        env["CLAUDE_CODE_MAX_RETRIES"] = str(model.retries)
        if model.base_url:
            env["ANTHROPIC_BASE_URL"] = model.base_url.removesuffix("/v1")
        if model.base_url or launch.key:  # With no key it would send the user's login there.
            env["ANTHROPIC_API_KEY"] = launch.key or "none"
    return env
