import json
import shutil

from sites import sitemap
from web_archives import page


def test_a_site_goes_from_its_sitemap_to_json_ld_and_is_fetched_once(project, site):
    site.pages = {f"/{n}": page(f"Page {n}") for n in range(500)}
    site.pages["/map"] = sitemap(*(site.url + path for path in site.pages))
    site.pages["/7"] = (503, {}, "Later")
    project.configure(input={"sitemap": f"{site.url}/map"}, export="pages", fetch={"retries": 0})
    project.run()
    assert [(own["stage"], own["reason"]) for own in project.rejected()] == [
        ("fetch", "HTTP status 503")
    ]
    site.asked()

    site.pages["/7"] = page("Page 7")
    project.run()
    pages = [json.loads(own.read_bytes()) for own in project.result("pages").glob("*.jsonld")]
    assert {own["name"] for own in pages} == {f"Page {n}" for n in range(500)}
    assert (site.asked(), project.summary()["conforms"]) == (["/7"], True)
    graph = project.result("graph.nq").read_bytes()

    jobs = project.run("--config", "refresh=true").jobs
    assert (len(site.asked()), jobs["convert_part"], jobs["enrich_shard"]) == (501, 0, 0)
    project.run("--delete-all-output")
    shutil.rmtree(project.folder / "results")
    project.run()
    assert (site.asked(), project.result("graph.nq").read_bytes()) == ([], graph)
    assert not project.run().jobs


def test_a_list_s_column_gives_each_page_its_id(project, site):
    site.pages = {"/a": page("A")}
    project.write("urls.csv", f"URL;Entity\n{site.url}/a;https://id.example/1\n")
    project.configure(input={"urls": "urls.csv"}, id="entity")
    project.run()
    assert [own.get("id") for own in project.documents()] == ["https://id.example/1"]
