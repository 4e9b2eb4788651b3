"""Marking English for translation where it is declared, ahead of being said."""


def later(message: str) -> str:
    return message
