"""spaCy's tokenizer and spaCy's weights, run on ONNX Runtime: the same entities, sooner."""

from collections.abc import Iterable, Iterator

import numpy as np
from spacy.attrs import IDX, IS_SPACE, LENGTH, NORM, ORTH, SENT_START
from spacy.language import Language

from docmill.enrich.entities import spacy_weights
from docmill.enrich.entities.decoder import Decoder
from docmill.enrich.entities.encoder import Encoder
from docmill.enrich.entities.mention import Mention
from docmill.enrich.entities.spacy_weights import Array
from docmill.enrich.entities.tokenizing import Tokenizing

_COLUMNS = [ORTH, NORM, IS_SPACE, SENT_START, IDX, LENGTH]
_PROBE = (
    "Ingrid Olsen left the Bank of Norway for Lisbon on 9 June 2021, and didn't return.\n"
    "Jonas Weber traf in Hamburg zwei Vertreter der Europäischen Union"
)


class FastEngine:
    name = "fast"

    def __init__(self, nlp: Language, batch_tokens: int = 16_384, max_types: int = 50_000) -> None:
        weights = spacy_weights.read_weights(nlp)
        self._nlp = nlp
        self._tokenize = Tokenizing(nlp)
        self._batch_tokens = batch_tokens
        self._encoder = Encoder(weights, max_types)
        self._decoder = Decoder(weights)

    def agrees_with_spacy(self) -> bool:
        """Compare vectors and entities on a probe, in case the layers are not what they seem."""
        doc = self._nlp.make_doc(_PROBE)
        vectors = self._encoder.encode(doc.to_array([ORTH, NORM]), np.array([len(doc)]))
        expected = [Mention(e.start_char, e.end_char, e.label_) for e in self._nlp(_PROBE).ents]
        same_vectors = np.allclose(vectors, spacy_weights.stock_vectors(self._nlp, doc), atol=1e-3)
        return same_vectors and list(self.find([_PROBE])) == [expected]

    def find(self, texts: Iterable[str]) -> Iterator[list[Mention]]:
        batch, tokens = [], 0
        for text in texts:
            batch.append(self._tokenize(text).to_array(_COLUMNS))
            tokens += len(batch[-1])
            if tokens >= self._batch_tokens:
                yield from self._find_in_batch(batch)
                batch, tokens = [], 0
        yield from self._find_in_batch(batch)

    def _find_in_batch(self, batch: list[Array]) -> list[list[Mention]]:
        found: list[list[Mention]] = [[] for _ in batch]
        lengths = np.array([len(tokens) for tokens in batch])
        if not lengths.any():
            return found
        tokens = np.concatenate(batch)
        _, _, is_space, starts_sentence, offsets, sizes = tokens.T
        is_final = np.append(starts_sentence[1:] == 1, True)
        is_final[np.cumsum(lengths) - 1] = True
        vectors = self._encoder.encode(tokens[:, :2], lengths)

        text_of = np.repeat(np.arange(len(batch)), lengths).data  # which gives plain numbers
        starts, ends = offsets.data, (offsets + sizes).data
        for first, last, label in self._decoder.decode(vectors, is_space == 1, is_final):
            found[text_of[first]].append(Mention(starts[first], ends[last], label))
        return found
