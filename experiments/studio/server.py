"""Serving the studio to one person, on this machine alone."""

import contextlib
import inspect
import re
import secrets
import socket
import threading
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import uvicorn
from pydantic import ValidationError, validate_call
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from agents.bots import BotError
from agents.learned.chances import chances
from agents.spec import parse_agent
from experiments.console import tell
from experiments.errors import RunError
from experiments.plan.lineups import LEARNED
from experiments.running.runner import Runner
from experiments.running.warm import compiling, warm
from experiments.storage.files import locked, writing_to
from experiments.studio import browser
from experiments.studio.requests import Editing, Judging, Playing, Requests, html
from experiments.studio.runs import Runs
from experiments.studio.study_text import own_file
from experiments.studio.versions import Versions, start_file
from sim import Game
from sim.errors import InputError, reason_of, whole_number
from sim.files.paths import user_path
from sim.house.files import CONSENT
from sim.language import language, languages, say, speaking
from sim.limits import MAX_FILE_BYTES

_LOOPBACK = "127.0.0.1"
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")  # ssh may forward any port
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_MOST_BYTES = 2 * MAX_FILE_BYTES  # a file grows by a third on its way
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    # Only the page itself may speak to the server. A report gets an origin of its own.
    "Content-Security-Policy": "sandbox allow-scripts allow-modals allow-downloads",
}


class Studio:
    def __init__(self, study_file: Path, runs: Runs) -> None:
        self.token, self._language = secrets.token_urlsafe(24), language()
        self._editing = editing = Editing(study_file, runs)
        self.playing = Playing(study_file, runs)
        self._requests = {
            name: (owner, validate_call(method))
            for owner in (editing, Judging(study_file, runs, editing), self.playing)
            for name, method in inspect.getmembers(type(owner), inspect.isfunction)
            if not name.startswith("_")
        }
        files = StaticFiles(directory=study_file.parent / "results")
        routes = [
            Route("/", self._page),
            Route(f"/{self.token}/replay", self._replay),
            Route(f"/{self.token}/rules", self._rule_page),
            Route(f"/{self.token}/sheet", self._sheet),
            Route(f"/{self.token}/{{name}}", self._answer, methods=["POST"]),
            Mount(f"/{self.token}/results", files),
        ]
        guard = Middleware(BaseHTTPMiddleware, self._guard)
        self.app = Starlette(routes=routes, middleware=[guard])

    async def _guard(self, request: Request, answer: RequestResponseEndpoint) -> Response:
        host, origin = request.headers.get("host"), request.headers.get("origin")
        if not _OWN_HOST.fullmatch(host or "") or origin not in (None, f"http://{host}"):
            return PlainTextResponse("This server answers only its own page.", 403)
        token = request.scope["path"].split("/")[1] or request.query_params.get("token", "")
        if not secrets.compare_digest(token.encode(errors="replace"), self.token.encode()):
            with speaking(self._language):
                return PlainTextResponse(say("Open the address that `caid studio` printed."), 403)
        response = await answer(request)
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    def _speaking(self, request: Request) -> contextlib.AbstractContextManager[None]:
        return speaking(request.query_params.get("lang") or self._language, apart=True)

    def _page(self, request: Request) -> Response:
        nonce = secrets.token_urlsafe()
        policy = (
            f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'unsafe-inline'; "
            "img-src data:; connect-src 'self'; base-uri 'self'; form-action 'none'"
        )
        with self._speaking(request):
            page = html("studio.html", token=self.token, nonce=nonce, languages=languages())
        return HTMLResponse(page, headers={"Content-Security-Policy": policy})

    def _file(
        self, request: Request, make: Callable[[], bytes], kind: str = "text/html"
    ) -> Response:
        with self._speaking(request):
            try:
                return Response(make(), media_type=kind)
            except InputError as error:
                return PlainTextResponse(str(error), 400)

    def _replay(self, request: Request) -> Response:
        with self.playing._lock:
            return self._file(request, self.playing._replay)

    def _rule_page(self, request: Request) -> Response:
        """That of a version, or else that of the game at the table."""
        name = request.query_params.get("name")
        with self.playing._lock:  # charts are drawn one at a time
            make = partial(self._editing._rule_page, name) if name else self.playing._rule_page
            return self._file(request, make)

    def _sheet(self, request: Request) -> Response:
        version = request.query_params.get("version", "")
        place = int(version) if re.fullmatch("[0-9]{1,3}", version) else -1
        return self._file(request, partial(self._editing._sheet, place), _WORKBOOK)

    async def _answer(self, request: Request) -> Response:
        if (found := self._requests.get(request.path_params["name"])) is None:
            return PlainTextResponse("Not found.", 404)
        with self._speaking(request):
            if int(request.headers.get("content-length", _MOST_BYTES)) >= _MOST_BYTES:
                limit = "{path}: over the file size limit of 1 MB. Is it the right file?"
                return JSONResponse({"error": say(limit, path=say("The board"))}, 413)
            try:
                arguments = dict(await request.json())
            except (TypeError, ValueError, RecursionError):
                return JSONResponse({"error": "The body must be a JSON object."}, 400)
            return await run_in_threadpool(_call, *found, arguments)


def _call(owner: Requests, method: Callable[..., Any], arguments: dict[str, Any]) -> Response:
    try:
        with owner._lock:
            return JSONResponse(method(owner, **arguments) or {})
    except (InputError, RunError, BotError) as error:
        return JSONResponse({"error": str(error)}, 400)
    except ValidationError:
        return JSONResponse({"error": say("the form has no such field.")}, 400)
    except Exception:
        traceback.print_exc()
        return JSONResponse({"error": say("Something went wrong. The terminal says what.")}, 500)


def _load_the_bots(playing: Playing) -> None:
    with playing._lock:
        warm([LEARNED])
        compiling(lambda: chances(parse_agent(LEARNED), [Game()]))


def serve(path: Path, port: int, opens_browser: bool, workers: int | None) -> None:
    path = user_path(path).absolute()
    Runner(workers)  # which checks them
    if not path.exists():
        start_file(path)
    Versions(path)
    CONSENT.ask = None  # from here on the page is in charge, and it cannot agree to a house rule
    with contextlib.ExitStack() as stack:
        with writing_to(path.parent):
            (path.parent / "results").mkdir(exist_ok=True)
        lock = own_file(path.resolve(), "lock")  # the same under any of the file's names
        stack.enter_context(
            locked(lock, InputError("{path}: another studio has it open.", path=path))
        )
        try:
            listener = socket.create_server((_LOOPBACK, whole_number("--port", port, 0, 65535)))
        except OSError as error:
            raise InputError(
                "--port {port}: {reason}. Leave it out.", port=port, reason=reason_of(error)
            ) from None
        port, runs = listener.getsockname()[1], Runs(path, workers)
        stack.callback(runs.close)
        studio = Studio(path, runs)
        print(address := f"http://{_LOOPBACK}:{port}/?token={studio.token}", flush=True)
        tell(say("Your versions are kept in {path}. Ctrl-C closes the studio.", path=path))
        runs.resume(language())
        threading.Thread(target=_load_the_bots, args=[studio.playing], daemon=True).start()
        if opens_browser:
            stack.enter_context(browser.opened(address))
        config = uvicorn.Config(studio.app, log_level="warning", timeout_graceful_shutdown=1)
        uvicorn.Server(config).run([listener])
