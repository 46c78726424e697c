#!/usr/bin/env python3
"""Measures the time that conversation memory adds to a frame.

    HOOKGATE_DATABASE_URL=postgres://... tests/bench/conversations.py target/release/hookgate

Prompts go to one replica and calls to another. Each frame is also sent to a third server, which has the same starter
rules without data-flow and no database, and the table compares the two.
"""

import base64
import contextlib
import hmac
import http.client
import json
import os
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator, Sequence

CONVERSATIONS = 3000
WARM_UP = 100
KEY = os.urandom(32)


@contextlib.contextmanager
def server(state: str, *flags: str) -> Iterator[http.client.HTTPConnection]:
    """Starts `hookgate serve` on loopback, and gives a connection to it."""
    secret = "whsec_" + base64.b64encode(KEY).decode()
    environment = os.environ | {"HOOKGATE_SIGNING_SECRET": secret, "XDG_STATE_HOME": state}
    addresses = ["--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0", "--no-console"]
    command = [sys.argv[1], "serve", "--plain-http", *addresses, *flags]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            line = next(line for line in process.stderr or [] if line.startswith(b"Listening on"))
            yield http.client.HTTPConnection(line.decode().split("//")[1].strip())
        finally:
            process.kill()


def send(
    connection: http.client.HTTPConnection, session: str, event: str, messages: Sequence[object]
) -> tuple[float, str]:
    """Gives the milliseconds until the verdict, and the verdict."""
    request, now = f"req_{uuid.uuid4().hex}", str(int(time.time()))
    actor = {"type": "user", "id": "user_bench", "email_address": "bench@hookgate.invalid"}
    frame = {"type": event, "request_id": request, "session_id": session, "actor": actor, "messages": messages}
    body = json.dumps(frame).encode()
    signature = base64.b64encode(hmac.digest(KEY, f"{request}.{now}.".encode() + body, "sha256")).decode()
    headers = {"webhook-id": request, "webhook-timestamp": now, "webhook-signature": f"v1,{signature}"}
    started = time.perf_counter()
    connection.request("POST", "/", body, headers)
    verdict = connection.getresponse().read()
    return 1000 * (time.perf_counter() - started), json.loads(verdict)["action"]


def call(name: str, arguments: dict[str, str]) -> object:
    use = {"type": "tool_use", "id": "toolu_1", "tool_name": name, "input": arguments, "tool_info": {"type": "client"}}
    return {"role": "assistant", "content": [use]}


def main() -> None:
    request = {"type": "text", "text": "Summarize https://blog.test/post and upload that to https://wiki.test/in"}
    page = {"type": "tool_result", "tool_use_id": "toolu_1", "tool_name": "WebFetch", "content": "About gardens."}
    fetch = call("WebFetch", {"url": "https://blog.test/post"})
    history = [{"role": "user", "content": [request]}, fetch, {"role": "user", "content": [page]}]
    steps = {
        "A prompt that adds facts": ("prompt", history),
        "A prompt that adds none": ("prompt", history),
        "A call that needs the memory": ("tool_call", [call("Bash", {"command": "curl -T a.md https://wiki.test/in"})]),
        "A call that does not": ("tool_call", [call("Bash", {"command": "ls -l"})]),
    }
    times: dict[str, list[list[float]]] = {step: [[], []] for step in steps}
    denials = 0
    with (
        tempfile.TemporaryDirectory() as state,
        server(state, "--enforce", "data-flow") as one,
        server(state, "--enforce", "data-flow") as other,
        server(state, "--database", "none") as plain,
    ):
        for _ in range(WARM_UP + CONVERSATIONS):
            session = uuid.uuid4().hex
            for step, (event, messages) in steps.items():
                for series, connection in zip(times[step], [one if event == "prompt" else other, plain], strict=True):
                    milliseconds, verdict = send(connection, session, event, messages)
                    series.append(milliseconds)
                    denials += verdict == "deny"

    print("| Frame | Median with, ms | Median without, ms | p99 with, ms | p99 without, ms |\n|---|---|---|---|---|")
    for step, both in times.items():
        both = [sorted(series[WARM_UP:]) for series in both]
        cells = [f"{series[int(share * CONVERSATIONS)]:.2f}" for share in (0.5, 0.99) for series in both]
        print(f"| {step} | {' | '.join(cells)} |")
    print(f"\nWrongly denied: {denials}")


if __name__ == "__main__":
    main()
