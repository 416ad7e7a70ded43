"""Write the API reference from the public names' signatures and docstrings."""

import ast
import inspect
import re
from collections.abc import Iterator

from reinflect import api

INTRODUCTION = """# API reference

`make reference` generates this page from the code. Each name is reached as `reinflect.NAME`.
[From Python](python.md) explains `TableLike` (one table), `Tables` (one or several) and the settings.
`SystemLike` is a system's name, or [your own system](systems.md).
"""


def public_names() -> Iterator[tuple[str, str, str]]:
    """Each function, class and method, with its declaration and its docstring."""
    for name in sorted(api.__all__, key=str.casefold):
        if not callable(value := getattr(api, name)):
            continue
        node = ast.parse(inspect.getsource(value)).body[0]
        if isinstance(node, ast.FunctionDef):
            yield _function(name, node)
        elif isinstance(node, ast.ClassDef):
            fields = ", ".join(filter(_is_public, getattr(value, "__match_args__", ())))
            yield name, f"{name}({fields})" if fields else "", ast.get_docstring(node) or ""
            for method in node.body:
                if isinstance(method, ast.FunctionDef) and _is_public(method.name):
                    yield _function(f"{name}.{method.name}", method)


def _is_public(name: str) -> bool:
    return not name.startswith("_")


def _function(name: str, node: ast.FunctionDef) -> tuple[str, str, str]:
    arguments = re.sub(r"^(self|cls)(, )?", "", ast.unparse(node.args))
    returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
    is_property = "property" in map(ast.unparse, node.decorator_list)
    return name, name + ("" if is_property else f"({arguments})") + returns, ast.get_docstring(node) or ""


def reference() -> str:
    parts = [INTRODUCTION]
    for name, declaration, text in public_names():
        if "." in name:
            parts.append(f"- `{declaration}`: {' '.join(text.split())}\n")
        else:
            parts += [f"## {name}\n", *([f"`{declaration}`\n"] if declaration else []), f"{text}\n"]
    return "\n".join(parts)


if __name__ == "__main__":
    print(reference(), end="")
