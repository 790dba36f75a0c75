"""The agent `chat`: a language model behind the chat-completions protocol, asked through the `openai` client."""

import contextlib
import email.utils
import functools
import os
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from ohhell_env.agents.asking import with_short_cuts
from ohhell_env.agents.loading import AgentSpec
from ohhell_env.language.agent import BusyError, LanguageAgent
from ohhell_env.plumbing.checks import import_extra, number, shown, whole_number
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError

_OPENAI_URL, _OPENAI_KEY = "https://api.openai.com/v1", "OPENAI_API_KEY"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_PASSING_STATUSES = (408, 409, 429)  # and all from 500
_LONGEST_RETRY_AFTER = 600  # seconds
_LONGEST_REASON = 500  # characters


@with_short_cuts
class ChatAgent(LanguageAgent):
    """A `LanguageAgent` that calls a chat-completions service. It needs the `chat` extra.

    Args:
        model: The service's name for the model.
        url: Where the service is, such as "http://localhost:8080/v1". By default it is OpenAI's.
        key_variable: The environment variable that holds the key. Without one, OPENAI_API_KEY goes to the service that
            the `openai` client would send it to, and any other service gets no key.
        temperature: Sent only if it is given, as are the next three.
        top_p: The share of the probability that is sampled from.
        reasoning_effort: Such as "low" or "high".
        max_completion_tokens: The longest reply. One that is cut off there is an error.
        timeout: The seconds to wait for one reply.
        retries: As for `LanguageAgent`, like the next two. The wait is never shorter than the service's Retry-After.
        concurrency: The most calls at once.
        backoff: The seconds to wait after a decision's first error.
        name: Takes the place of the usual name, which holds every setting that can change an answer.
    """

    def __init__(
        self,
        model: str,
        url: str | None = None,
        key_variable: str | None = None,
        temperature: float | None = None,
        top_p: float | None = None,
        reasoning_effort: str | None = None,
        max_completion_tokens: int | None = None,
        timeout: float = 600,
        retries: int = 2,
        concurrency: int = 8,
        backoff: float = 1,
        name: str | None = None,
    ) -> None:
        import_extra("openai", "chat")
        self._model, self._url = _text("model", model), _checked_url(url)
        self._key_variable = _key_variable_for(self._url, key_variable)
        self._timeout = number("timeout", timeout, 0.001, 86_400)
        self._sampling: dict[str, object] = {}
        if temperature is not None:
            self._sampling["temperature"] = number("temperature", temperature, 0, 100)
        if top_p is not None:
            self._sampling["top_p"] = number("top_p", top_p, 0, 1)
        if reasoning_effort is not None:
            self._sampling["reasoning_effort"] = _text("reasoning_effort", reasoning_effort)
        if (limit := max_completion_tokens) is not None:
            self._sampling["max_completion_tokens"] = whole_number("max_completion_tokens", limit, 1, 10**9)
        settings = {"model": self._model, "url": self._url, **self._sampling, "retries": retries}
        usual_name = str(AgentSpec("chat", {key: str(value) for key, value in settings.items()}))
        super().__init__(self._reply_to, retries, concurrency, backoff, name or usual_name)

    def _reply_to(self, prompt: str) -> str:
        """The key is read for each call, so that no copy or pickle of the agent holds it."""
        import openai

        key = os.environ.get(self._key_variable, "").strip() if self._key_variable else ""
        try:
            completion = _client(self._url, key).chat.completions.create(
                model=self._model,
                messages=[{"role": "user", "content": prompt}],
                timeout=self._timeout,
                **self._sampling,
            )
        except openai.APIConnectionError as error:
            raise BusyError(f"no answer from {self._url}: {_without(key, error.__cause__ or error)}") from None
        except openai.APIStatusError as error:
            reason = error.body.get("message", error.body) if isinstance(error.body, Mapping) else error.body
            failure = f"{self._url} answered with status {error.status_code}: {_without(key, reason)}"
            if error.status_code < 500 and error.status_code not in _PASSING_STATUSES:
                raise BadValueError(failure) from None
            if (seconds := _retry_after(error.response.headers)) > _LONGEST_RETRY_AFTER:
                raise BadValueError(f"{failure}. It asks for a wait of {seconds:,.0f} seconds") from None
            raise BusyError(failure, seconds) from None
        except ValueError:  # it is not the JSON that it claims to be
            completion = None
        return self._content_of(completion)

    def _content_of(self, completion: Any) -> str:
        try:
            message, ending = completion.choices[0].message, completion.choices[0].finish_reason
            content = message.content
        except (AttributeError, LookupError, TypeError):
            raise BusyError(f"{self._url} answered, but not with a chat completion") from None
        if ending == "length":
            raise BadValueError(
                "the reply was cut off at the token limit: raise max_completion_tokens, or the server's"
            )
        if not isinstance(content, str) or ending == "content_filter":
            cause = (
                f"the model refused: {shown(message.refusal)}" if message.refusal else f"it ended as {shown(ending)}"
            )
            raise BadValueError(f"the reply's text is missing or was withheld, and {cause}")
        return content


