"""A converter plugin: each message of an mbox file becomes a document.

converters:
  - {url: '\\.mbox$', plugin: "resources/example/mbox_plugin.py:MailboxConverter"}
"""

import re
from collections.abc import Iterator, Mapping
from email import message_from_bytes, policy

from docmill.plugins import Converter, Document, Field, Filtered, Output, Rejected, Resource


class MailboxConverter(Converter):
    parameters = ("skip-subject",)

    def configure(self, params: Mapping[str, str]) -> None:
        super().configure(params)
        self._skipped = params.get("skip-subject")

    def accepts(self, resource: Resource) -> bool:
        with resource.open() as stream:
            return stream.read(5) == b"From "

    def convert(self, resource: Resource) -> Iterator[Output]:
        about = dict(resource.metadata["application/metadata"])
        for number, raw in enumerate(re.split(rb"(?m)^From .*\n", resource.read())[1:], 1):
            url, group_id = resource.row(number)
            message = message_from_bytes(raw, policy=policy.default)
            subject, body = str(message.get("Subject", "")), message.get_body(["plain"])
            if self._skipped and self._skipped in subject:
                yield Filtered(url)
            elif body is None:
                yield Rejected(url, "the message has no plain text")
            else:
                fields = [
                    Field("title", subject),
                    Field("text", body.get_content().strip()),
                    Field("date", str(message.get("Date", ""))),
                    Field("mailbox", about["name"]),
                ]
                yield Document(fields, url, group_id)
