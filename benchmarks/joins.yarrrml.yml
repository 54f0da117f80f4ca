prefixes: {schema: "http://schema.org/", grel: "http://users.ugent.be/~bjdmeest/function/grel.ttl#"}
mappings:
  note:
    sources: [[__DOCUMENT__~xpath, /document]]
    s: __ID__
    po:
      - [a, schema:Comment]
      - p: schema:text
        o:
          function: grel:toUpperCase
          parameters: [[grel:valueParameter, "$(content[@name='text'])"]]
      - p: schema:parentItem
        o:
          mapping: note
          condition:
            function: equal
            parameters: [[str1, "$(content[@name='parent'])"], [str2, "$(content[@name='id'])"]]
