"""House rules: a designer's own rules, each in one Python file outside the package.

`declaring` is what such a file calls, and `files` reads one once the user agrees. `combined` lays
several out in one game. `translating` rewrites their hooks into calls of `game`, and `linking`
compiles those and gives the engine their addresses.
"""
