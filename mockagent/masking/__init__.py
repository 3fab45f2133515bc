"""Taking credentials out of what is written or shown. Recordings, clones, reports, logs and the dashboard share this.

A secret is found in three ways:

- `known` has the values that were really used as credentials, in each encoding that a reply can repeat them in.
  `pieces` finds one that was cut up.
- `shapes` has what is always a secret, such as a private key.
- `names` has the telling names. `layouts` finds their values in running text.

`masker` applies all three to JSON or to text.
"""

from mockagent.masking.known import KnownSecrets
from mockagent.masking.masker import MASK, Masker, changed_places, masked_command
from mockagent.masking.names import scheme_in

__all__ = ["MASK", "KnownSecrets", "Masker", "changed_places", "masked_command", "scheme_in"]
