"""What an agent says about itself.

The scenario's card has no URLs, because they depend on how the client reached the server. The `publisher` adds them
for each base URL, has the dialects add their fields, has `signing` sign the result, and keeps the bytes. `llms_txt`
describes what the agent really does, which may differ from its card.
"""
