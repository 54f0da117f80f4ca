"""A model behind an OpenAI-compatible endpoint."""

import os
from typing import Any

from docmill.errors import DocmillError, needing_extra

KEY_VARIABLE = "OPENAI_API_KEY"
_SECONDS = 300


class Endpoint:
    def __init__(self, url: str, model: str) -> None:
        with needing_extra("draft", "--endpoint"):
            import openai
        self._model = model
        self._key = os.environ.get(KEY_VARIABLE, "")
        self._failure = openai.OpenAIError
        # The client insists on a key, though a local server needs none.
        self._client = openai.OpenAI(base_url=url, api_key=self._key or "none", timeout=_SECONDS)

    def ask(self, instructions: str, question: str) -> str:
        messages: Any = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": question},
        ]
        try:
            answer = self._client.chat.completions.create(model=self._model, messages=messages)
            return str(answer.choices[0].message.content or "")
        except self._failure as error:
            cause = str(error).replace(self._key, "[key]") if self._key else error
            raise DocmillError(f"The model could not be asked: {cause}") from None
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            raise DocmillError("The endpoint's answer is not a chat completion.") from error
