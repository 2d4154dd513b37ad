"""Opens a page in headless Chromium with no WebGL, and prints what happens there, one fact a line.

It speaks the DevTools protocol through a pipe, so it needs no package and no port. Exits 77 with no Chromium.
"""

import argparse
import base64
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

FLAGS = (
    "--headless --no-sandbox --remote-debugging-pipe --disable-gpu --disable-3d-apis --disable-dev-shm-usage "
    "--no-first-run --disable-background-networking --disable-component-update --hide-scrollbars"
)
WIDTH = 1300
PICTURE = "document.querySelector('canvas').toDataURL()"
INKED_SHARE = """(() => {
  const canvas = document.querySelector('canvas');
  const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  const pixels = new Int32Array(data.buffer);
  return pixels.reduce((count, pixel) => count + (pixel !== -1), 0) / pixels.length;
})()"""
AT_REST = """new Promise((done) => {
  const look = () => document.querySelector('canvas').width > 2000 ? done() : requestAnimationFrame(look);
  requestAnimationFrame(look);
})"""
UNREADABLE_IMAGES = """Promise.all(Array.from(document.querySelectorAll('image'), (element) =>
  Object.assign(new Image(), {src: element.getAttribute('href')}).decode().then(() => 0, () => 1)
)).then((failures) => failures.reduce((a, b) => a + b, 0))"""


class Tab:
    def __init__(self, browser: "subprocess.Popen[bytes]") -> None:
        assert browser.stdin and browser.stdout
        self.sink, self.source = browser.stdin, browser.stdout.fileno()
        self.unread = b""
        self.events: list[dict[str, Any]] = []
        self.address: dict[str, Any] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.address = self.call("Target.attachToTarget", flatten=True, **target)

    def receive(self) -> dict[str, Any]:
        while b"\0" not in self.unread:
            more = os.read(self.source, 1 << 20)
            if not more:
                raise RuntimeError("Chromium stopped")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: Any) -> Any:
        self.sink.write(
            json.dumps({"id": 1, "method": method, "params": params} | self.address).encode() + b"\0"
        )
        self.sink.flush()
        while "id" not in (message := self.receive()):
            pass
        if "error" in message:
            raise RuntimeError(message["error"])
        return message["result"]

    def value(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["exceptionDetails"])
        return reply["result"].get("value")

    def open(self, address: str) -> None:
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.call(f"{domain}.enable")
        self.call(
            "Emulation.setDeviceMetricsOverride", width=WIDTH, height=900, deviceScaleFactor=1, mobile=False
        )
        self.events.clear()
        self.call("Page.navigate", url=address)
        while not any(event["method"] == "Page.loadEventFired" for event in self.events):
            self.receive()


def try_the_view(tab: Tab) -> None:
    first = tab.value(PICTURE)
    print("view drawn:", tab.value(INKED_SHARE) > 0.05)
    tab.value("document.querySelector('canvas').scrollIntoView()")
    for kind, x in (("mousePressed", 400), ("mouseMoved", 480), ("mouseReleased", 480)):
        tab.call("Input.dispatchMouseEvent", type=kind, x=x, y=300, button="left", buttons=1, clickCount=1)
    tab.value(AT_REST)
    print("view turns:", tab.value(PICTURE) != first)
    tab.value(
        "Array.from(document.querySelectorAll('button')).find((b) => b.textContent === 'Reset').click()"
    )
    tab.value(AT_REST)
    print("view resets:", tab.value(PICTURE) == first)
    tab.value("document.querySelectorAll('input:checked').forEach((box) => box.click())")
    tab.value(AT_REST)
    print("parts hide:", tab.value(INKED_SHARE) < 0.005)


def save_screenshots(tab: Tab, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    height = tab.value("document.documentElement.scrollHeight")
    for number, top in enumerate(range(0, height, 1600)):
        clip = {"x": 0, "y": top, "width": WIDTH, "height": min(1600, height - top), "scale": 1}
        shot = tab.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        (folder / f"{number}.png").write_bytes(base64.b64decode(shot["data"]))


def describe(tab: Tab, address: str) -> None:
    print("title:", tab.value("document.title"))
    print(
        "headings:",
        tab.value("Array.from(document.querySelectorAll('h1, h3'), (h) => h.textContent).join('|')"),
    )
    print("img elements:", tab.value("document.images.length"))
    print("unreadable images:", tab.value(UNREADABLE_IMAGES))
    if tab.value("document.querySelector('canvas') !== null"):
        try_the_view(tab)
    for event in tab.events:
        method, params = event["method"], event["params"]
        if method in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled"):
            print("console:", json.dumps(params)[:500])
        # Chromium's advice on speed comes from this script's reading of the canvas.
        elif method == "Log.entryAdded" and "willReadFrequently" not in params["entry"]["text"]:
            print("console:", params["entry"]["text"][:500])
        elif method == "Network.requestWillBeSent":
            url = params["request"]["url"]
            if url != address and not url.startswith("data:"):
                print("request:", url)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, nargs="+")
    parser.add_argument(
        "--screenshots", action="store_true", help="also save them, in a folder beside each page"
    )
    arguments = parser.parse_args()
    program = next(filter(None, map(shutil.which, ("chromium", "google-chrome", "chromium-browser"))), None)
    if program is None:
        return 77
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = [*FLAGS.split(), "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={profile}"]
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *options]
        with subprocess.Popen(
            ["timeout", "300", *command], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as browser:
            tab = Tab(browser)
            for page in arguments.pages:
                print("page:", page.name)
                tab.open(page.resolve().as_uri())
                if arguments.screenshots:
                    save_screenshots(tab, page.with_suffix(""))
                describe(tab, page.resolve().as_uri())
    return 0


if __name__ == "__main__":
    sys.exit(main())
