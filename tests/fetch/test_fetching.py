import gzip
import signal
import threading
from urllib.parse import parse_qs

import pytest
from sites import sitemap
from stylesheets import one_field
from warcio import ArchiveIterator
from web_archives import page

from docmill.errors import DocmillError
from docmill.fetch.addresses import is_public
from docmill.workflow.config import load_datasets


def snapshot_bytes(project):
    return b"".join(gzip.decompress(own.read_bytes()) for own in project.folder.glob("snapshots/*"))


def test_a_rerun_asks_only_for_new_pages_and_passing_failures(fetch, site):
    site.pages = {
        "/a": (200, {"Content-Encoding": "gzip"}, gzip.compress(b"A")),
        "/old": (301, {"Location": "/a#top"}, ""),
        "/busy": (503, {}, "Later"),
        "/big": "x" * 2000,
        "/loop": (302, {"Location": "/loop"}, ""),
        "/robots.txt": "User-agent: docmill\nDisallow: /*.secret$",
    }
    paths, limits = (
        ["/a", "/old", "/busy", "/big", "/loop", "/gone", "/x.secret"],
        {"max_mb": 0.001},
    )
    first = fetch(*paths, fetch=limits)
    assert (first.bodies, first.manifest.filtered) == ({"/a": b"A"}, 2)
    assert first.reasons == {
        "/busy": "HTTP status 503",
        "/big": "it is larger than the limit of 0.001 MB",
        "/loop": "it redirects more than 10 times",
        "/gone": "HTTP status 404",
    }
    assert {headers["User-Agent"][:8] for _, headers in site.requests} == {"docmill/"}
    assert site.asked() == ["/a", "/big", "/busy", "/busy", "/busy", "/gone", "/loop", "/old"]
    site.pages |= {"/busy": "B", "/new": "N"}
    second = fetch(*paths, "/new", fetch=limits)
    assert (site.asked(), second.manifest.has_passing_failures) == (["/busy", "/new"], False)
    assert list(fetch("/big").bodies) == ["/big"]


def test_a_refresh_uses_lastmod_and_conditions_and_only_adds(fetch, site, project):
    def tagged(request):
        return (
            (304, {}, "")
            if request.headers["If-None-Match"] == '"1"'
            else (200, {"ETag": '"1"'}, "T")
        )

    entries = [
        (f"{site.url}/old", "2001-01-01"),
        *(f"{site.url}/{name}" for name in ("tag", "same", "edit", "down")),
    ]
    site.pages = {
        "/map": sitemap(*entries),
        "/old": "O",
        "/tag": tagged,
        "/same": "S",
        "/edit": "1",
        "/down": "D",
    }
    first = fetch({"sitemap": f"{site.url}/map"})
    [before] = project.folder.glob("snapshots/*")
    stored = before.read_bytes()
    site.asked()
    site.pages |= {"/edit": "2", "/down": (500, {}, "")}
    second = fetch({"sitemap": f"{site.url}/map"}, refresh=True, fetch={"retries": 0})
    assert site.asked() == ["/down", "/edit", "/map", "/same", "/tag"]
    assert second.bodies == first.bodies | {"/edit": b"2"}
    assert second.manifest.kept_stale == [f"{site.url}/down"]
    assert before.read_bytes() == stored
    with max(project.folder.glob("snapshots/*")).open("rb") as stream:
        added = [
            own.rec_headers["WARC-Target-URI"]
            for own in ArchiveIterator(stream, check_digests="raise")
        ]
    assert added == [f"{site.url}/edit"]


def test_an_interrupted_fetch_resumes(fetch, site, project):
    site.pages = {"/a": "A", "/b": "B"}
    fetch("/a", "/b")
    site.asked()
    [file] = project.folder.glob("snapshots/*")
    file.write_bytes(file.read_bytes()[:-20])
    assert fetch("/a", "/b").bodies == {"/a": b"A", "/b": b"B"}
    assert len(site.asked()) == 1


