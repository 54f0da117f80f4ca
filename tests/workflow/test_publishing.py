import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode

import pytest
import urllib3
from projects import records


@pytest.fixture
def server(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    program = Path(sys.executable).with_name("oxigraph")
    with subprocess.Popen(
        [program, "serve", "--location", tmp_path_factory.mktemp("store"), "--bind", address]
    ) as process:
        try:
            urllib3.request(
                "GET",
                f"http://{address}/",
                retries=urllib3.Retry(20, backoff_factor=0.05, backoff_max=1),
            )
            yield f"http://{address}"
        finally:
            process.terminate()


def triples_by_graph(server):
    query = urlencode({"query": "SELECT ?g (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } } GROUP BY ?g"})
    rows = urllib3.request("GET", f"{server}/query?{query}").json()["results"]["bindings"]
    return {row["g"]["value"]: int(row["n"]["value"]) for row in rows}


def test_publishing_replaces_the_dataset_s_graph_and_no_other(project, server):
    urllib3.request(
        "PUT",
        f"{server}/store?graph=urn:other",
        body="<urn:a> <urn:b> 1 .",
        headers={"Content-Type": "text/turtle"},
    )
    publish = {"endpoint": f"{server}/store", "credentials": {"Authorization": "TOKEN"}}
    project.configure(publish=publish)
    for count in (5, 2):
        project.write("in/a.xml", records(range(count)))
        project.run(TOKEN="Bearer hush")
        published = {"urn:other": 1, "https://example.org/id/graph/d": project.summary()["triples"]}
        assert triples_by_graph(server) == published
    assert not any(
        b"hush" in path.read_bytes() for path in project.folder.rglob("*") if path.is_file()
    )

    project.write("in/b.xml", "<broken")
    project.write("in/a.xml", records(range(7)))
    project.configure(publish=publish, max_rejected=0)
    project.run(succeeds=False, TOKEN="Bearer hush")
    assert triples_by_graph(server) == published

    project.configure(publish={"endpoint": f"{server}/nowhere"})
    assert "not published" in project.run(succeeds=False).output
