# From adcontextprotocol/adcp-client#2015 on github.com.
description: A completed task's data has a status of its own.
extends: streaming-only
rules:
  - steps:
      - artifact: {data: {status: canceled}}
      - artifact: Trailing text
