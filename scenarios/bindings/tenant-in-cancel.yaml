description: Has a tenant, and the user gives up. A good client puts the tenant into its cancel too.
section: "8.3.2"
expect: either
needs: [cancel, protocol-1.0]
exercises: send
extends: tenant
turns: [{text: Write a long report, cancelAfter: 500ms}]
rules:
  - steps:
      - working
      - wait: 2s
      - artifact: The report is done.
