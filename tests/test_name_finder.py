from lxml import etree

from docmill.export.name_finder import with_names


def test_a_block_in_the_record_s_own_namespace_is_replaced_too():
    record = b'<doc xmlns="urn:x"><nameFinder><name>Old</name></nameFinder>end</doc>'
    root = etree.fromstring(with_names(record, ["Mia\nRoth"]))
    assert (root.text, [block.tag for block in root], root[0][0].text) == (
        "end",
        ["nameFinder"],
        "Mia Roth",
    )
