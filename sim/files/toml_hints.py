"""What someone who is no programmer most likely meant by a line that is not TOML."""

import re

# A string may lack its closing quote, so that one pass always gets through the text.
STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\[^\n])*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*",
    re.DOTALL,
)
BACKSLASHES = (
    "Backslashes between double quotes are read as codes. "
    'Write a path with forward slashes, as in "boards/new.csv", or between single quotes.'
)
_SMART_QUOTES = "\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb"
_PLAIN_KEY = re.compile(r"[A-Za-z0-9_-]+|\".*\"|'.*'")

# Tried in order on the line, with its strings emptied and its comment removed.
_BY_LOOK = (
    (r"^```", "Delete this line, which came with the copied text."),
    (r"^(//|;|--|/\*)|\s//", "Start a comment with #."),
    (rf"(^|[=\[,])\s*[{_SMART_QUOTES}]", 'Replace the curly quotes with straight ones: ".'),
    (r"[^\S \t]|[\u200b\ufeff]", "It holds a no-break or invisible space. Type the line again."),
    (r"[\u2212\u2010-\u2014] ?\d", "Write the minus sign as a plain hyphen: -."),
    (r"^[\w.-]+\s*:", "Write = between a key and its value, not a colon."),
    (r"=\s*$", "Give the key a value, or delete the line."),
    (r"=\s*[+-]?\d+,\d+$", "Write a decimal with a point (7.5), and a list in brackets ([7, 5])."),
    (r"(?i)=\s*\[?\s*(?!(?-i:true|false))(true|false|vrai|faux|yes|no|oui|non|on|off)\b[^.]*$",
     "Write true or false, in lower case."),
    (r";$|^[^\[{]*=[^\[{]*,$", "Remove the mark at the end of the line."),
    (r"\[.*;", "Separate the items of a list with commas."),
    (r"=\s*\(|^[^\[{]*=\s*(\"\"|[+-]?\d+)\s*[,;]", "Write a list in square brackets: [1, 2]."),
    (r"=\s*[+-]?(0\d|\.\d|\d+\.$)", "Write numbers as 7 or 0.5, with no other zero or point."),
    (r"=\s*[+-]?\d[\d.]*(\s+[^\W\d]+|\s*(%|s|min))$", "Write the number alone, with no unit."),
    (r"=\s*[+-]?\d+(\s\d{3})+$", "Write the number with no spaces."),
    (r"\\", 'Put the path in quotes, with / in place of backslashes: "boards/new.csv".'),
    (r"[=\[,]\s*(?!true\b|false\b)([^\W\d]|[~/]|\.\.?/)[^=]*$", 'Put text in quotes: "deck".'),
)  # fmt: skip


def hint(lines: list[str], number: int, error: str) -> str | None:
    """Advice on line `number`, given the parser's own message."""
    line = lines[number - 1].strip(" \t")[:500]
    strings = [found for found in STRING_OR_COMMENT.findall(line) if not found.startswith("#")]
    bare = STRING_OR_COMMENT.sub(lambda s: "" if s[0][0] == "#" else '""', line).strip(" \t")
    if re.search("overwrite|twice|Duplicate|redefine|immutable", error):
        return "This key or table is given twice. Keep one."
    if any(each.startswith('"') and "\\" in each for each in strings) and re.search(
        "scape|hex value|Illegal character|Unterminated", error
    ):
        return BACKSLASHES
    if advice := _quoted_name(line, error):
        return advice
    if any(len(each) == 1 or each[-1] != each[0] for each in strings):
        return 'A quote is not closed. Put text between two straight double quotes: ".'
    is_a_table = bool(re.match(r"\[[^\d\"+-]", bare)) and "=" not in bare
    if is_a_table and "]" not in bare:
        return "Close the table's name with ]."
    if "Unclosed array" in error and not re.search(r"\[.*;", bare):
        return "A list on this line or above lacks a comma or its closing ]."
    for look, advice in _BY_LOOK:
        if re.search(look, bare) and not is_a_table:
            return advice
    if "=" not in bare and "after a key" in error:
        return "Write key = value, or start the line with # if it is a comment."
    return None


def _quoted_name(line: str, error: str) -> str | None:
    """A table's name or a key needs quotes if it has an accent, a space or a sign."""
    found = re.match(r"(\[)([^\]=#]+)(\])|()([^=#\[:;/]+)(=)", line)
    if not (found and re.search("key|table declaration|Invalid statement", error)):
        return None
    start, name, end = (part for part in found.groups() if part is not None)
    parts = [part.strip().strip(_SMART_QUOTES).strip() for part in name.split(".")]
    if not all(parts) or all(map(_PLAIN_KEY.fullmatch, parts)):
        return None
    quoted = ".".join(part if _PLAIN_KEY.fullmatch(part) else f'"{part}"' for part in parts)
    if start:
        return f"A name with accents, spaces or signs needs straight quotes: [{quoted}]."
    return f"Keys have no accents, and _ for a space. Any other name needs quotes: {quoted} {end}"
