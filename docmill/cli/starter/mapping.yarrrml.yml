# Says which statements each document gives, in YARRRML. $(...) is an XPath into the document:
#
#   <document url="..." id="...">
#     <content name="title">...</content>
#     <entities><entity type="PERSON" id="...">Mia Roth</entity></entities>
#   </document>
#
# `docmill try FILE` shows yours. A reference that finds nothing gives no statement.
prefixes:
  schema: http://schema.org/
  xsd: http://www.w3.org/2001/XMLSchema#

mappings:
  document:
    sources: [[__DOCUMENT__~xpath, /document]]
    s: __ID__
    po:
      - [a, schema:CreativeWork]
      - [schema:url, __URL__~iri]
      - [schema:name, "$(content[@name='title'])"]
      - [schema:text, "$(content[@name='text'])"]
      - [schema:datePublished, "$(docmill:date(content[@name='date']))", xsd:date]
      - [schema:mentions, "$(entities/entity[@type='PERSON']/@id)~iri"]

  # A short mention ("Roth") has the id of its full name, and that name in @name.
  person:
    sources: [[__DOCUMENT__~xpath, "/document/entities/entity[@type='PERSON']"]]
    s: $(@id)
    po:
      - [a, schema:Person]
      - [schema:name, "$(@name | self::*[not(@name)])"]
