"""Finding the messages of a Python file, for `make words`. Babel's own way misreads f-strings."""

import ast
from collections.abc import Container, Iterator
from typing import IO, Any


def extract(
    file: IO[bytes], keywords: Container[str], *_: Any, **__: Any
) -> Iterator[tuple[Any, ...]]:
    for node in ast.walk(ast.parse(file.read())):
        if isinstance(node, ast.Call):
            name = getattr(node.func, "attr", getattr(node.func, "id", ""))
            texts = tuple(
                each.value if isinstance(each, ast.Constant) else None for each in node.args
            )
            if name in keywords and texts and texts[0]:
                yield node.lineno, name, texts, []
