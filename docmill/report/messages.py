"""What a run should tell its user, although nothing failed."""

from collections.abc import Iterator

from docmill.accounts import Accounts, EnrichAccount, PartAccount, ValidationAccount
from docmill.settings import ConvertSettings, Dataset, EntitySettings
from docmill.validate import built_in


def messages(dataset: Dataset, accounts: Accounts) -> Iterator[str]:
    if not accounts.graph.triples:
        yield "The mapping gave no triple. See unmatched_references in summary.json."
    yield from _about_shapes(accounts.validation)
    yield from _about_inputs(dataset.convert, accounts.parts)
    if dataset.enrich.entities:
        yield from _about_entities(dataset.enrich.entities, accounts.enriched)


def _about_shapes(validation: ValidationAccount) -> Iterator[str]:
    idle = sorted(
        shape
        for shape, count in validation.shapes.items()
        if not count and not shape.startswith(built_in.NAMESPACE)
    )
    if not validation.focus_nodes:
        yield (
            "The shapes targeted no node, so nothing was checked. Compare their targets with the "
            "classes in the graph, and mind http:// and https://."
        )
    elif idle:
        yield f"Shapes that targeted no node, and so checked nothing: {', '.join(idle)}."


def _about_inputs(settings: ConvertSettings, parts: list[PartAccount]) -> Iterator[str]:
    if stale := [url for part in parts for url in part.kept_stale]:
        yield (
            f"Pages that the refresh could not reach, and whose old snapshot stands: {len(stale)}, "
            f"such as {stale[0]}."
        )
    used = {index for part in parts for index in part.converters_used}
    for index, converter in enumerate(settings.converters):
        if index not in used:
            yield (
                f"Converter {index + 1}, {converter.name}, took no input. Check its type_in and "
                "url; without type_in, a stylesheet takes only XML."
            )
    if settings.key and (keyless := sum(part.records - part.keyed for part in parts)):
        yield f"Records that lack the key '{settings.key}', and so joined none: {keyless}."


def _about_entities(settings: EntitySettings, shards: list[EnrichAccount]) -> Iterator[str]:
    if foreign := sum(shard.without_model for shard in shards):
        yield (
            f"Documents with text in a language that has no model, and so not searched: {foreign}. "
            "Name one in entities.model."
        )
    found = {name for shard in shards for name in shard.entity_types}
    for name in sorted(set(settings.types or ()) - found):
        yield f"No entity has the type '{name}', which entities.types names."
    searched = {field.lower() for shard in shards for field in shard.fields_searched}
    for field in settings.fields or ():
        if field.lower() not in searched:
            yield f"No document has the field '{field}', which entities.fields names."
