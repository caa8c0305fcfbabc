"""The manual as data: its pages, their blocks of code, and the commands in those."""

import re
import shlex
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path

from conftest import ROOT
from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt().enable("table")


@dataclass
class Page:
    path: Path

    def __str__(self):
        return self.path.relative_to(ROOT).as_posix()

    @cached_property
    def text(self):
        return self.path.read_text("utf-8")

    @cached_property
    def tokens(self):
        return _MARKDOWN.parse(self.text)

    def blocks(self, *languages):
        return [token for token in self.tokens if token.type == "fence" and token.info in languages]

    def inline(self, kind):
        return [child for token in self.tokens for child in token.children or () if child.type == kind]

    @property
    def spans(self):
        """The pieces of code inside sentences and tables."""
        return [span.content for span in self.inline("code_inline")]

    @property
    def links(self):
        links = [link.attrs["href"] for link in self.inline("link_open")]
        return links + [image.attrs["src"] for image in self.inline("image")]

    @property
    def anchors(self):
        headings = [
            self.tokens[at + 1] for at, token in enumerate(self.tokens) if token.type == "heading_open"
        ]
        return {re.sub(r"[^\w -]", "", heading.content).lower().replace(" ", "-") for heading in headings}


def pages(*patterns):
    return [Page(path) for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def command_lines(script):
    """For each line, its commands as lists of words. Redirections stay among the words."""
    for line in script.replace("\\\n", " ").splitlines():
        words = shlex.split(line, comments=True)
        runs = groupby(words, lambda word: word in ("|", "&&"))
        if commands := [list(run) for is_joint, run in runs if not is_joint]:
            yield commands


def without_redirections(command):
    """The words that the program gets, and the file after each of < and >."""
    arguments, files, words = [], {}, iter(command)
    for word in words:
        if word in ("<", ">"):
            files[word] = next(words)
        else:
            arguments.append(word)
    return arguments, files
