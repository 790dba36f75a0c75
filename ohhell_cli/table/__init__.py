"""The browser table: a Starlette app, and the page that it serves from `static/`."""