def test_sitemap_indexes_with_gzip_a_pattern_and_a_limit(fetch, site):
    parts = [f"{site.url}/{name}" for name in ("1.xml.gz", "index", "missing", "2.txt", "unread")]
    site.pages = {
        "/index": sitemap(*parts, root="sitemapindex"),
        "/1.xml.gz": gzip.compress(sitemap(f"{site.url}/p1", f"{site.url}/x").encode()),
        "/2.txt": f"{site.url}/p1\n{site.url}/p2\n{site.url}/p3\n",
        **{f"/p{n}": "P" for n in range(4)},
    }
    fetched = fetch({"sitemap": f"{site.url}/index", "match": r"/p\d", "limit": 2})
    assert (list(fetched.bodies), list(fetched.reasons)) == (["/p1", "/p2"], ["/missing"])
    with pytest.raises(DocmillError, match="/none cannot be used: HTTP status 404"):
        fetch({"sitemap": f"{site.url}/none"})


def test_a_text_sitemap_has_one_url_on_each_line(fetch, site):
    site.pages = {"/map": f"{site.url}/a b\r\n\r\n", "/a%20b": "A"}
    fetched = fetch({"sitemap": f"{site.url}/map"})
    assert (list(fetched.bodies.values()), fetched.reasons) == ([b"A"], {})


def test_nothing_leads_to_a_file_or_to_an_unnamed_private_address(fetch, site, other_site, project):
    secret, private = project.write("secret.txt", "secret").as_uri(), f"{other_site.url}/a"
    other_site.pages = {"/a": "A"}
    site.pages = {
        "/map": sitemap(secret, private, f"{site.url}/1", f"{site.url}/2", f"{site.url}/3"),
        "/1": (302, {"Location": secret}, ""),
        "/2": (302, {"Location": private}, ""),
        "/3": page("3", f'<a href="{private}?link">x</a>'),
    }
    project.write("s.xsl", one_field("ama:crawlEnqueueUrl(//a/@href)"))
    settings = {"converters": [{"xslt": "s.xsl", "type_in": "text/html"}]}
    fetched = fetch({"sitemap": f"{site.url}/map"}, **settings)
    assert (list(fetched.bodies), len(fetched.reasons), other_site.requests) == (["/3"], 5, [])
    assert "private address that no input names" in fetched.reasons["/2"]
    assert private in fetch({"sitemap": f"{site.url}/map"}, fetch={"allow": other_site.url}).bodies


@pytest.mark.parametrize(
    "address",
    [
        "10.1.2.3",
        "169.254.0.9",
        "100.64.0.1",
        "0.0.0.0",
        "::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "fd00::1",
    ],
)
def test_private_addresses_are_known(address):
    assert not is_public(address)
    assert is_public("9.9.9.9")


def test_credentials_stay_with_their_site(fetch, site, other_site, project, monkeypatch):
    monkeypatch.setenv("TOKEN", "Bearer s3cret")
    echo = {"Set-Cookie": "t=s3cret", "X-Echo": "s3cret"}
    site.pages = {"/a": (200, echo, "A"), "/away": (302, {"Location": f"{other_site.url}/b"}, "")}
    other_site.pages = {"/b": "B"}
    project.write(
        "urls.txt", f"{site.url}/a\n{site.url}/away\n{site.url.replace('//', '//me:s3cret@')}/c"
    )
    settings = {"credentials": {site.url: {"Authorization": "TOKEN"}}, "allow": other_site.url}
    assert len(fetch({"urls": "urls.txt"}, fetch=settings).bodies) == 2
    assert {headers["Authorization"] for _, headers in site.requests} == {"Bearer s3cret"}
    assert {headers["Authorization"] for _, headers in other_site.requests} == {None}
    assert b"s3cret" not in snapshot_bytes(project) + (project.folder / "manifest").read_bytes()


def test_a_host_gets_few_requests_at_once(fetch, site):
    running, counts, together = [], [], threading.Barrier(2, timeout=20)

    def slow(request):
        running.append(request)
        together.wait()
        counts.append(len(running))
        together.wait()
        running.remove(request)
        return "P"

    site.pages = {"/p": slow}
    assert len(fetch(*(f"/p?{n}" for n in range(20)), fetch={"per_host": 2}).bodies) == 20
    assert max(counts) == 2


