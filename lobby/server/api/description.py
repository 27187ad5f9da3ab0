"""What /openapi.json, and so /docs, says beyond the routes' own signatures."""

from typing import Any, NamedTuple

from fastapi import FastAPI

from lobby.server.accounts.accounts import MAX_PASSWORD, MIN_PASSWORD

INTRODUCTION = (
    "A request's body is a JSON object, sent with Content-Type: application/json. An answer is "
    "JSON too, unless its route says otherwise. A refusal has a status of 400 or more, and holds "
    "a sentence as `error` and the `field` at fault, if there is one. After 408, 429, 500 or 503 "
    "the same request may succeed later."
)


class FieldNote(NamedTuple):
    rule: str
    example: object


_PASSWORD = f"{MIN_PASSWORD} to {MAX_PASSWORD} characters, and not an obvious one."
FIELD_NOTES = {
    "username": FieldNote(
        "2 to 20 letters (A to Z), digits, _ or -, beginning with a letter or a digit. "
        "No two players' names differ only in letter case.",
        "Ada",
    ),
    "password": FieldNote(_PASSWORD, "four unrelated words"),
    "new_password": FieldNote(_PASSWORD, "five quite different words"),
    "initials": FieldNote("Three letters (A to Z) or digits, for the high scores.", "ADA"),
    "token": FieldNote("As /adduser, /guest or /login gave it.", "TOKEN"),
    "mode": FieldNote("The name of a mode. /online lists those that have a board.", "swarm"),
    "mode_version": FieldNote("The version of the mode that the game has.", 1),
    "replay": FieldNote("The replay's file, in base64.", "BASE64"),
}
"""A field of a request means the same on every route."""


def describe(app: FastAPI) -> None:
    """Call it once every route is there."""
    plain = app.openapi

    def described() -> dict[str, Any]:
        if app.openapi_schema is not None:
            return app.openapi_schema
        api = plain()
        api["info"]["description"] = INTRODUCTION
        api["servers"] = [{"url": "."}]  # Relative, so that it holds under a path prefix.
        for route in (each for methods in api["paths"].values() for each in methods.values()):
            for media in route.get("requestBody", {}).get("content", {}).values():
                if name := media.get("schema", {}).get("$ref", "").rpartition("/")[2]:
                    media["example"] = _annotate(api["components"]["schemas"][name])
        return api

    app.openapi = described  # type: ignore[method-assign]  # FastAPI's documented way.


def _annotate(schema: dict[str, Any]) -> dict[str, object]:
    """Add its fields' rules to a request's schema, and return an example of it."""
    fields = schema.get("properties", {})
    for name in fields.keys() & FIELD_NOTES.keys():
        fields[name].setdefault("description", FIELD_NOTES[name].rule)
    wanted = *(schema.get("required") or ["username"]), "password"
    return {name: _example(name, field) for name, field in fields.items() if name in wanted}


def _example(name: str, field: dict[str, Any]) -> object:
    if name in FIELD_NOTES:
        return FIELD_NOTES[name].example
    return {"integer": 1, "number": 1, "boolean": True}.get(field.get("type", ""), name.upper())
