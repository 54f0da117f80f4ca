"""Write WARC records and CDX lines by hand, so that tests can also damage them."""

import json


def page(title, body="<p>Some text about it.</p>"):
    return f"<html><head><title>{title}</title></head><body>{body}</body></html>".encode()


def record(kind, url, block, date="2020-01-01T00:00:00Z", mime="application/http", extra=""):
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: {date}\r\n"
        f"Content-Type: {mime}\r\n{extra}Content-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def capture(url, body, status=200, mime="text/html", headers="Server: test", **about):
    head = f"HTTP/1.1 {status} Status\r\nContent-Type: {mime}\r\n{headers}\r\n\r\n"
    return record("response", url, head.encode() + body, **about)


def cdx_line(url, offset, length, kind="cdx"):
    if kind == "cdx":
        return f"key 20200101000000 {url} text/html 200 - - - {length} {offset} a.warc.gz\n"
    values = {"url": url, "mime": "text/html", "offset": offset, "length": length}
    return f"key 20200101000000 {json.dumps(values | {'filename': 'a.warc.gz'})}\n"