def test_a_long_retry_after_ends_the_requests_to_that_host(fetch, site):
    site.pages = {"/p": (429, {"Retry-After": "3600"}, "")}
    fetched = fetch("/p?1", "/p?2", "/p?3", fetch={"per_host": 1})
    assert set(fetched.reasons.values()) == {"its host asks for a pause of 60 minutes"}
    assert (len(site.asked()), fetched.manifest.has_passing_failures) == (1, True)


def test_a_body_that_never_ends_and_a_failing_robots_txt(fetch, site):
    site.pages = {"/a": (200, {"Content-Length": 99}, "short")}
    assert fetch("/a", fetch={"timeout": 0.2, "retries": 0}).reasons == {
        "/a": "it did not arrive within 0.2 s"
    }
    site.pages = {"/a": "A", "/robots.txt": (503, {}, "")}
    assert "robots.txt could not be read" in fetch("/a").reasons["/a"]


@pytest.mark.parametrize(("hops", "pages"), [(0, 1), (1, 2), (5, 3)])
def test_a_stylesheet_enqueues_pages_up_to_the_hop_limit(fetch, site, project, hops, pages):
    site.pages = {f"/{n}": page(n, f'<a href="{(n + 1) % 3}">next</a>') for n in range(3)}
    project.write("s.xsl", one_field("ama:crawlEnqueueUrl(//a/@href)"))
    converters = [{"xslt": "s.xsl", "type_in": "text/html"}]
    assert len(fetch("/0", converters=converters, fetch={"hops": hops}).bodies) == pages


def test_wayback_captures_are_listed_page_by_page_and_filtered_first(fetch, site):
    rows = [
        "k 20200101000000 http://e.org/ text/html 200 D 1\nk 20200101000000 http://e.org/p image/png 200 D 1",
        "k 20210101000000 http://e.org/ warc/revisit - D 1\nk 20210101000000 http://e.org/x text/html 404 D 1",
    ]

    def index(request):
        query = parse_qs(request.path.partition("?")[2])
        assert query["url"] == ["e.org/*"]
        return "2\n" if "showNumPages" in query else rows[int(query["page"][0])]

    site.pages = {
        "/cdx/search/cdx": index,
        **{f"/web/{y}0101000000id_/http://e.org/": y for y in ("2020", "2021")},
    }
    entry = {"wayback": "e.org/*", "endpoint": site.url}
    assert list(fetch(entry, filter={"latest": True}).bodies.values()) == [b"2021"]
    fetched = fetch(entry)
    assert fetched.bodies == {
        "20200101000000/http://e.org/": b"2020",
        "20210101000000/http://e.org/": b"2021",
    }
    assert (fetched.manifest.filtered, sum("/web/" in path for path in site.asked())) == (2, 2)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"urls": "http://me:pw@host/"}, "user name or password"),
        ({"urls": "file:///a"}, "not an http or https URL"),
        ({"urls": "none.txt"}, "list of URLs none.txt was not found"),
        ({"sitemap": "http://a/", "wayback": "a"}, "An input on the web is"),
        ({"sitmap": "http://a/"}, "Did you mean 'sitemap'"),
    ],
)
def test_mistakes_in_the_settings(entry, message):
    with pytest.raises(DocmillError, match=message):
        load_datasets({"input": entry})


