"""The LAS client against a loopback server that follows the service's documentation."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pymupdf
import pytest

from skillgrow.errors import HarnessError, InputError
from skillgrow.scenarios.financial_pdf.parsers.las import Las
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from tests.financial_pdf.outputs.samples import SKILL, amounts, books, markdown_pages, pdf, read, write_pdf

RULES = load_rules(SKILL)


def reply(status=200, data=None, **metadata):
    return status, {"metadata": {"business_code": "0"} | metadata, "data": data}


def completed(pages):
    detail = [{"page_id": n, "page_md": text, "text_blocks": []} for n, text in enumerate(pages, 1)]
    return reply(task_status="COMPLETED", data={"markdown": "\n".join(pages), "detail": detail})


SUBMITTED = reply(task_id="t-1", task_status="PENDING")


@contextmanager
def las_server(*replies):
    """Answers in turn, and repeats the last."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append((self.path, self.headers["Authorization"], body))
            status, answer = replies[min(len(requests), len(replies)) - 1]
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

        def do_GET(self):
            requests.append((self.path, self.headers["Authorization"], None))
            self.send_error(404)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("LAS_API_KEY", "made-up")


def test_extract_reads_through_las_and_compares_with_the_pdf():
    misread = books(Receivables=[("Receivables", "2,280", "2,140")])
    with las_server(SUBMITTED, completed(markdown_pages(misread))) as (url, requests):
        options = "--backend", "las", "--las-url", url, "--document-url", url + "/files/{name}"
        _, result = pdf("extract", write_pdf(Path("a b.pdf")), "--out", "out", *options)
    operator = {"operator_id": "las_pdf_parse_doubao", "operator_version": "v1"}
    data = {"url": f"{url}/files/a%20b.pdf", "parse_mode": "normal", "start_page": 1, "num_pages": 2}
    assert requests == [
        ("/api/v1/submit", "Bearer made-up", operator | {"data": data}),
        ("/api/v1/poll", "Bearer made-up", operator | {"task_id": "t-1"}),
    ]
    assert amounts(Path("out/a b"))["total_assets", "2024"] == "7830000"
    fact = read(Path("out/a b/normalized/financial_summary.json"))["facts"][-1]
    assert (fact["page"], fact["bbox"]) == (2, None)
    assert result["documents"][0]["reasons"] == ["Figures that are not in the PDF's text: 2,280."]


def test_it_waits_while_the_service_is_busy():
    busy = (429, {}), (503, "down"), reply(business_code=2003), SUBMITTED, reply(task_status="RUNNING")
    with las_server(*busy, completed(["one", "two"])) as (url, _):
        document, _ = Las(url, url, pause=0)(write_pdf(Path("x.pdf")), RULES)
    assert [page.words[0].text for page in document.pages] == ["one", "two"]


def test_a_long_document_goes_in_tasks_of_200_pages():
    with pymupdf.open() as long:
        for _ in range(201):
            long.new_page()
        long.save("long.pdf")
    with las_server(SUBMITTED, completed(["first"]), SUBMITTED, completed(["last"])) as (url, requests):
        document, _ = Las(url, url, pause=0)(Path("long.pdf"), RULES)
    assert [(r[2]["data"]["start_page"], r[2]["data"]["num_pages"]) for r in requests[::2]] == [
        (1, 200),
        (201, 1),
    ]
    assert {p.number: p.words[0].text for p in document.pages if p.words} == {1: "first", 201: "last"}


@pytest.mark.parametrize(
    ("replies", "kind", "message"),
    [
        ([reply(business_code="1002")], HarnessError, "refused the key"),
        ([(401, "no")], HarnessError, "refused the key"),
        ([reply(business_code="1006", error_msg="no such URL")], InputError, "x.pdf.*no such URL"),
        ([SUBMITTED, reply(task_status="FAILED", business_code="2002")], HarnessError, "failed on x.pdf"),
        ([SUBMITTED, reply(business_code="1008")], HarnessError, "code 1008"),
        ([SUBMITTED, reply(task_status="TIMEOUT")], HarnessError, "status TIMEOUT"),
        ([SUBMITTED, reply(task_status="CANCELED", business_code="2002")], HarnessError, "status CANCELED"),
        ([reply()], HarnessError, "named no task"),
        ([(302, "")], HarnessError, "HTTP 302"),
    ],
)
def test_refusals(replies, kind, message):
    with las_server(*replies) as (url, requests), pytest.raises(kind, match=message):
        Las(url, url, pause=0)(write_pdf(Path("x.pdf")), RULES)
    assert all(path.startswith("/api/v1/") for path, _, _ in requests)


def test_it_gives_up_in_the_end():
    with las_server(SUBMITTED) as (url, _), pytest.raises(HarnessError, match="did not finish"):
        Las(url, url, pause=0.01, patience=0.05)(write_pdf(Path("x.pdf")), RULES)


def test_nothing_is_sent_without_a_key_or_an_address(monkeypatch):
    with pytest.raises(InputError, match="--las-url"):
        pdf("extract", "x.pdf", "--out", "out", "--backend", "las")
    monkeypatch.delenv("LAS_API_KEY")
    with las_server(SUBMITTED) as (url, requests), pytest.raises(InputError, match="LAS_API_KEY"):
        Las(url, url)
    assert not requests
