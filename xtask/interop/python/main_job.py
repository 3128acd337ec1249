"""Checks, signs and decides with an installed package: `main_job.py DRAFT SEED_FILE`.

It writes the signed Descriptor to stdout.
"""

import sys
from importlib.resources import files
from pathlib import Path

import agent_descriptor as ad

draft, seed = (Path(name).read_text(encoding="utf-8") for name in sys.argv[1:])
signed = ad.sign(draft, seed, handle="reviewer@clauses.example")
outcomes = {
    "the draft conforms": ad.check(draft).ok,
    "the signature holds": ad.verify(signed, subject=ad.pubkey(seed).public).ok,
    "a change is noticed": not ad.verify(signed.replace(b"Reviews", b"Rewrites")).ok,
    "the promise is made": ad.meets(signed, {"promises": ["no_training"]}).ok,
    "the request fits": ad.preflight(signed, "review", {"party": "A", "contract text": "B"}).ok,
    "the package is typed": files(ad).joinpath("py.typed").is_file(),
}
if not all(outcomes.values()):
    sys.exit(str(outcomes))
sys.stdout.buffer.write(signed)
