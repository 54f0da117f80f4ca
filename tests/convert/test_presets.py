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
