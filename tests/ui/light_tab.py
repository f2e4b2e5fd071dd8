"""A tab that speaks Bokeh's protocol and paints nothing, so that one machine can hold a class."""

import asyncio
import json
import re
import time
from urllib.parse import urlsplit

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

PATIENCE_SECONDS = 300


class LightTab:
    """Keeps every model's attributes as the server sends them, and acknowledges each frame."""

    def __init__(self):
        self._models = {}
        self._asked = {}
        self._changed = asyncio.Event()

    @classmethod
    async def open(cls, url, cookie="", loading_seconds=0):
        tab, parts = cls(), urlsplit(url)
        options = {"headers": {"Cookie": cookie}, "request_timeout": PATIENCE_SECONDS}
        client = AsyncHTTPClient(force_instance=True)
        page = (await client.fetch(url, **options)).body.decode()
        client.close()
        await asyncio.sleep(loading_seconds)
        address = f"ws://{parts.netloc}{parts.path.rstrip('/')}/ws?{parts.query}"
        tab._socket = await websocket_connect(
            HTTPRequest(address, **options),
            subprotocols=["bokeh", re.search(r'"token":"([^"]+)"', page)[1]],
        )
        await tab._receive()  # the server's greeting
        tab._listener = asyncio.create_task(tab._listen())
        await tab._ask("PULL-DOC-REQ")
        tab._event("document_ready")
        return tab

    async def close(self):
        self._socket.close()
        await self._listener

    def click(self, label):
        inner = self._find(label=label)
        button = next(key for key, each in self._models.items() if _id(each.get("data")) == inner)
        self._event("dom_event", model={"id": button}, node="click", data={"type": "map"})

    def set(self, label, value):
        self._change(self._find(label=label), "value", value)

    def turn_to(self, page_number):
        menu = next(key for key, each in self._models.items() if "items" in each)
        self._change(menu, "active", page_number)

    def value(self, label):
        return self._models[self._find(label=label)].get("value")

    @property
    def html(self):
        return "".join(each.get("html", "") for each in self._models.values())

    def stat(self, name):
        """One of the numbers above the Grow page's plots."""
        found = re.search(f'data-stat="{name}"[^>]*>([^<]*)', self.html)
        return found and found[1]

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not condition():
                self._changed.clear()
                await self._changed.wait()

    async def until_shown(self, text):
        await self.until(lambda: text in self.html)

    async def ping(self):
        """The seconds that the server takes to answer."""
        start = time.perf_counter()
        await self._ask("SERVER-INFO-REQ")
        return time.perf_counter() - start

    async def _ask(self, kind):
        answer = self._asked[self._send(kind, {})] = asyncio.Future()
        await asyncio.wait_for(answer, PATIENCE_SECONDS)

    def _send(self, kind, content):
        number = str(time.perf_counter_ns())
        if self._socket.protocol and not self._socket.protocol.is_closing():
            for part in ({"msgid": number, "msgtype": kind}, {}, content):
                self._socket.write_message(json.dumps(part))
        return number

    def _change(self, key, name, value):
        self._models[key][name] = value
        event = {"kind": "ModelChanged", "model": {"id": key}, "attr": name, "new": value}
        self._send("PATCH-DOC", {"events": [event]})

    def _event(self, name, **values):
        entries = {"type": "map", "entries": list(values.items())}
        data = {"type": "event", "name": name, "values": entries}
        event = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": data}
        self._send("PATCH-DOC", {"events": [event]})

    def _find(self, **wanted):
        return next(key for key, each in self._models.items() if wanted.items() <= each.items())

    async def _receive(self):
        if (text := await self._socket.read_message()) is None:
            return None
        header = json.loads(text)
        parts = []
        for _ in range(2 + 2 * header.get("num_buffers", 0)):
            parts.append(await self._socket.read_message())
            if parts[-1] is None:
                return None
        return header, json.loads(parts[1], object_hook=self._remember)

    def _remember(self, value):
        if value.get("type") == "object" and "id" in value:
            self._models[value["id"]] = value.get("attributes", {})
        return value

    async def _listen(self):
        while message := await self._receive():
            header, content = message
            for event in content.get("events", ()):
                if event["kind"] == "ModelChanged":
                    self._apply(_id(event["model"]), event["attr"], event["new"])
            if answer := self._asked.pop(header.get("reqid"), None):
                answer.set_result(None)
            self._changed.set()

    def _apply(self, key, name, value):
        model = self._models.setdefault(key, {})
        model[name] = value
        if (model.get("name"), name) == ("frame", "tags"):
            [[_, [script]]] = model["js_property_callbacks"]["entries"]
            [[_, echo]] = script["attributes"]["args"]["entries"]
            self._change(_id(echo), "tags", value)


def _id(reference):
    return reference.get("id") if isinstance(reference, dict) else None
