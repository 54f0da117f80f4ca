"""Read a configuration file, and say on which line it is malformed."""

import json
from pathlib import Path
from typing import Any

import yaml

from docmill.errors import DocmillError


class _Loader(yaml.SafeLoader):
    """PyYAML keeps the last of two equal keys, which would silently lose a dataset or setting."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set[str]()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    problem = f"the key '{key.value}' appears twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return node


def read_config(path: Path) -> dict[str, Any]:
    try:
        config = _parse(path.read_text("utf-8"))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise DocmillError(f"{path}, line {line}: malformed YAML: {error.problem}.") from error
    except (OSError, ValueError, yaml.YAMLError) as error:
        reason = getattr(error, "strerror", None) or error
        raise DocmillError(f"{path} cannot be read: {reason}.") from error
    if not isinstance(config, dict):
        raise DocmillError(f"{path} must hold keys with values.")
    return config


def _parse(text: str) -> Any:
    """JSON first, as Snakemake does: it may hold tabs, which YAML may not."""
    try:
        return json.loads(text)
    except ValueError:
        return yaml.load(text, _Loader)
