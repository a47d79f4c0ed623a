"""Small transcripts of our own making."""

import json

from skillgrow.records import Step, Trajectory

SKILL = """\
---
name: report
description: Makes sales reports.
---
# Reports

Convert the data with `python scripts/convert.py --fmt csv FILE`.
Amounts are shown in thousands.
Read [the style guide](references/style.md) before writing.
"""


def write_skill(root, text=SKILL, name="report"):
    folder = root / "skills" / name
    (folder / "scripts").mkdir(parents=True)
    (folder / "scripts" / "convert.py").write_text("")
    (folder / "SKILL.md").write_text(text, encoding="utf-8")
    return folder


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (r if isinstance(r, str) else json.dumps(r) for r in records)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def claude_stream(session, calls, skill="report", answer="Done."):
    """`calls` holds (command, output, failed)."""

    def message(role, block, **more):
        return {"type": role, "message": {"role": role, "content": [block]}, "session_id": session, **more}

    def call(name, tool, arguments, output, failed=False):
        yield message("assistant", {"type": "tool_use", "id": name, "name": tool, "input": arguments})
        yield message(
            "user", {"type": "tool_result", "tool_use_id": name, "content": output, "is_error": failed}
        )

    yield {"type": "system", "subtype": "init", "session_id": session, "skills": ["report", "charts"]}
    if skill:
        yield from call("load", "Skill", {"skill": skill}, f"Launching skill: {skill}")
        body = (
            f"Base directory for this skill: /home/ana/.claude/skills/{skill}\n\nDon't guess. That is wrong."
        )
        yield message("user", {"type": "text", "text": body}, isSynthetic=True)
    for number, (command, output, failed) in enumerate(calls):
        yield from call(f"call{number}", "Bash", {"command": command}, output, failed)
    yield message("assistant", {"type": "text", "text": answer})
    yield {"type": "result", "subtype": "success", "session_id": session, "total_cost_usd": 0.25}


def bash(command, output="", failed=False, skill="report"):
    return Step(
        kind="tool", tool="Bash", arguments={"command": command}, text=output, failed=failed, skill=skill
    )


def tool(name, output="", failed=False, **arguments):
    return Step(kind="tool", tool=name, arguments=arguments, text=output, failed=failed, skill="report")


def said(kind, text, skill="report"):
    return Step(kind=kind, text=text, skill=skill)


def trace(name, *steps, **fields):
    return Trajectory(**{"id": name, "format": "test", "steps": steps} | fields)


def claude_session(session, prompt, *calls, copied_from=None):
    """A session on disk. A call is (tool, input, output), and has failed if its output starts with Error."""
    messages = [("user", prompt)]
    for number, (name, arguments, output) in enumerate(calls):
        result = {"tool_use_id": number, "content": output, "is_error": output.startswith("Error")}
        messages.append(("assistant", [{"type": "tool_use", "id": number, "name": name, "input": arguments}]))
        messages.append(("user", [result]))
    envelope = {"parentUuid": None, "sessionId": session}
    return [
        envelope
        | {"type": role, "uuid": f"{copied_from or session}-{number}", "message": {"content": content}}
        for number, (role, content) in enumerate(messages)
    ]


def codex_rollout(session, *scripts, forked_from=None):
    """A script is a list of (command, exit code)."""

    def item(**payload):
        return {"type": "response_item", "payload": payload}

    yield {"type": "session_meta", "payload": {"id": session, "forked_from_id": forked_from}}
    yield item(type="message", role="user", content="Go.")
    for number, commands in enumerate(scripts):
        yield item(type="custom_tool_call", call_id=number, name="exec", input="await run()")
        for command, code in commands:
            ran = {"type": "CommandExecution", "command": ["bash", "-lc", command], "exit_code": code}
            ran["aggregated_output"] = f"{command}: unknown option"
            yield {"type": "event_msg", "payload": {"type": "item_completed", "item": ran}}
        yield item(type="custom_tool_call_output", call_id=number, output="Script completed")
