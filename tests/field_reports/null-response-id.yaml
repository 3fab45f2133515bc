# From BerriAI/litellm#37704 on github.com.
description: Each reply has a null id.
extends: streaming-only
faults:
  - wire: {envelope: {id: null}}