@pytest.mark.parametrize(
    ("name", "text", "rejected"),
    [
        ("u.txt", "Pages to fetch, May\n\n{0}/a\n{0}/b,c\n", ["Pages to fetch, May"]),
        ("u.txt", "example.com/x\n{0}/a\n# later\n{0}/b,c\n", ["example.com/x"]),
        ("u.csv", 'URL\r\n{0}/a\r\n\r\n"{0}/b,c"\r\n', []),
        ("u.csv", "url\n{0}/a\n{0}/b,c\n", []),
        ("u.csv", "{0}/a;\n{0}/b,c;\n", []),
        ("u.csv", 'url,note\n{0}/a,1\n,to do\n"{0}/b,c",3\n', ["u.csv?row=2"]),
        ("u.txt", "Address\tStatus\n{0}/a\t200\n{0}/b,c\t200\n", []),
        ("u.csv", "{0}/a;First\n{0}/b,c;Second\n", []),
        ("u.csv", '{0}/a,First\n"{0}/b,c",\n', []),
        ("u.txt", "{0}/a\tFirst\n{0}/b,c\t\n", []),
        ("u.json", '["{0}/a", "{0}/b,c"]', []),
    ],
)
def test_a_bad_line_of_a_list_costs_only_itself(fetch, site, project, name, text, rejected):
    site.pages = {"/a": "A", "/b,c": "B"}
    project.write(name, text.format(site.url))
    fetched = fetch({"urls": name})
    assert (list(fetched.bodies), list(fetched.reasons)) == (["/a", "/b,c"], rejected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("example.com/a\nexample.com/b\n", "no URL that starts with http:// or https://"),
        ("url,n\nexample.com/a,1\n", "no URL that starts with http:// or https://"),
        ("http://a.invalid/,x\nb.invalid,y\nhttp://c.invalid/,y\n", "told from a header"),
        ("from,to\nhttp://a.invalid/,http://b.invalid/\n", "'from' and 'to'.*Name one 'url'"),
    ],
)
def test_a_list_that_cannot_be_used_says_why(fetch, project, text, message):
    project.write("u.csv", text)
    with pytest.raises(DocmillError, match=message):
        fetch({"urls": "u.csv"})


@pytest.mark.parametrize("broken", [(403, {}, "No"), "<html><p>Maintenance</p></html>"])
def test_a_listing_that_stopped_a_run_is_asked_for_again(fetch, site, broken):
    inputs = {"sitemap": f"{site.url}/map"}, {"wayback": "e.org", "endpoint": site.url}
    site.pages = {"/map": broken, "/cdx/search/cdx": broken, "/a": "A"}
    for entry in inputs:
        with pytest.raises(DocmillError):
            fetch(entry)
        assert len(site.asked()) == 1
    site.pages |= {
        "/map": sitemap(f"{site.url}/a"),
        "/cdx/search/cdx": "k 20200101000000 http://e.org/ text/html 200 D 1",
        "/web/20200101000000id_/http://e.org/": "E",
    }
    assert list(fetch(*inputs).bodies.values()) == [b"A", b"E"]


def test_a_row_of_broken_pages_does_not_hide_those_behind_it(fetch, site):
    site.pages = {"/broken": (500, {}, ""), "/good": "G"}
    paths = [*(f"/broken?{n}" for n in range(60)), *(f"/good?{n}" for n in range(300))]
    assert list(fetch(*paths, fetch={"retries": 0}).bodies) == paths[60:]


@pytest.fixture
def interruptible():
    """A shell starts background commands with this signal ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_an_interruption_does_not_wait_for_the_crawl_delay(fetch, site, interruptible):
    def interrupt(_):
        timer.start()
        return "P"

    timer = threading.Timer(0.5, signal.pthread_kill, [threading.get_ident(), signal.SIGINT])
    site.pages = {"/robots.txt": "User-agent: *\nCrawl-delay: 5", "/p": interrupt}
    with pytest.raises(KeyboardInterrupt):
        fetch("/p?1", "/p?2")
    assert len(site.asked()) == 1


def test_an_archived_redirect_does_not_pass_for_the_page_that_it_leads_to(fetch, site):
    site.pages = {
        "/cdx/search/cdx": "k 2020 http://e.org/old warc/revisit - D 1\nk 2020 http://e.org/a text/html 200 D 1",
        "/web/2020id_/http://e.org/old": (302, {"Location": "/web/2020id_/http://e.org/new"}, ""),
        "/web/2020id_/http://e.org/a": (302, {"Location": "/web/2021id_/https://www.e.org/a"}, ""),
        "/web/2020id_/http://e.org/new": "New",
        "/web/2021id_/https://www.e.org/a": "A",
    }
    fetched = fetch({"wayback": "e.org/*", "endpoint": site.url})
    assert list(fetched.bodies.values()) == [b"A"]
    assert list(fetched.reasons.values()) == ["HTTP status 302"]