def _text(name: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise BadTypeError(f'{name} must be text, not {shown(value)}. Quote one that looks like a number: {name}="7"')
    return value


def _url_of_openai_key() -> str:
    return (os.environ.get("OPENAI_BASE_URL") or _OPENAI_URL).rstrip("/")


def _checked_url(url: object) -> str:
    """No message shows it, since one that is refused may hold a key."""
    if url is None and _url_of_openai_key() != _OPENAI_URL:
        raise BadValueError("OPENAI_BASE_URL is set, but an agent's name must say which service answers: give url too")
    text = _OPENAI_URL if url is None else _text("url", url).rstrip("/")
    if set(text) & set("@?#"):
        raise BadValueError("url goes into results, so it may have no password or query: use key_variable for a key")
    with contextlib.suppress(ValueError):
        parts = urlsplit(text)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and text.isprintable():
            return text
    raise BadValueError("url must be a whole address, such as http://localhost:8080/v1")


def _key_variable_for(url: str, named: object) -> str | None:
    if named is None and url == _url_of_openai_key() and (url == _OPENAI_URL or os.environ.get(_OPENAI_KEY)):
        named = _OPENAI_KEY
    if named is None:
        return None
    if not (key := os.environ.get(str(named), "").strip()):  # what was given may be the key itself, so it is not shown
        variable = named if named == _OPENAI_KEY else "that key_variable names"
        raise BadValueError(f"the environment variable {variable} must hold the key, but it is not set")
    if not (key.isascii() and key.isprintable()):
        raise BadValueError(f"the key in {named} has characters that no key can have")
    return str(named)


@functools.lru_cache(maxsize=16)
def _client(url: str, key: str) -> Any:
    """It leaves retries to the agent, which counts its calls and whose waits end at Ctrl-C."""
    import openai

    def keep_secrets(request: Any) -> None:
        """The client adds headers from OPENAI_* variables, which may hold keys, whichever service it calls."""
        if url != _url_of_openai_key():
            for header in set(request.headers) - {"host", "accept", "content-type", "content-length", "user-agent"}:
                del request.headers[header]
        if key:
            request.headers["authorization"] = f"Bearer {key}"

    connections = openai.DefaultHttpxClient(
        follow_redirects=False,
        trust_env=urlsplit(url).hostname not in _LOOPBACK,  # or a proxy would get what is meant for this machine
        event_hooks={"request": [keep_secrets]},
    )
    return openai.OpenAI(base_url=url, api_key="none", max_retries=0, http_client=connections)


def _retry_after(headers: Mapping[str, str]) -> float:
    """In seconds. The header has those, or a date."""
    text = headers.get("retry-after", "0")
    with contextlib.suppress(ValueError):
        return max(0.0, float(text))
    with contextlib.suppress(ValueError):
        return email.utils.parsedate_to_datetime(text).timestamp() - time.time()
    return 0


def _without(key: str, reason: object) -> str:
    """A service may quote the key that it refuses."""
    text = str(reason).replace(key, "(the key)") if key else str(reason)
    return ascii(text[:_LONGEST_REASON])
