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
  refresh:
    description: Whether to ask again for pages that have been fetched.
    enum: [true, false, "true", "false"]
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
  patterns: &patterns {type: object, additionalProperties: {type: [string, number, boolean]}}
  input: &input
    type: [string, object]
    minLength: 1
    additionalProperties: false
    properties:
      urls:
        description: URLs, or files that list them.
        <<: *texts
      sitemap:
        description: The URL of a sitemap or of an index of sitemaps.
        <<: *text
      wayback:
        description: A URL to look up in a Wayback Machine, which may end in *.
        <<: *text
      match:
        description: A regular expression that a sitemap's URLs must contain.
        <<: *text
      limit:
        description: The most pages or captures to take.
        type: integer
        minimum: 1
      endpoint:
        description: The Wayback Machine's address.
        <<: *text

  dataset:
    type: object
    additionalProperties: false
    required: [input]
    properties:
      input:
        description: A file, folder, glob, URL or input on the web, or a list of these.
        <<: *input
        type: [string, object, array]
        minItems: 1
        items: *input
      render:
        description: Whether Chromium builds each fetched page.
        type: boolean
      fetch:
        description: How to fetch.
        type: object
        additionalProperties: false
        properties:
          per_host:
            description: The most requests to one host at a time.
            type: integer
            minimum: 1
          timeout:
            description: The seconds that a response, or a page's rendering, may take.
            type: number
            exclusiveMinimum: 0
          retries:
            description: How often a request that fails in passing is repeated in one run.
            type: integer
            minimum: 0
          max_mb:
            description: The most megabytes of one page.
            type: number
            exclusiveMinimum: 0
            maximum: 250
          hops:
            description: How many links deep a stylesheet may enqueue pages.
            type: integer
            minimum: 0
          contact:
            description: A URL or address of yours, in ASCII, for the user agent.
            type: string
            pattern: ^[ -~]+$
          allow:
            description: Further sites at private addresses that may be reached.
            <<: *texts
          credentials:
            description: Sites, each with headers and the environment variables that hold them.
            type: object
            propertyNames: {type: string}
            additionalProperties:
              type: object
              propertyNames: {type: string}
              additionalProperties: *text
          wait_for:
            description: networkidle, load, domcontentloaded or a CSS selector.
            <<: *text
          browser:
            description: The name or path of Chromium.
            <<: *text
          headed:
            description: Whether to show the browser's window.
            type: boolean
      filter:
        description: Which captures and files to convert.
        type: object
        additionalProperties: false
        properties:
          status:
            description: An HTTP status such as 200 or 3xx, a list of them, or all.
            type: [integer, string, array]
            pattern: &status '^([1-5][0-9x]{2}|all)$'
            minItems: 1
            items: {type: [integer, string], pattern: *status, description: "Write 200, 3xx or all."}
          mime:
            description: Content types, in which * is a wildcard.
            <<: *texts
          url:
            description: A regular expression that the URL must contain.
            <<: *text
          from:
            description: The first year, month, day or time of capture.
          to:
            description: The last year, month, day or time of capture.
          latest:
            description: Whether to keep only the latest capture of each URL.
            type: boolean
      enrich:
        description: Fields to derive, each with its chain of functions.
        type: object
        propertyNames: {type: string}
        additionalProperties: {$ref: "#/$defs/chain"}
      export:
        description: Further outputs, which are jsonl, name-finder, ntriples, pages, rdfxml and turtle.
        type: [string, array]
        pattern: ^(jsonl|name-finder|ntriples|pages|rdfxml|turtle)$
        items: {enum: [jsonl, name-finder, ntriples, pages, rdfxml, turtle]}
      converters:
        description: Your converters, tried in order before the built-in ones.
        type: array
        items: {$ref: "#/$defs/converter"}
      records:
        description: The XML element, or the JSON array, that holds one document each.
        <<: *text
      dtd:
        description: DTD files whose entities XML inputs may use.
        <<: *texts
      catalog:
        description: XML catalogs that say where the DTDs which inputs name lie.
        <<: *texts
      document_filter:
        description: Which documents and fields to keep.
        type: object
        additionalProperties: false
        properties:
          keep_fields:
            description: The only fields to keep.
            <<: *texts
          drop_fields:
            description: Fields to drop.
            <<: *texts
          keep_if:
            description: Fields, each with a regular expression that it must match.
            <<: *patterns
          drop_if:
            description: Fields, each with a regular expression that drops the document.
            <<: *patterns
      key:
        description: The field that gives the group-id. Documents with equal keys join.
        <<: *text
      id:
        description: The field that holds a document's existing IRI. Documents with equal ones join.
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
            description: A folder, an installed package or a name to fetch; or one for each language.
            type: [string, object]
            minLength: 1
            minProperties: 1
            propertyNames:
              description: A language is two small letters, in quotes if they are no, or default.
              type: string
              pattern: ^([a-z]{2}|default)$
            additionalProperties: *text
          types:
            description: The only types of entity to keep.
            <<: *texts
          names:
            description: CSV files of known names, with the columns name, iri and type.
            <<: *texts
          tidy:
            description: Whether to trim names and make their types consistent.
            type: boolean
          engine:
            description: What runs the model.
            enum: [fast, spacy]
      mapping:
        description: A YARRRML file, or RML in Turtle.
        <<: *text
      functions:
        description: Python files of functions that the mapping may call.
        <<: *texts
      shapes:
        description: SHACL files in Turtle and names of built-in shapes.
        <<: *texts
      validate:
        description: Whether the merged graph is validated, or each document alone.
        enum: [graph, documents]
      vocabulary:
        description: A release of schema.org, for the built-in shapes.
        <<: *text
      on_violation:
        description: Whether a graph that does not conform fails the run.
        enum: [report, fail]
      max_rejected:
        description: The most inputs that may be rejected, as a number or a share such as 0.05 or 5%.
        type: [number, string]
        minimum: 0
        pattern: ^\d\d?(\.\d+)? ?%$
      max_seconds:
        description: The seconds that one input may take without giving a record.
        type: number
        exclusiveMinimum: 0
      max_memory_mb:
        description: The megabytes of memory that a job may hold while it reads one input.
        type: number
        minimum: 200
      publish:
        description: Where to put the graph, by the SPARQL Graph Store Protocol.
        type: object
        additionalProperties: false
        required: [endpoint]
        properties:
          endpoint:
            description: The URL of the store, with http or https and no password.
            type: string
            pattern: ^https?://[^/@\s]+(/\S*)?$
          graph:
            description: The IRI of the graph to replace, or default.
            type: string
            pattern: ^(default|[A-Za-z][A-Za-z0-9+.-]*:\S+)$
          credentials:
            description: Headers, each with the environment variable that holds it.
            type: object
            propertyNames: {type: string}
            additionalProperties: *text

  chain:
    description: "A list of functions, such as [{first: h1}, text]."
    type: [array, string, object]
    minItems: 1
    minProperties: 1
    maxProperties: 1
    items:
      description: "A function is a name, or one name with its argument, such as {first: h1}."
      type: [string, object]
      minProperties: 1
      maxProperties: 1

  converter:
    type: object
    additionalProperties: false
    properties:
      xslt:
        description: A stylesheet.
        <<: *text
      plugin:
        description: A Python converter, as FILE.py:CLASS, an entry point or a built-in name.
        <<: *text
      type_in:
        description: The content types that the converter takes.
        <<: *texts
      type_meta:
        description: The content types of the metadata that it may read.
        type: [string, array]
        items: *text
      type_out:
        description: The content type of what it gives.
        <<: *text
      url:
        description: A regular expression that the URL must contain.
        <<: *text
      params:
        description: Its parameters.
        type: object
        additionalProperties: {type: [string, number, boolean]}
