"""One module a format. Each has `render(lesson) -> bytes`, and does its own escaping."""
