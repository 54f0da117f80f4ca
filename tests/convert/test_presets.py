from xml.sax.saxutils import escape

import pytest
from stages import convert_bytes

SAMPLES = {
    "RSS": """<rss><channel><title>Feed</title><item><title>Kites</title><pubDate>Wed, 01 May 2024 10:00:00 GMT</pubDate>
      <description>&lt;p&gt;Red &lt;b&gt;ones&lt;/b&gt; fly.&lt;/p&gt;</description><author>Ann Lee</author></item></channel></rss>""",
    "Atom": """<feed xmlns="http://www.w3.org/2005/Atom"><title>Feed</title><entry><title>Kites</title><updated>2024-05-01T10:00:00Z</updated>
      <author><name>Ann Lee</name></author><content type="xhtml"><div>Red <b>ones</b> fly.</div></content></entry></feed>""",
    "OAI-PMH": """<OAI-PMH><ListRecords><record><header status="deleted"/></record><record><header/><metadata><dc><title>Kites</title>
      <creator>Ann Lee</creator><date>2024-05-01</date><description>Red ones fly.</description></dc></metadata></record></ListRecords></OAI-PMH>""",
    "PubMed": """<PubmedArticleSet><PubmedArticle><MedlineCitation><Article><Journal><Title>Flight</Title>
      <PubDate><Year>2024</Year><Month>May</Month><Day>1</Day></PubDate></Journal><ArticleTitle><i>Kites</i></ArticleTitle>
      <Abstract><AbstractText>Red <i>ones</i> fly.</AbstractText></Abstract>
      <Author><LastName>Lee</LastName><ForeName>Ann</ForeName></Author></Article></MedlineCitation></PubmedArticle></PubmedArticleSet>""",
    "MARCXML": """<collection><record><leader>x</leader><datafield tag="100"><subfield code="a">Ann Lee,</subfield></datafield>
      <datafield tag="245"><subfield code="a">Kites /</subfield></datafield><datafield tag="264"><subfield code="c">2024-05-01</subfield></datafield>
      <datafield tag="520"><subfield code="a">Red ones fly.</subfield></datafield></record></collection>""",
    "MediaWiki": """<mediawiki><siteinfo/><page><title>Kites</title><revision><text>Old</text></revision><revision><timestamp>2024-05-01T10:00:00Z</timestamp>
      <text>{{Box}}[[File:K.png|thumb|A]]'''Red''' [[kite|ones]] fly.&lt;ref&gt;Book&lt;/ref&gt;[[Category:Toys]]</text></revision></page></mediawiki>""",
    "JATS": """<article><front><article-meta><title-group><article-title>Kites</article-title></title-group><contrib-group><contrib contrib-type="author">
      <name><surname>Lee</surname><given-names>Ann</given-names></name></contrib></contrib-group>
      <pub-date><day>1</day><month>5</month><year>2024</year></pub-date></article-meta></front><body><p>Red
      <italic>ones</italic> fly.</p></body><back><ack><title>Thanks</title></ack></back></article>""",
    "TEI": """<TEI><teiHeader><fileDesc><titleStmt><title>Kites</title><author>Ann Lee</author></titleStmt>
      <publicationStmt><date when="2024-05-01"/></publicationStmt></fileDesc></teiHeader>
      <text><p>Red o<lb break="no"/>nes<lb/>fly.</p></text></TEI>""",
}


@pytest.mark.parametrize("name", SAMPLES)
def test_title_text_and_date(name):
    converted = convert_bytes(SAMPLES[name])
    assert converted.account.record_rules == {f"preset: {name}": 1}
    [fields] = converted.fields
    expected = [
        ("title", "Kites"),
        ("text", "Red ones fly."),
        ("date", "2024-05-01"),
        ("author", "Ann Lee"),
    ]
    chosen = [field for field in fields if field[0].lower() in dict(expected)]
    assert chosen == expected[: 3 if name == "MediaWiki" else 4]


def test_records_overrules_a_preset():
    assert convert_bytes(SAMPLES["RSS"], records="channel").fields[0][:2] == [
        ("element-name", "channel"),
        ("title", "Feed"),
    ]


def test_a_feed_without_items_says_so():
    assert convert_bytes("<rss><channel/></rss>").reasons == ["it is RSS with no <item>"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("if a<b then AT&T; wins", "if a<b then AT&T; wins"),
        ("Vector<T> in R&D; a guide", "Vector<T> in R&D; a guide"),
        ("List<T> &amp; caf&eacute;&#33; ?a&copy=1", "List<T> & café! ?a&copy=1"),
        ("<b>Vector<T></b> if a<b then <i>x</i>", "Vector<T> if a<b then x"),
        ('<!-- c -->See <a href="x">this', "See this"),
    ],
)
def test_a_feed_text_loses_only_real_markup(text, expected):
    item = f"<title>{escape(text)}</title><description>{escape(text)}</description>"
    assert convert_bytes(f"<rss><item>{item}</item></rss>").fields == [
        [("title", expected), ("text", expected)]
    ]


def test_a_wiki_link_with_a_colon_is_text_unless_it_leads_to_another_language():
    text = "See [[CSI: Miami]] and [[War: A history|the book]][[fr:Guerre]][[zh-yue:X]]"
    xml = f"<mediawiki><page><revision><text>{text}</text></revision></page></mediawiki>"
    assert convert_bytes(xml).documents[0].first("text") == "See CSI: Miami and the book"


@pytest.mark.parametrize(
    ("role", "is_author"), [('<contrib contrib-type="editor">', False), ("<contrib>", True)]
)
def test_an_editor_is_not_an_author(role, is_author):
    [fields] = convert_bytes(
        SAMPLES["JATS"].replace('<contrib contrib-type="author">', role)
    ).fields
    assert (("author", "Ann Lee") in fields) == is_author
    assert (("surname", "Lee") in fields) != is_author


def test_a_cited_article_s_number_is_not_the_record_s():
    cited = "<CommentsCorrections><PMID>8</PMID></CommentsCorrections>"
    xml = SAMPLES["PubMed"].replace("<MedlineCitation>", f"<MedlineCitation><PMID>7</PMID>{cited}")
    [fields] = convert_bytes(xml).fields
    assert [field for field in fields if "PMID" in field[0]] == [
        ("PMID", "7"),
        ("CommentsCorrections/PMID", "8"),
    ]
