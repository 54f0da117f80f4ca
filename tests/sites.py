"""A web site on loopback, which records what it is asked."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Site(ThreadingHTTPServer):
    """A page is a body, a tuple of status, headers and body, or a function of the request."""

    request_queue_size = 100

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.requests = {}, []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def asked(self):
        """The paths since the last call, without robots.txt."""
        paths = sorted(path for path, _ in self.requests if path != "/robots.txt")
        self.requests.clear()
        return paths

    def handle_error(self, *_):
        pass  # a client that gives up breaks the pipe


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        pages = self.server.pages
        page = pages.get(self.path) or pages.get(self.path.partition("?")[0], (404, {}, "Gone"))
        page = page(self) if callable(page) else page
        status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in (
            {"Content-Type": "text/html", "Content-Length": len(body)} | headers
        ).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def sitemap(*entries, root="urlset"):
    """An entry is a URL, or one with its lastmod."""
    tag = "url" if root == "urlset" else "sitemap"
    pairs = (entry if isinstance(entry, tuple) else (entry, "") for entry in entries)
    rows = "".join(f"<{tag}><loc>{url}</loc><lastmod>{day}</lastmod></{tag}>" for url, day in pairs)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{rows}</{root}>'
