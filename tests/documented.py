"""Comparing a table with the columns that its docstring lists."""

import fnmatch
import re

import api_reference as reference

EVERYTHING = dict(reference.everything())


def assert_documented(name, table, absent=()):
    section = reference.sections(EVERYTHING[name])["Columns"]
    listed = [column for columns, _ in reference.entries(section) for column in columns]
    patterns = {each: re.sub("[A-Z]+", "*", each) for each in listed if each not in absent}
    matched = {each: fnmatch.filter(table.columns, pattern) for each, pattern in patterns.items()}
    assert all(matched.values()), (name, matched)
    assert {column for each in matched.values() for column in each} == set(table.columns), name
