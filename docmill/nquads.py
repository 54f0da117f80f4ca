"""The lines of graph.nq.

docmill writes them in one form: single spaces, no blank nodes, and only those escapes that JSON
shares. So a line comes apart without a parser.
"""

RDF_TYPE = b"<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"


def split_statement(line: bytes) -> tuple[bytes, bytes, bytes, bytes]:
    """Subject, predicate, object and graph. The graph is empty for the default one."""
    subject, predicate, rest = line[: -len(b" .\n")].split(b" ", 2)
    space = rest.find(b" ", rest.rfind(b'"') + 1)
    if space < 0:
        return subject, predicate, rest, b""
    return subject, predicate, rest[:space], rest[space + 1 :]


def split_literal(literal: bytes) -> tuple[bytes, bytes, bytes]:
    """The quoted text, the language and the datatype's IRI; the last two may be empty."""
    end = literal.rfind(b'"') + 1
    quoted, suffix = literal[:end], literal[end:]
    return (quoted, suffix[1:], b"") if suffix.startswith(b"@") else (quoted, b"", suffix[3:-1])
