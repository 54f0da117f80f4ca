# Run this with `docmill run`. Only `input` is required; docs/configuration.md has every key.

# The prefix of the IRIs that docmill makes. Use an address of your own.
base_iri: https://example.org/id/

datasets:
  default:  # its results go to results/default/
    # A file, folder or glob, or {urls: [...]}, {sitemap: URL} or {wayback: URL}.
    input: data

    # `docmill try FILE` shows which fields a file gives. If it cuts the file wrongly:
    # records: article  # the XML element or JSON array that is one document
    # key: id           # the field that identifies a record; it keeps IRIs stable

    # People, places and organizations. `false` is much faster, if you need none.
    entities: true

    mapping: mapping.yarrrml.yml
    shapes: [shapes.ttl]  # also built-in names, such as schemaorg or Article
    on_violation: report  # or fail
    # max_rejected: 1%    # fail if more of the inputs cannot be read
