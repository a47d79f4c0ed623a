"""Claude Code."""

from skillgrow.runners.agent_cli.agent import Agent, Reply, events
from skillgrow.runners.agent_cli.session import Session

_HEADLESS = ("--print", "--output-format", "stream-json", "--verbose", "--no-session-persistence")
_WITH_TOOLS = ("--permission-mode", "acceptEdits", "--allowedTools", "Bash,Read,Skill,WebFetch,WebSearch")
_WITHOUT_TOOLS = ("--tools", "", "--disable-slash-commands", "--strict-mcp-config")


class ClaudeCode(Agent):
    program = "claude"
    skills_folder = ".claude/skills"
    mention = "/{} "
    inlines_mention = True

    def run(self, session: Session, prompt: str) -> Reply:
        options = [*_HEADLESS, *(_WITH_TOOLS if session.has_tools else _WITHOUT_TOOLS)]
        env = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        if model := session.model:
            options += ["--model", model.name] if model.name else []
            env["CLAUDE_CODE_MAX_RETRIES"] = str(model.retries)
            if model.base_url:
                env["ANTHROPIC_BASE_URL"] = model.base_url.removesuffix("/v1")
            if model.base_url or session.key:  # With no key it would send the user's login there.
                env["ANTHROPIC_API_KEY"] = session.key or "none"
        completed = session.run(*options, *session.config.arguments, stdin=prompt, env=env)
        results = [event for event in events(completed.stdout) if event.get("type") == "result"]
        if not results:
            return Reply(completed, completed.stdout)
        result = results[-1]
        text = str(result.get("result") or "")
        if result.get("is_error") or result.get("subtype") != "success":
            error = text or f"{result.get('subtype')} {result.get('errors') or ''}"
            return Reply(completed, completed.stdout, error=error)
        return Reply(completed, completed.stdout, answer=text)
