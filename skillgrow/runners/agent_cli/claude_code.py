"""Claude Code."""

from skillgrow.runners.agent_cli.launch import Launch
from skillgrow.runners.agent_cli.preset import Ending, Preset, events

_HEADLESS = ("--print", "--output-format", "stream-json", "--verbose", "--no-session-persistence")
_WITH_TOOLS = ("--permission-mode", "acceptEdits", "--allowedTools", "Bash,Read,Skill,WebFetch,WebSearch")
_WITHOUT_TOOLS = ("--tools", "", "--disable-slash-commands", "--strict-mcp-config")


class ClaudeCode(Preset):
    program = "claude"
    skills_folder = ".claude/skills"
    mention = "/{} "
    inlines_mention = True

    def run(self, launch: Launch, prompt: str) -> Ending:
        options = [*_HEADLESS, *(_WITH_TOOLS if launch.has_tools else _WITHOUT_TOOLS)]
        env = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        if model := launch.model:
            options += ["--model", model.name] if model.name else []
            env["CLAUDE_CODE_MAX_RETRIES"] = str(model.retries)
            if model.base_url:
                env["ANTHROPIC_BASE_URL"] = model.base_url.removesuffix("/v1")
            if model.base_url or launch.key:  # With no key it would send the user's login there.
                env["ANTHROPIC_API_KEY"] = launch.key or "none"
        completed = launch.run(*options, *launch.config.arguments, stdin=prompt, env=env)
        results = [event for event in events(completed.stdout) if event.get("type") == "result"]
        if not results:
            return Ending(completed, completed.stdout)
        result = results[-1]
        text = str(result.get("result") or "")
        if result.get("is_error") or result.get("subtype") != "success":
            error = text or f"{result.get('subtype')} {result.get('errors') or ''}"
            return Ending(completed, completed.stdout, error=error)
        return Ending(completed, completed.stdout, answer=text)
