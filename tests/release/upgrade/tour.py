"""Run by either version's Python: `tour.py PLAN RESULT` notes what commands print and what pages show."""

import html
import io
import json
import re
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from urllib.parse import parse_qsl

from skillgrow.cli import main
from skillgrow.files.bundled import BUNDLED


def ask(command):
    out, err = io.StringIO(), io.StringIO()
    draft = min(Path("replay_cases/report").glob("north-*")).stem
    with redirect_stdout(out), redirect_stderr(err):
        try:
            main([*shlex.split(command.replace("DRAFT", draft)), "--json"])
        except SystemExit as ended:
            code = ended.code or 0
    return {"code": code, "json": json.loads(out.getvalue() or "null"), "stderr": err.getvalue()}


def visit(address):
    from streamlit.testing.v1 import AppTest

    app = AppTest.from_file(str(BUNDLED / "dashboard" / "app.py"), default_timeout=300)
    app.query_params.update(parse_qsl(address))
    app.run()
    markup = "".join(each.proto.body for each in app.get("html") if 'class="sg"' in each.proto.body)
    return {
        "text": " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split()),
        "links": [html.unescape(link) for link in re.findall(r'href="\?([^"]*)"', markup)],
        "chosen": [str(box.value) for box in [*app.selectbox, *app.text_input] if box.value],
        "errors": [each.value for each in app.exception],
    }


def kind(address):
    """Two addresses are of one kind if they give one page the same parameters, whatever their values."""
    parameters = dict(parse_qsl(address))
    return parameters.get("page"), *sorted(parameters)


def browse(addresses, follow_links):
    from streamlit import config

    config.set_option("server.address", "127.0.0.1")
    pages, waiting, kinds = {}, list(addresses), set(map(kind, addresses))
    while waiting:
        address = waiting.pop(0)
        pages[address] = visit(address)
        for link in pages[address]["links"]:
            if follow_links and kind(link) not in kinds and "lang=" not in link and len(kind(link)) < 7:
                kinds.add(kind(link))
                waiting.append(link)
    return pages


if __name__ == "__main__":
    plan = json.loads(Path(sys.argv[1]).read_text())
    seen = {
        "pages": browse(plan["addresses"], plan["follow_links"]),
        "commands": {command: ask(command.replace("URL", plan["model"])) for command in plan["commands"]},
    }
    Path(sys.argv[2]).write_text(json.dumps(seen))
