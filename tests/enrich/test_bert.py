import json

import pytest
from stages import BASE

from docmill.enrich.entities import models
from docmill.enrich.entities.bert_engine import BertEngine
from docmill.enrich.entities.finder import EntityFinder
from docmill.errors import DocmillError
from docmill.settings import EntitySettings

NAME = "hf:dslim/bert-base-NER"


def test_a_long_text_has_true_offsets():
    models.fetch(NAME)
    text = "😀 Then Zoë Roth left Deutsche Bahn for Oslo.\n" + "It rained all day. " * 40
    found = EntityFinder(EntitySettings({"default": NAME}), BASE).in_text(text * 4)
    expected = [("Zoë Roth", "PERSON"), ("Deutsche Bahn", "ORG"), ("Oslo", "LOC")]
    assert [((text * 4)[e.start : e.end], e.type) for e in found] == expected * 4


def test_another_architecture_is_refused(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"architectures": ["RobertaModel"]}))
    with pytest.raises(DocmillError, match="only BertForTokenClassification"):
        BertEngine(tmp_path)
