"""Small stylesheets."""

from xml.sax.saxutils import quoteattr

from docmill.convert.xslt.files import AMA, XSL

EXSLT = {
    "exsl": "common",
    "str": "strings",
    "set": "sets",
    "math": "math",
    "dyn": "dynamic",
    "func": "functions",
}
NAMESPACES = {
    "xsl": XSL,
    "ama": AMA,
    "xalan": "http://xml.apache.org/xalan",
    "date": "http://exslt.org/dates-and-times",
    "java": "http://xml.apache.org/xalan/java",
    **{prefix: f"http://exslt.org/{name}" for prefix, name in EXSLT.items()},
}


def module(top):
    declarations = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
    return f"""<xsl:stylesheet version="1.0" {declarations} extension-element-prefixes="exsl func xalan ama">
      {top}</xsl:stylesheet>"""


def one_field(select, top=""):
    return module(f"""{top}<xsl:template match="/"><document>
      <content name="v"><xsl:value-of select={quoteattr(select)}/></content></document></xsl:template>""")
