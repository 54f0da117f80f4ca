# Says which statements each document gives. $(...) is an XPath into a file of enriched/.
prefixes:
  schema: http://schema.org/
  xsd: http://www.w3.org/2001/XMLSchema#

mappings:
  complaint:
    sources: [[__DOCUMENT__~xpath, /document]]
    s: __ID__
    po:
      - [a, schema:Message]
      - [schema:url, __URL__~iri]
      - [schema:identifier, "$(content[@name='number'])"]
      - [schema:headline, "$(content[@name='title'])"]
      - [schema:dateReceived, "$(content[@name='date'])", xsd:date]
      - [schema:text, "$(content[@name='text'])", "$(content[@name='language'])~lang"]
      - [schema:keywords, "$(content[@name='route'])"]
      - [schema:mentions, "$(entities/entity[@type='PERSON' or @type='ORG' or @type='GPE']/@id)~iri"]
      - p: schema:comment
        o: {mapping: reply}

  reply:
    sources: [[__DOCUMENT__~xpath, "/document/content[@name='reply']"]]
    s: __ID__/reply-$(position())
    po:
      - [a, schema:Comment]
      - [schema:text, $(.)]

  # A short mention ("Roth") has its full name ("Mia Roth") in @name, so it is skipped here.
  person:
    sources: [[__DOCUMENT__~xpath, "/document/entities/entity[@type='PERSON'][not(@name)]"]]
    s: $(@id)
    po: [[a, schema:Person], [schema:name, $(.)]]

  organization:
    sources: [[__DOCUMENT__~xpath, "/document/entities/entity[@type='ORG']"]]
    s: $(@id)
    po: [[a, schema:Organization], [schema:name, $(.)]]

  place:
    sources: [[__DOCUMENT__~xpath, "/document/entities/entity[@type='GPE']"]]
    s: $(@id)
    po: [[a, schema:Place], [schema:name, $(.)]]
