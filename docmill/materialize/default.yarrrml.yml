# The mapping for datasets that name none. It suits any input: a document is a CreativeWork,
# well-known fields get schema.org properties, and every other field keeps its own name.
prefixes:
  schema: http://schema.org/
  xsd: http://www.w3.org/2001/XMLSchema#
  field: $(_base_iri)field/

mappings:
  document:
    sources: [[__DOCUMENT__~xpath, /document]]
    s: __ID__
    po:
      - [a, schema:CreativeWork]
      - [schema:url, __URL__~iri]
      - [schema:name, "$(content[docmill:named('title headline')])"]
      - [schema:text, "$(content[docmill:named('text body')])"]
      - [schema:description, "$(content[docmill:named('description abstract summary')])"]
      - [schema:inLanguage, "$(content[docmill:named('language lang')])"]
      - [schema:author, "$(content[docmill:named('author creator')])"]
      - [schema:datePublished, "$(docmill:date(content[docmill:named('date pubDate published date_published')]))", xsd:date]
      - p: schema:mentions
        o: $(entities/entity[contains(' PERSON ORG GPE LOC FAC EVENT ', concat(' ', @type, ' '))]/@id)~iri

  other-field:
    sources:
      - - __DOCUMENT__~xpath
        - >-
          /document/content[not(docmill:named('element-name title headline text body description
          abstract summary language lang author creator date pubDate published date_published'))]
      # Dates are kept as they were written, unless datePublished says just the same.
      - - __DOCUMENT__~xpath
        - >-
          /document/content[docmill:named('date pubDate published date_published')]
          [position() > 1 or . != docmill:date(.)]
    s: __ID__
    po:
      - [field:$(@name), $(.)]

  tuple:
    sources: [[__DOCUMENT__~xpath, /document/tuple]]
    s: __ID__
    po:
      - [field:$(@name), __ID__/tuple/$(docmill:content-hash(.))~iri]

  tuple-member:
    sources: [[__DOCUMENT__~xpath, /document/tuple/content]]
    s: __ID__/tuple/$(docmill:content-hash(..))
    po:
      - [field:$(@name), $(.)]

  person:
    sources: [[__DOCUMENT__~xpath, "/document/entities/entity[@type='PERSON']"]]
    s: $(@id)
    po:
      - [a, schema:Person]
      - &name [schema:name, "$(@name | self::*[not(@name)])"]

  organization:
    sources: [[__DOCUMENT__~xpath, "/document/entities/entity[@type='ORG']"]]
    s: $(@id)
    po: [[a, schema:Organization], *name]

  place:
    sources: [[__DOCUMENT__~xpath, "/document/entities/entity[@type='GPE' or @type='LOC' or @type='FAC']"]]
    s: $(@id)
    po: [[a, schema:Place], *name]

  event:
    sources: [[__DOCUMENT__~xpath, "/document/entities/entity[@type='EVENT']"]]
    s: $(@id)
    po: [[a, schema:Event], *name]
