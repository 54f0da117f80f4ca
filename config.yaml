# The example. docs/configuration.md describes every key.
base_iri: https://example.org/id/

datasets:
  # XML records, with a stylesheet, a mapping and shapes of their own.
  complaints:
    input: resources/example/complaints
    converters:
      - type_in: text/xml
        xslt: resources/example/complaints.xsl
        params: {language: en}
    entities: {fields: [text, reply]}
    mapping: resources/example/complaints.yarrrml.yml
    shapes: [resources/example/complaints.shapes.ttl]
    on_violation: report  # or fail

  # Web pages, with every default.
  news:
    input: resources/example/news
