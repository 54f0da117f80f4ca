$schema: https://json-schema.org/draft/2020-12/schema
title: docmill configuration
type: object
additionalProperties: false
required: [datasets]
properties:
  base_iri:
    description: "The prefix of minted IRIs: an absolute IRI that ends in a slash, hash or colon."
    type: string
    pattern: '^[A-Za-z][A-Za-z0-9+.-]*:[^\s<>"{}|\\^`]*[/#:]$'
  part_mb:
    description: The most megabytes of source files that one convert job takes.
    type: number
    exclusiveMinimum: 0
  shard_mb:
    description: The most megabytes of documents that one enrich or materialize job takes.
    type: number
    exclusiveMinimum: 0
  pathvars:
    description: Snakemake's path variables; `results` moves the results folder.
    type: object
    additionalProperties: {type: string}
  datasets:
    description: The datasets, by name. Each gives one graph.
    type: object
    minProperties: 1
    propertyNames:
      description: A dataset's name holds letters, digits, - and _ only.
      type: string
      pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$"
    additionalProperties: {$ref: "#/$defs/dataset"}

$defs:
  text: &text {type: string, minLength: 1}
  texts: &texts {type: [string, array], minLength: 1, minItems: 1, items: *text}

  dataset:
    type: object
    additionalProperties: false
    required: [input]
    properties:
      input:
        description: A file, folder or glob, or a list of these.
        <<: *texts
      converters:
        description: Your converters, tried in order before the built-in ones.
        type: array
        items: {$ref: "#/$defs/converter"}
      records:
        description: The name of the XML element that is one document.
        <<: *text
      key:
        description: The field that gives the group-id. Documents with equal keys join.
        <<: *text
      entities:
        description: How to find entities, or false for none.
        type: [object, boolean]
        additionalProperties: false
        properties:
          fields:
            description: The fields to search.
            <<: *texts
          model:
            description: A spaCy model, as a folder, an installed package or a name to fetch.
            <<: *text
          tidy:
            description: Whether to trim names and make their types consistent.
            type: boolean
          engine:
            description: What runs the model.
            enum: [fast, spacy]
      mapping:
        description: A YARRRML file.
        <<: *text
      shapes:
        description: SHACL files in Turtle and names of built-in shapes.
        <<: *texts
      on_violation:
        description: Whether a graph that does not conform fails the run.
        enum: [report, fail]

  converter:
    type: object
    additionalProperties: false
    required: [xslt]
    properties:
      type_in:
        description: The content types that the converter takes.
        <<: *texts
      xslt:
        description: A stylesheet that writes a document or a documentList.
        <<: *text
      params:
        description: Values for the stylesheet's parameters.
        type: object
        additionalProperties: {type: [string, number, boolean]}
