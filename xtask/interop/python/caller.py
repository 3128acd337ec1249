"""Has a contract reviewed: `caller.py REGISTRY AGENT_URL`."""

import asyncio
import json
import os
import sys

import agent_descriptor as ad
from a2a.client import create_client
from a2a.client.card_resolver import parse_agent_card
from a2a.helpers import get_stream_response_text, new_message
from a2a.types import Part, Role, SendMessageRequest

REQUIREMENTS = {"promises": ["no_training"], "max_retention_days": 90}
INPUTS = {"party": "Acme", "contract text": "The buyer waives every remedy."}
ALLOW_PRIVATE = "ALLOW_PRIVATE" in os.environ  # For an agent on your own machine.


def require(report: ad.Report) -> None:
    """Stop unless the report is ok."""
    if not report.ok:
        sys.exit("\n".join(f"{finding.rule}: {finding.message}" for finding in report.findings))


async def main(registry: str, agent_url: str) -> None:
    """Find the agent, make sure of it, and only then send."""
    hits = ad.search("review contract", registry=registry, limit=1)
    if not hits or not hits[0].offerings:
        sys.exit("no agent reviews contracts")
    descriptor, offering = hits[0].descriptor, hits[0].offerings[0]

    # `search` has verified it already. A copy that you kept is verified like this.
    require(ad.verify(descriptor, subject=hits[0].subject))
    require(ad.meets(descriptor, REQUIREMENTS, subject=hits[0].subject))
    advice = ad.preflight(descriptor, offering, INPUTS)
    require(advice)
    if advice.seal == "must":
        sys.exit("the agent takes only sealed requests")

    # A Descriptor holds no address. The card does, and must be signed by the same key.
    card = ad.fetch_card(agent_url, allow_private=ALLOW_PRIVATE)
    drift = ad.drift(descriptor, card, kind="card", allow_private=ALLOW_PRIVATE)
    require(drift)
    if drift.signature != "verified":
        sys.exit("the agent's key has not signed this card")

    parts = [Part(text=text, metadata={"input": name}) for name, text in INPUTS.items()]
    message = new_message(parts, role=Role.ROLE_USER)
    request = SendMessageRequest(message=message, metadata={"offering": offering})
    async with await create_client(parse_agent_card(json.loads(card))) as client:
        async for response in client.send_message(request):
            print(get_stream_response_text(response))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
