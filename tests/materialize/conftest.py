import pytest

from docmill.cli.main import main


@pytest.fixture
def run(project, capsys):
    """`docmill map` on one object: its terms, or the error. `run.messages` is standard error."""

    def run(source, term, *options, subject="s: ex:row", **files):
        for name, content in files.items():
            project.write("a $,b/" + name.replace("_", "."), content)
        mapping = f"prefixes: {{ex: 'http://e/', n: 'urn:n', fn: 'http://example.org/fn#'}}\nmappings:\n  m:\n    sources: [{source}]\n    {subject}\n    po:\n      - p: ex:p\n        o: {term}\n"
        code = main(["map", str(project.write("a $,b/m.yml", mapping)), *map(str, options)])
        out, run.messages = capsys.readouterr()
        return run.messages if code else [line.split(" ", 2)[2][:-2] for line in out.splitlines()]

    return run
