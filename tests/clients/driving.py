"""What the Python drivers share. With A2A_URL set, a driver is a plain command of one turn."""

import asyncio
import json
import os
import sys
import traceback
from contextlib import contextmanager

import httpx
from a2a.client import AuthInterceptor, CredentialService


def new_http(**options):
    """One for each user. By default it follows no redirect, and waits for 5 s."""
    return httpx.AsyncClient(follow_redirects=True, timeout=10, **options)


def auth_for(user):
    """The SDK's interceptor, with the user's one credential for whichever scheme the card names."""

    class Token(CredentialService):
        async def get_credentials(self, security_scheme_name, context):
            return user["token"]

    return AuthInterceptor(Token())


def verifier_for(user):
    """The SDK's check. A card with no signature passes, and only the agent's own key set is trusted."""

    def verify(card):
        if card.signatures:
            from a2a.utils.signing import create_signature_verifier
            from jwt import PyJWKClient

            keys = PyJWKClient(f"{user['url'].rstrip('/')}/.well-known/jwks.json")
            create_signature_verifier(lambda kid, _: keys.get_signing_key(kid), ["ES256", "RS256"])(card)

    return verify


def show(progress):
    if "A2A_URL" not in os.environ:
        print(json.dumps({"progress": progress}), flush=True)


async def gives_up(following, seconds, has_task):
    """Whether the user gave up before `following` ended. A cancel takes the task's id, so this waits for one."""
    following = asyncio.ensure_future(following)
    await asyncio.wait([following], timeout=seconds)
    while not following.done() and not has_task():
        await asyncio.sleep(0.01)
    if following.cancel():
        return True
    following.result()  # which raises its error
    return False


def described(error):
    """With its cause, which the client's caller gets too."""
    text = f"{type(error).__name__}: {error}"
    if error.__cause__ and str(error.__cause__) not in text:
        text += f", from {described(error.__cause__)}"
    return text


@contextmanager
def errors_into(results):
    try:
        yield
    except Exception as error:
        traceback.print_exc()
        results.append({"error": described(error)})


async def serve(converse, job):
    async def talk(user):
        results = []
        with errors_into(results):
            await converse(user, results)
        return {"turns": results}

    talks = [talk(user) for user in (job, *job.get("others", []))]
    first, *others = await asyncio.gather(*talks) if job.get("together") else [await each for each in talks]
    return first | {"others": others}


def drive(converse):
    """`converse(user, results)` says each turn to one client, and adds each turn's result to the list."""
    if "A2A_URL" in os.environ:
        turns = [{"text": os.environ["A2A_MESSAGE"]}]
        job = {"url": os.environ["A2A_URL"], "token": os.environ["A2A_TOKEN"], "turns": turns}
        result = asyncio.run(serve(converse, job))["turns"][0]
        print(result.get("text", ""))
        sys.exit(result.get("error"))
    for line in sys.stdin:
        print(json.dumps(asyncio.run(serve(converse, json.loads(line)))), flush=True)
