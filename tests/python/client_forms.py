"""Lets one test drive both Python clients."""

import asyncio

from warpside import AsyncClient, Client

FORMS = ["sync", "async"]


def caller(form, target, **settings):
    """A function that calls the named method of a new client."""

    def in_sync(method, *arguments, **options):
        with Client(target, **settings) as client:
            return getattr(client, method)(*arguments, **options)

    async def in_async(method, *arguments, **options):
        async with AsyncClient(target, **settings) as client:
            return await getattr(client, method)(*arguments, **options)

    return in_sync if form == "sync" else lambda *a, **o: asyncio.run(in_async(*a, **o))
