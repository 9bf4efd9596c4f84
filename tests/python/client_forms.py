"""Lets one test drive both Python clients, and an Engine find the library of the build."""

import asyncio
import os

import pytest

from conftest import BUILD, ROOT
from warpside import AsyncClient, Client, Engine

FORMS = ["sync", "async"]
LIBRARY = BUILD / "lib/libwarpside.so"
# For another Python process.
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT / "clients/python/src"), "WARPSIDE_LIBRARY": str(LIBRARY)}


def new_engine(**options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WARPSIDE_LIBRARY", str(LIBRARY))
        return Engine(**options)


def caller(form, target, **settings):
    """A function that calls the named method of a new client."""

    def in_sync(method, *arguments, **options):
        with Client(target, **settings) as client:
            return getattr(client, method)(*arguments, **options)

    async def in_async(method, *arguments, **options):
        async with AsyncClient(target, **settings) as client:
            return await getattr(client, method)(*arguments, **options)

    return in_sync if form == "sync" else lambda *a, **o: asyncio.run(in_async(*a, **o))
