import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest
from lxml import etree

from docmill import xhtml
from docmill.cli.main import main
from docmill.draft.excerpt import excerpt

KEY = "sk-made-up"
PAGE = "<h1>Kettle</h1><p>Only <b class=cost>9.50</b> today</p>" + "<p>filler</p>" * 2000
GOOD = """mappings:
  product:
    sources: [[__XHTML__~xpath, /html]]
    s: __ID__
    po:
      - [a, schema:Product]
      - [schema:name, $(//h1)]
      - [schema:offers, __ID__#offer]
  offer:
    sources: [[__XHTML__~xpath, /html]]
    s: __ID__#offer
    po:
      - [schema:price, $(//b)]
"""


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.questions.append(body["messages"][-1]["content"])
        self.server.keys.add(self.headers["Authorization"])
        answer = self.server.answers.pop(0)
        status, reply = 200, {"choices": [{"message": {"content": answer}}]}
        if isinstance(answer, tuple):
            status, reply = answer
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    project.write("page.html", PAGE)
    with HTTPServer(("127.0.0.1", 0), Model) as own:
        own.questions, own.keys, own.url = [], set(), f"http://127.0.0.1:{own.server_port}/v1"
        Thread(target=own.serve_forever, args=(0.01,), daemon=True).start()
        yield own
        own.shutdown()


def draft(server, answers, *options):
    server.answers = list(answers)
    model = ["--endpoint", server.url, "--model", "m", *options]
    return main(["draft", "page.html", "--type", "Product", *model])


def written():
    return Path("draft/mapping.yarrrml.yml").read_text()


def test_each_kind_of_problem_feeds_the_next_attempt(server):
    answers = ["mappings: [", GOOD.replace("//b", "//i"), f"Here:\n```yaml\n{GOOD}```"]
    assert draft(server, answers, "--max-characters", "500") == 0
    first, second, third = server.questions
    assert "name (required)" in first and "aggregateRating is required" in first
    assert '<b class="cost">9.50</b> today' in first and first.count("filler") < 40
    assert "malformed YAML" in second
    assert "Matched nothing: offer: $(//i)" in third and "must have a price" in third
    assert written() == GOOD
    assert server.keys == {f"Bearer {KEY}"}


def test_attempts_are_bounded_and_the_best_draft_is_kept(server, capsys):
    assert draft(server, ["no", "&a [*a]", GOOD], "--attempts", "2") == 1
    assert len(server.questions) == 2
    assert "is required" in capsys.readouterr().err
    assert "schema:name" in written()


def test_a_low_score_asks_again(server):
    low = json.dumps({"score": 3, "problems": ["The currency is missing."]})
    assert draft(server, [GOOD, low, GOOD, '{"score": 9}'], "--quality-check") == 0
    assert '"price": "9.50"' in server.questions[1]
    assert "The currency is missing." in server.questions[2]


def test_a_quality_check_without_a_score_is_no_pass(server, capsys):
    assert draft(server, [GOOD, "Fine!"], "--quality-check", "--attempts", "1") == 1
    assert "gave no score" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new", "refusal"),
    [
        ("__XHTML__", "private.xml", "The only source allowed"),
        ("__XHTML__", "__DOCUMENT__", "The only source allowed"),
        ("$(//h1)", '{function: "grel:toUpperCase(valueParameter = $(//h1))"}', "no function"),
        ("$(//h1)", "\"$(unparsed-text('private.xml'))\"", "unparsed-text() is not allowed"),
        ("$(//h1)", "\"$(environment-variable('OPENAI_API_KEY'))\"", "is not allowed"),
        ("$(//h1)", "Kettle", "'Kettle' is a constant"),
    ],
)
def test_a_drafted_mapping_may_only_select_from_its_page(server, project, old, new, refusal):
    project.write("private.xml", "<html><h1>classified</h1><b>1</b></html>")
    assert draft(server, [GOOD.replace(old, new), GOOD]) == 0
    assert refusal in server.questions[1]
    assert not any(secret in server.questions[1] for secret in ("classified", KEY))


@pytest.mark.parametrize("answer", [(401, {"error": {"message": f"Bad key {KEY}"}}), (200, {})])
def test_a_failing_endpoint_leaves_the_built_in_draft_and_shows_no_key(server, capsys, answer):
    assert draft(server, [answer]) == 2
    assert KEY not in capsys.readouterr().err
    assert "schema:name" in written()


def test_without_an_endpoint_nothing_is_contacted(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert main(["draft", "page.html", "--type", "Article"]) == 0
    assert server.questions == []


def test_a_url_in_place_of_a_page_is_not_fetched(server, capsys):
    assert main(["draft", server.url, "--type", "Article"]) == 2
    assert "Save the page" in capsys.readouterr().err


def test_an_excerpt_is_well_formed_and_keeps_words_apart():
    text = excerpt(xhtml.parse(f"<p>Buy <b>red</b> <script>x</script>tea</p>{PAGE}"), 300)
    assert len(text) <= 300
    assert "".join(etree.fromstring(text).itertext()).startswith("Buy red tea")
