# From google/adk-python#3777 on github.com.
description: The first message of the history has no parts.
extends: streaming-only
faults:
  - events: {at: task, patch: {history: [{messageId: m, role: ROLE_USER, parts: []}]}}
