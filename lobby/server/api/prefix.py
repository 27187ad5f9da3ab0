"""The lobby under a proxy's path prefix, whether or not the proxy takes the prefix off."""

from urllib.parse import quote

from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class PathPrefix:
    def __init__(self, app: ASGIApp, prefix: str) -> None:
        self._app = app
        self._prefix = prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path: str = scope.get("path", "/")
        # Redirects are relative, like every link, since only the browser knows the whole address.
        elsewhere = None
        if self._prefix and path == self._prefix:
            elsewhere = f"./{quote(path.rpartition('/')[2])}/"
        elif self._prefix and path.startswith(f"{self._prefix}/"):
            path = path.removeprefix(self._prefix)
            scope = {**scope, "path": path}
        if path.endswith("/") and (bare := path.rstrip("/")):
            elsewhere = "../" * (len(path) - len(bare)) + quote(bare.rpartition("/")[2])
        if elsewhere and scope["type"] == "http":
            query = scope["query_string"].decode("latin-1")
            await RedirectResponse(elsewhere + (query and f"?{query}"))(scope, receive, send)
        else:
            await self._app(scope, receive, send)
