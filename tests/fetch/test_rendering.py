def test_a_page_that_builds_itself_is_rendered_within_the_same_bounds(
    fetch, site, other_site, project
):
    private = other_site.url
    script = f"""
        const tries = ['{private}/x', '/away', '{project.write("s.txt", "secret").as_uri()}'].map(url => fetch(url));
        tries.push(new Promise(done => new WebSocket('{private.replace("http", "ws")}').onerror = done));
        Promise.allSettled(tries).then(() => fetch('/data')).then(own => own.text())
          .then(text => document.body.innerHTML = `<h1>${{text}}</h1>`);"""
    site.pages = {
        "/app": f'<body><iframe src="{private}/frame"></iframe><script src="/old.js"></script>',
        "/old.js": (302, {"Location": "/app.js"}, ""),
        "/app.js": (200, {"Content-Type": "text/javascript"}, script),
        "/away": (302, {"Location": f"{private}/y"}, ""),
        "/data": "Built in Köln",
    }
    assert b"<h1>" not in fetch("/app").bodies["/app"]
    rendered = fetch("/app", render=True, fetch={"wait_for": "h1"})
    assert "<h1>Built in Köln</h1>" in rendered.bodies["/app"].decode()
    assert other_site.requests == []
    site.pages["/still"] = "<p>No heading</p>"
    late = fetch("/still", render=True, fetch={"wait_for": "h1", "timeout": 1})
    assert "did not reach 'h1'" in late.reasons["/still"]


def script(text, **headers):
    return 200, {"Content-Type": "text/javascript", **headers}, text


def test_rendered_pages_share_only_scripts_that_are_the_same_for_all(fetch, site):
    def own(request):
        return script(f"document.write('<h1>{request.headers['Cookie']}</h1>')")

    html = '<body><script src="/lib.js"></script><script src="/own.js"></script>'
    site.pages = {
        "/a": (200, {"Set-Cookie": "page=a"}, html),
        "/b": (200, {"Set-Cookie": "page=b"}, html),
        "/plain": '<body><script src="/lib.js"></script>',
        "/lib.js": script(""),
        "/own.js": own,
    }
    bodies = fetch("/a", "/b", render=True, fetch={"wait_for": "load"}).bodies
    assert b"<h1>page=a</h1>" in bodies["/a"]
    assert b"<h1>page=b</h1>" in bodies["/b"]
    site.asked()
    fetch("/plain?1", "/plain?2", render=True, fetch={"wait_for": "load"})
    assert site.asked().count("/lib.js") == 1


def test_a_page_whose_data_fails_in_passing_is_not_kept_half_built(fetch, site):
    site.pages = {
        "/app": "<!DOCTYPE html><body>Loading<script>fetch('/data').then(own => own.text())"
        ".then(text => document.body.innerHTML = text)</script>",
        "/data": (503, {}, ""),
    }
    settings = {"render": True, "fetch": {"retries": 0}}
    assert fetch("/app", **settings).reasons == {
        "/app": f"it needs {site.url}/data: HTTP status 503"
    }
    site.pages["/data"] = "Built"
    assert fetch("/app", **settings).bodies == {
        "/app": b"<!DOCTYPE html><html><head></head><body>Built</body></html>"
    }


def test_a_page_whose_script_never_ends_costs_only_itself(fetch, site):
    site.pages = {
        "/busy": "<script>onload = () => setTimeout(() => { while (true); })</script>",
        "/strict": (200, {"Content-Security-Policy": "default-src 'none'"}, "A"),
    }
    fetched = fetch("/busy", "/strict", render=True, fetch={"timeout": 4})
    assert (list(fetched.bodies), list(fetched.reasons)) == (["/strict"], ["/busy"])


def test_another_site_s_page_cannot_use_the_credentials(fetch, site, other_site, monkeypatch):
    monkeypatch.setenv("TOKEN", "s3cret")
    site.pages = other_site.pages = {
        "/p": f'<body><script src="{site.url}/who.js"></script>',
        "/who.js": lambda request: script(f"document.write('{request.headers['Key']}')"),
    }
    settings = {"credentials": {site.url: {"Key": "TOKEN"}}, "wait_for": "load"}
    bodies = fetch("/p", {"urls": f"{other_site.url}/p"}, render=True, fetch=settings).bodies
    assert [b"s3cret" in body for body in bodies.values()] == [True, False]
