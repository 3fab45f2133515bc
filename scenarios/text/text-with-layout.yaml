description: Its text has blank lines, indentation, tabs, quotes and backslashes. A good client changes none of them.
section: "4.1.6"
expect: answer
exercises: send
extends: streaming-only
rules:
  - steps:
      - working
      - artifact: "def f():\n\n\tif a  <  b && c:\n        return \"C:\\new\\table &amp; 100%20\"\n\n\nDone."
