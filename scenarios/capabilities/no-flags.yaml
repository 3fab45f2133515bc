description: Leaves all three flags out. A good client reads an absent flag as false.
tags: [capabilities]
section: "3.3.4"
expect: answer
exercises: send
card:
  capabilities: {}
