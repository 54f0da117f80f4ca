import re
import tomllib

import pytest
import yaml
from projects import HOME

from docmill.errors import DocmillError
from docmill.workflow.config import load_datasets, schema


def test_input_alone_is_a_dataset_with_every_default():
    [dataset] = load_datasets({"input": "data"}).values()
    assert (dataset.name, dataset.inputs, dataset.enrich.entities.models["en"]) == (
        "default",
        ("data",),
        "en_core_web_md",
    )
    assert dataset.mapping.is_file() and dataset.shapes[0].is_file()


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (
            {"datasets": {"d": {"input": "x", "maping": "m"}}},
            "datasets.d: unknown key 'maping'. Did you mean 'mapping'",
        ),
        ({"inputs": "x"}, "Did you mean 'input'"),
        ({"input": "x", "entities": {"feilds": []}}, "Did you mean 'fields'"),
        ({"datasets": {"d": {}}}, "'input' is a required"),
        ({"datasets": {"d": {"input": "x"}}, "key": "id"}, "'key' belongs inside a dataset"),
        ({"datasets": {"../d": {"input": "x"}}}, "letters, digits"),
        ({"datasets": {}, "input": "x"}, "both 'input' and 'datasets'"),
        ({"input": "x", "on_violation": "stop"}, "on_violation: 'stop' is not one of"),
        ({"input": "x", "base_iri": "example.org"}, "an absolute IRI"),
        ({"input": "x", "mapping": "gone.yml"}, "mapping gone.yml was not found"),
        ({"input": "x", "shapes": ["defualt"]}, "Did you mean 'default'"),
    ],
)
def test_mistakes_are_explained(config, message):
    with pytest.raises(DocmillError, match=re.escape(message)):
        load_datasets(config)


def keys_of(rule):
    if isinstance(rule, dict):
        yield from rule.get("properties", {})
        for inner in rule.values():
            yield from keys_of(inner)


def test_the_reference_describes_every_key():
    reference = (HOME / "docs/configuration.md").read_text("utf-8")
    assert set(re.findall(r"^\| `(\w+)` \|", reference, re.M)) == set(keys_of(schema()))


def test_all_pins_agree():
    pins = set((HOME / "envs/requirements.txt").read_text().splitlines())
    environments = [yaml.safe_load(path.read_text()) for path in (HOME / "envs").glob("*.yaml")]
    in_conda = {pin for own in environments for pin in own["dependencies"][-1]["pip"]}
    declared = tomllib.loads((HOME / "pyproject.toml").read_text())["project"]["dependencies"]
    assert in_conda and in_conda | {pin for pin in declared if "==" in pin} <= pins
    python = f"python={(HOME / '.python-version').read_text().strip()}"
    assert {own["dependencies"][0] for own in environments} == {python}
